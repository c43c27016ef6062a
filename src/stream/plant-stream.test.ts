import { expect, test } from 'vitest';
import { gapTo } from '../math/space.ts';
import { ops } from '../world/ops/catalogue.ts';
import { plantTileSize, TURF } from '../world/plants/tiles.ts';
import { openWorld } from '../world/world.ts';
import { mostTilesOf, PlantStream } from './plant-stream.ts';

const DISCS = [
  { layer: 'tree', level: 0, reach: 1400 },
  { layer: 'turf', reach: 96 },
];

/** A stream over level land, whose workers answer with the key that they were given. */
function openStream() {
  const world = openWorld({ ops: [ops.terrain({ height: [] })] });
  const [asked, held, workers] = [[], new Set(), { edits: world.editLog, failure: undefined }];
  workers.submit = ({ key }) => {
    asked.push(key);
    const size = key.layer === 'turf' ? TURF.size : plantTileSize(key.layer, key.level);
    const box = { min: [key.x * size, 0, key.z * size], max: [(key.x + 1) * size, 0, (key.z + 1) * size] };
    const tile = { box, key, edits: world.editCount };
    return { result: workers.failure ? Promise.reject(workers.failure) : Promise.resolve(tile), drop() {} };
  };
  const stream = new PlantStream(world.ground, DISCS, workers, {
    add: (tile) => held.add(tile),
    remove: (tile) => expect(held.delete(tile)).toBe(true),
  });
  const goTo = (eye) => {
    stream.update(eye);
    return stream.ready();
  };
  return {
    world,
    stream,
    workers,
    asked,
    goTo,
    tilesOf: (layer) => [...held].filter((tile) => tile.layer === layer),
  };
}

test('on a walk of 7 km, all within reach is held, never more than was promised, and standing still asks for nothing', async () => {
  const { stream, asked, goTo, tilesOf } = openStream();
  let eye = [0, 0, 0];
  for (let metres = 0; metres < 7000; metres += 29) {
    eye = [0.8 * metres, 0, -0.6 * metres];
    await goTo(eye);
    for (const disc of DISCS) {
      const tiles = tilesOf(disc.layer);
      expect(tiles.length).toBeLessThanOrEqual(mostTilesOf(disc));
      const rim = [eye[0] + disc.reach * Math.cos(metres), 0, eye[2] + disc.reach * Math.sin(metres)];
      expect([eye, rim].every((point) => tiles.some(({ box }) => gapTo(box, point) === 0))).toBe(true);
      const within = rim.map((metres, axis) => (metres + eye[axis]) / 2);
      expect(tiles.some(({ key }) => gapTo(key.exact, within) === 0)).toBe(true);
    }
  }
  const count = asked.length;
  await goTo(eye);
  expect([asked.length, stream.progress]).toEqual([count, 1]);

  await goTo([eye[0], 600, eye[2]]);
  expect([tilesOf('turf').length, tilesOf('tree').length > 0]).toEqual([0, true]);
  stream.dispose();
  expect(tilesOf('tree')).toEqual([]);
});

test('an edit makes its own tiles again, also when it comes while they are being made', async () => {
  const { world, stream, asked, goTo, tilesOf } = openStream();
  const dig = () => world.edit({ op: 'dig', shape: 'sphere', center: [16, 0, 16], radius: 2 });
  await goTo([0, 0, 0]);
  asked.length = 0;
  dig();
  stream.update([0, 0, 0]);
  dig();
  await goTo([0, 0, 0]);
  expect(asked.map(({ x, z }) => [x, z])).toEqual(new Array(4).fill([0, 0]));
  for (const { layer } of DISCS)
    expect(tilesOf(layer).filter(({ edits }) => edits > 0)).toMatchObject([{ edits: 2 }]);

  world.makeChecked(world.undo().edit);
  await goTo([0, 0, 0]);
  expect(asked, 'one that is only made again changes nothing').toHaveLength(4);
});

test("a worker's failure rejects the wait, and is thrown by the next update", async () => {
  const { stream, workers, goTo } = openStream();
  workers.failure = new Error('the worker died');
  await expect(goTo([0, 0, 0])).rejects.toThrow('the worker died');
  expect(() => stream.update([0, 0, 0])).toThrow('the worker died');
});

test('it follows an eye whose array is changed in place', async () => {
  const { goTo, tilesOf } = openStream();
  const eye = [0, 0, 0];
  await goTo(eye);
  eye[0] = 500;
  await goTo(eye);
  expect(tilesOf('turf').some(({ box }) => gapTo(box, eye) === 0)).toBe(true);
});

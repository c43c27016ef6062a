import { ChunkStream, openWorld, presets } from 'karst';
import { median, race } from './support/measure.js';
import { unitOfWork } from './support/simplex.js';

const open = () => openWorld(presets.valley, { seed: 'mossy-hollow' });
const dig = (center, radius = 1) => ({ op: 'dig', shape: 'sphere', center, radius });

/** The nth of an even spread of points through a box. */
const spread = (n, corner, size) =>
  [0.8191725134, 0.6710436067, 0.5497004779].map(
    (stride, axis) => corner[axis] + size[axis] * ((n * stride) % 1),
  );

function withDigs(count, corner, size) {
  const world = open();
  for (let n = 0; n < count; n++) world.edit(dig(spread(n, corner, size)));
  return world;
}

/** Median milliseconds from a dig to a drawn set that shows it. */
async function digToMeshes(feet) {
  const world = open();
  const stream = new ChunkStream(world, { farGround: true });
  stream.update(feet);
  await stream.ready();
  const times = [];
  for (let n = 0; n < 150; n++) {
    const [x, , z] = spread(n, [feet[0] - 12, 0, feet[2] - 12], [24, 0, 24]);
    const edit = dig([x, world.ground.heightAt(x, z), z]);
    const start = performance.now();
    world.edit(edit);
    await stream.ready();
    times.push(performance.now() - start);
  }
  stream.dispose();
  return median(times);
}

export default async function bench() {
  const plain = open();
  const feet = plain.spawn();
  const [x, y, z] = feet.map((at) => Math.floor(at / 16));
  const key = { x, y, z, level: 0 };
  const corner = [16 * x, 16 * y, 16 * z];
  const [few, many, crowded] = [10, 5000, 5000].map((count) => withDigs(count, corner, [16, 16, 16]));
  const elsewhere = withDigs(100_000, [corner[0] + 32, -100, corner[2] - 1000], [2000, 200, 2000]);
  const meadow = plain.groundBelow([feet[0] - 150, 5000, feet[2] + 150]).point;
  const scratch = open();
  const ms = race(
    {
      unit: unitOfWork,
      plain: () => plain.meshChunk(key),
      elsewhere: () => elsewhere.meshChunk(key),
      few: () => few.meshChunk(key),
      many: () => many.meshChunk(key),
      afresh() {
        const undone = Array.from({ length: 20 }, () => crowded.undo().edit);
        for (const edit of undone.reverse()) crowded.edit(edit);
        crowded.meshChunk(key);
      },
      edit: (n) => scratch.edit(dig(spread(n, corner, [16, 16, 16]))) && scratch.undo(),
      moved: (n) => few.edit(dig(spread(n, corner, [16, 16, 16]))).volume + Number(few.undo().isUndo),
    },
    { rounds: 41 },
  );
  const row = (measure, result, target = '') => ({ measure, result: +result.toPrecision(2), target });
  return [
    row('a 1 m dig, to its new meshes (units)', (await digToMeshes(meadow)) / ms.unit, 2),
    row('the same, at a mouth, whose light it may change', (await digToMeshes(feet)) / ms.unit),
    row('an edit and its undo (units)', ms.edit / ms.unit),
    row('the same, reading what it moved (units)', ms.moved / ms.unit),
    row('a chunk with 100,000 edits elsewhere ÷ with none', ms.elsewhere / ms.plain, 1.1),
    row('a chunk with 5,000 edits in it ÷ with 10', ms.many / ms.few, 3),
    row('the same, the first time', ms.afresh / ms.few),
  ];
}

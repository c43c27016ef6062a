import { ChunkStream, field, openWorld, presets } from 'karst';
import { CaveCells } from 'karst/visibility';
import { MathUtils, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { partsOf } from '../src/three/terrain/chunk-parts.ts';
import { rayCasterOver } from './support/chunk-rays.js';
import { sightOf } from './support/sight.ts';

const random = () => MathUtils.seededRandom();
const spread = (reach) => reach * (2 * random() - 1);
const speckAt = (point) => ({ min: [...point], max: [...point] });

async function streamed(world, eye, options = {}) {
  const stream = new ChunkStream(world, { workers: 0, viewDistance: 64, detail: 1, ...options });
  onTestFinished(() => stream.dispose());
  const caves = new CaveCells(world, stream.caves);
  const settle = async () => {
    stream.update(eye);
    await stream.ready();
    caves.update([stream.drawn]);
  };
  await settle();
  return { world, stream, caves, settle };
}

function cameraAt(from, to) {
  const camera = new PerspectiveCamera(60, 1.6, 0.05, 1000);
  camera.position.set(...from);
  camera.lookAt(...to);
  return camera;
}

/** Whether the box that the view culls a triangle by is shown. */
function showsTriangle(sight, { chunk: { mesh }, corner }) {
  const box = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };
  const parts = partsOf(
    { origin: mesh.origin, box, indices: { start: 0, count: mesh.indices.length } },
    mesh.air,
  );
  return !parts || sight.mayShow(parts.findLast(({ chunk }) => chunk.indices.start <= corner).box);
}

/** Casts rays from poses around some places. Returns what was wrongly hidden, and how much was hidden at all. */
function survey({ world, stream, caves }, places, reach, poses) {
  MathUtils.seededRandom(1);
  const cast = rayCasterOver(stream.drawn.values());
  const { ceiling, distance } = stream.caves;
  const tally = { faults: [], culling: 0, behindRock: 0, hidden: 0 };
  for (let pose = 0; pose < poses; ) {
    // Half of the eyes lie exactly on the faces, edges or corners of blocks.
    const block = 16 * world.voxelSize;
    const from = places[pose % places.length]
      .map((at) => at + spread(reach))
      .map((at) => (random() < 0.2 ? Math.round(at / block) * block : at));
    if (world.density(...from) < 0.1) continue;
    pose++;
    const camera = cameraAt(from, [from[0] + spread(1), from[1] + spread(0.6), from[2] + spread(1)]);
    const frustum = sightOf(camera);
    const sight = caves.narrow(frustum);
    if (sight === frustum) continue;
    tally.culling++;

    for (let ray = 0; ray < 40; ray++) {
      const direction = new Vector3(spread(1), spread(1), 0.5)
        .unproject(camera)
        .sub(camera.position)
        .normalize();
      const along = (metres) => camera.position.clone().addScaledVector(direction, metres);
      const hit = cast(camera.position, direction);
      const length = hit?.distance ?? 500;
      const isInGloom = length > distance && Math.min(along(distance).y, along(length).y) < ceiling;
      if (isInGloom) continue;
      const isShown =
        sight.mayShow(speckAt(along(random() * length))) &&
        sight.mayShow(speckAt(along(length))) &&
        (hit ? showsTriangle(sight, hit) : sight.seesLandscape);
      if (!isShown) tally.faults.push({ from, direction, hit: hit?.chunk.id });
      if (!hit) continue;
      tally.behindRock++;
      if (!sight.mayShow(speckAt(along(length + 30)))) tally.hidden++;
    }
  }
  return tally;
}

describe('all that a ray meets is shown', () => {
  function expectSound(tally, poses, leastHidden) {
    expect(tally.faults.slice(0, 3)).toEqual([]);
    expect(tally.culling).toBeGreaterThan(0.75 * poses);
    expect(tally.hidden / tally.behindRock).toBeGreaterThan(leastHidden);
  }

  test('from a mouth of the valley, and from where its passage meets the strata', async () => {
    const world = openWorld(presets.valley, { seed: 1 });
    const { top } = world.strata[0];
    const { path } = world
      .landmarks({ kind: 'passage', near: world.spawn(), radius: 1500 })
      .find(({ path }) => path[0][1] > top);
    const atCeiling = path.find(([, y]) => y < top);
    for (const [place, leastHidden] of [
      [path[2], 0.1],
      [atCeiling, 0.8],
    ]) {
      const scene = await streamed(world, place, { viewDistance: 30 });
      const places = path.filter((point) => Math.hypot(...point.map((at, axis) => at - place[axis])) < 30);
      expectSound(survey(scene, places, 4, 60), 60, leastHidden);
    }
  });

  test.each(['maze', 'crystal'])('in the %s', async (name) => {
    const world = openWorld(presets[name], { seed: 2 });
    const scene = await streamed(world, world.spawn(), { caveDistance: 30 });
    const { from, to } = world.shot('spawn');
    expect(scene.caves.narrow(sightOf(cameraAt(from, to))).seesLandscape).toBe(false);
    expectSound(survey(scene, [world.spawn()], 14, 50), 50, 0.3);
  });

  test('in a sponge with thin walls, across levels, far from the origin', async () => {
    const tunnels = field.fbm3({ wavelength: 22, octaves: 3 }).sub(0.15).mul(12);
    const world = openWorld({ density: field.y.max(tunnels), voxelSize: 0.75 });
    const scene = await streamed(world, [1e7, -10, -1e7], { viewDistance: 40 });
    expect(new Set([...scene.stream.drawn.values()].map(({ key }) => key.level)).size).toBeGreaterThan(1);
    expectSound(survey(scene, [[1e7, -15, -1e7]], 36, 100), 100, 0.1);
  });

  test('in and over a pit that is wider than chunks, and sinks under the ceiling', async () => {
    const world = openWorld({ density: field.y, strata: { layers: [{ name: 'solid', ops: [] }] } });
    const ceiling = world.strata[0].top;
    world.edit({ op: 'dig', shape: 'box', center: [0, ceiling, 0], size: [60, 60, 60] });
    const scene = await streamed(world, [0, ceiling, 0], { detail: 2 });
    expectSound(survey(scene, [[0, ceiling + 5, 0]], 28, 60), 60, 0.1);
  });
});

describe('two rooms under a plain', () => {
  const [west, east] = [
    [-20, -20, 3],
    [20, -20, 3],
  ];
  const room = (center) => field.sphere({ center, radius: 6 }).mul(-1);
  const open = () => streamed(openWorld({ density: field.y.max(room(west)).max(room(east)) }), west);
  const above = [20, 4, 3];

  test('are hidden from each other and from above, until a tunnel and a shaft are dug', async () => {
    const { world, caves, settle } = await open();
    const sees = (from, to) => caves.narrow(sightOf(cameraAt(from, to))).mayShow(speckAt(to));
    const state = () => [sees(west, east), sees(above, east), sees(east, above), sees(above, west)];
    expect(state()).toEqual([false, false, false, false]);

    world.edit({ op: 'dig', shape: 'capsule', from: west, to: east, radius: 1 });
    await settle();
    expect(state()).toEqual([true, false, false, false]);
    world.edit({ op: 'dig', shape: 'capsule', from: east, to: above, radius: 1 });
    await settle();
    expect(state()).toEqual([true, true, true, false]);
  });

  test('show what either set of chunks would, while one fades into the other', async () => {
    const { world, stream, caves, settle } = await open();
    const walled = stream.drawn;
    world.edit({ op: 'dig', shape: 'capsule', from: west, to: east, radius: 1 });
    await settle();
    const seesAcross = (...sets) => {
      caves.update(sets);
      return caves.narrow(sightOf(cameraAt(west, east))).mayShow(speckAt(east));
    };
    expect([seesAcross(walled, stream.drawn), seesAcross(stream.drawn, walled), seesAcross(walled)]).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('cull nothing from in rock, from against a wall, with no perspective, or with no chart', async () => {
    const { stream, caves } = await open();
    const culls = (camera) => {
      const frustum = sightOf(camera);
      return caves.narrow(frustum) !== frustum;
    };
    const eyes = [west, [-20, -25.7, 3], [-20, -25.95, 3], [-20, -27, 3], [0, -40, 40]];
    expect(eyes.map((eye) => culls(cameraAt(eye, east)))).toEqual([true, true, false, false, false]);
    expect(culls(new OrthographicCamera().translateY(5))).toBe(false);
    caves.update([
      new Map(
        [...stream.drawn].map(([id, chunk]) => [id, { ...chunk, mesh: { ...chunk.mesh, air: undefined } }]),
      ),
    ]);
    expect(culls(cameraAt(west, east))).toBe(false);
  });

  test('tell which cell holds a point', async () => {
    const { caves } = await open();
    expect([above, [0, -20, 3], [-20, -27, 3]].map((point) => caves.cellAt(point))).toEqual([
      'outdoors',
      null,
      null,
    ]);
    const { box, portals } = caves.cellAt(west);
    expect(box).toEqual({ min: [-24, -24, 0], max: [-16, -16, 8] });
    expect(portals).toHaveLength(6);
    expect(caves.outlinesIn({ min: [-30, -30, -10], max: [-10, -10, 10] })).toContainEqual(
      caves.cellAt(west),
    );
    expect(() => caves.cellAt([0, Number.NaN, 0])).toThrow('point');
  });
});

import { ChunkStream, openWorld, presets } from 'karst';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lakeland, mismatched } from './support/far-world.ts';
import { heightsUnder } from './support/surfaces.ts';

const widthOf = ({ level }) => 16 << level;
const isOver = (column, x, z) =>
  Math.floor(x / widthOf(column)) === column.x && Math.floor(z / widthOf(column)) === column.z;
const isVoxels = ({ voxelColumns }, x, z) => voxelColumns.some((column) => isOver(column, x, z));

function streamOf(world, eye, options) {
  const stream = new ChunkStream(world, { viewDistance: 1500, farGround: true, workers: 0, ...options });
  onTestFinished(() => stream.dispose());
  stream.update(eye);
  return stream;
}

function* pointsAround([x, , z], reach, step) {
  for (let dx = -reach; dx <= reach; dx += step)
    for (let dz = -reach; dz <= reach; dz += step) yield [x + dx, z + dz];
}

test('at every step, chunks hold the ground in the voxel columns and nowhere else', async () => {
  const world = openWorld(mismatched);
  const eye = [1e7, world.ground.heightAt(1e7, 0) + 2, 0];
  const stream = streamOf(world, eye, { detail: 1 });
  const steps = new Map();
  while (stream.progress < 1) {
    await new Promise(setImmediate);
    steps.set(stream.drawn, stream.voxelColumns);
  }
  expect(steps.size).toBeGreaterThan(2);

  for (const [drawn, voxelColumns] of steps) {
    const underfoot = [...drawn.values()].map(({ key }) => key).filter((key) => key.y * widthOf(key) < 300);
    for (const [x, z] of pointsAround(eye, 1000, 61)) {
      const expected = isVoxels({ voxelColumns }, x, z);
      if (underfoot.some((key) => isOver(key, x, z)) !== expected) throw new Error(`wrong at ${x}, ${z}`);
    }
  }
});

test('in the valley, voxels keep the near ground and the mouths, and lakes go on beyond them', async () => {
  const world = openWorld(presets.valley, { seed: 4 });
  const [{ position: mouth }] = world.landmarks({ kind: 'mouth' });
  const [x, z] = [mouth[0] + 450, mouth[2]];
  const eye = [x, world.ground.heightAt(x, z) + 200, z];
  const stream = streamOf(world, eye, { viewDistance: 4000 });
  await stream.ready();
  expect([isVoxels(stream, x, z), isVoxels(stream, mouth[0], mouth[2])]).toEqual([true, true]);

  const points = [...pointsAround(eye, 2700, 90)];
  expect(points.filter((point) => isVoxels(stream, ...point)).length).toBeLessThan(points.length / 10);
  const lakes = points.filter((point) => world.ground.heightAt(...point) < world.recipe.water - 5);
  expect(lakes.length).toBeGreaterThan(20);
  const sheets = [...stream.water.values()].map(({ key }) => key);
  for (const point of lakes) expect(sheets.filter((key) => isOver(key, ...point))).toHaveLength(1);
});

test('a new place has its lakes after a fraction of the work', async () => {
  const world = openWorld(lakeland, { seed: 2 });
  const surveyColumn = vi.spyOn(world, 'surveyColumn');
  const stream = streamOf(world, [0, 0, 0], { viewDistance: 8000 });
  for (const x of [0, 9000]) {
    const [eye, before] = [[x, world.ground.heightAt(x, 0) + 150, 0], stream.water];
    surveyColumn.mockClear();
    stream.update(eye);
    while (stream.water === before) await new Promise(setImmediate);
    const surveysToFirst = surveyColumn.mock.calls.length;
    const sheets = [...stream.water.values()].map(({ key }) => key);
    const lakes = [...pointsAround(eye, 5000, 250)].filter((point) => world.ground.heightAt(...point) < 0);
    expect(lakes.filter((point) => sheets.some((key) => isOver(key, ...point))).length).toBeGreaterThan(
      0.95 * lakes.length,
    );
    expect(stream.progress).toBeLessThan(1);
    await stream.ready();
    expect(surveysToFirst).toBeLessThan(surveyColumn.mock.calls.length / 3);
  }
});

test('only a stream that is asked, of a world with a height stack, has far ground', () => {
  const has = (recipe, options) => streamOf(openWorld(recipe), [0, 0, 0], options).hasFarGround;
  expect(has(mismatched)).toBe(true);
  expect(has(mismatched, { farGround: undefined })).toBe(false);
  expect(has(mismatched, { viewDistance: 100 })).toBe(false);
  expect(has(presets.islands)).toBe(false);
});

test('a short anchor fills every column that it takes from far ground, and leaves the eye its detail', async () => {
  const world = openWorld(lakeland);
  const [eye, place] = [0, 50_000].map((x) => [x + 60, world.ground.heightAt(x + 60, 60) + 2, 60]);
  const stream = streamOf(world, eye, { viewDistance: 300, detail: 1 });
  await stream.ready();
  stream.addAnchor(place, 10);
  while (stream.progress < 1) {
    expect(stream.isDetailedAt(eye)).toBe(true);
    await new Promise(setImmediate);
  }
  const meshes = [...stream.drawn.values()].map(({ mesh }) => mesh);
  const taken = [...pointsAround(place, 129.93, 13.1)].filter(([x, z]) => isVoxels(stream, x, z));
  expect(taken.length).toBeGreaterThan(50);
  expect(taken.filter(([x, z]) => heightsUnder(meshes, x, z).length === 0)).toEqual([]);
});

// Streams and draws `valley` with a 16 km view.

import { ChunkStream } from '../dist/index.js';
import { cpuMs, figuresFrom } from './support/measure.js';
import { measureUnit } from './support/simplex.js';
import { GLIDE, open, routeOver, stutterOf, VIEW_DISTANCE } from './support/valley.js';

/** What is switched off to measure the terrain. The sky, the houses and the frame's walk are still there. */
const TERRAIN_ALONE = { shadows: false, sunPass: false, trees: false, grass: false, post: false };

const nextTask = () => new Promise((resolve) => setImmediate(resolve));

/** All the work of surveying, planning and meshing a place, from a world that has just been opened. */
async function measureWork(eye, farGround) {
  const before = measureUnit();
  const world = open();
  const start = cpuMs();
  const stream = new ChunkStream(world, { viewDistance: VIEW_DISTANCE, workers: 0, farGround });
  stream.update(eye);
  while (stream.drawn.size + stream.water.size === 0) await nextTask();
  const first = cpuMs() - start;
  while (stream.drawn.size === 0) await nextTask();
  const near = cpuMs() - start;
  await stream.ready();
  const full = cpuMs() - start;
  const unit = (before + measureUnit()) / 2;
  stream.dispose();
  return { first: first / unit, near: near / unit, full: full / unit };
}

/** The main thread's time between frames, in planning and in taking meshes in. Dawn polls, which would hide that, so nothing is drawn. */
async function glideStreaming(world, along) {
  const stream = new ChunkStream(world, { viewDistance: VIEW_DISTANCE, farGround: true });
  stream.update(along(0));
  await stream.ready();
  const frames = [];
  for (let frame = 0; frame < GLIDE.frames; frame++) {
    const before = performance.eventLoopUtilization();
    stream.update(along(frame * GLIDE.metresAFrame));
    await new Promise((resolve) => setTimeout(resolve, 1000 / 60));
    frames.push(performance.eventLoopUtilization(before).active);
  }
  stream.dispose();
  return stutterOf(frames);
}

export default async function bench() {
  const world = open();
  const { eye, along } = routeOver(world);
  const work = await measureWork(eye, true);
  const voxelWork = await measureWork(eye, false);
  const streaming = await glideStreaming(world, along);
  const views = [TERRAIN_ALONE, {}].map((settings) =>
    figuresFrom('stream-view.js', [JSON.stringify(settings)]),
  );

  const units = ({ main, all }, meshing) =>
    `${Math.round(meshing + main)} (${Math.round(meshing + all)} with the driver)`;
  return [
    ['switched off', (_, index) => (index === 0 ? Object.keys(TERRAIN_ALONE).join(', ') : 'nothing')],
    ['main thread a frame, over a Mesh a chunk', ({ frame }) => frame.whole, 0.25],
    ['the same with no ground or water', ({ frame }) => frame.landless],
    ['the same for an empty scene', ({ frame }) => frame.empty],
    ['triangles drawn, at most', ({ far }) => far.triangles, 1_500_000],
    ['MB of meshes and buffers, in each half of 7 km', ({ memory }) => memory.chunks, 400],
    ['MB that the process grew, likewise', ({ memory }) => memory.process, 400],
    ['units to the first picture, of patches', ({ tiles }) => units(tiles.first, 0), 100],
    [
      'units until lakes and all that is not plain join it',
      ({ tiles }) => units(tiles.first, work.first),
      100,
    ],
    ['units until the near ground is voxels', ({ tiles }) => units(tiles.first, work.near)],
    ['units to full detail', ({ tiles }) => units(tiles.full, work.full), 1000],
    [
      'units of meshing for those two, with no far ground',
      () => [voxelWork.first, voxelWork.full].map(Math.round).join(', '),
    ],
    [
      'triangles, over those of a 4 km view',
      ({ far, near }) => (far.triangles / near.triangles).toFixed(2),
      1.5,
    ],
    ['memory, over that of a 4 km view', ({ far, near }) => (far.bytes / near.bytes).toFixed(2), 1.5],
    ['stutter in render: median, worst, excess, ms', ({ drawing }) => drawing],
    ['stutter between frames, likewise', () => streaming],
    ['driver', ({ adapter }) => adapter],
  ].map(([measure, read, target = '']) => {
    const [terrain, defaults] = views.map(read);
    return { measure, terrain, defaults, target };
  });
}

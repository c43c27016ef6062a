import { chunkBox, openWorld, presets } from 'karst';
import { percentile, time } from './measure.js';
import { unitOfWork } from './simplex.js';

const SIDE = 16;
const SEEDS = ['mossy-hollow', 1, 2];

/** The level-0 chunks within 64 m of a point along every axis. */
function* keysAround(point) {
  const [left, bottom, near] = point.map((metres) => Math.round(metres / SIDE) - 4);
  for (let z = near; z < near + 8; z++) {
    for (let x = left; x < left + 8; x++)
      for (let y = bottom; y < bottom + 8; y++) yield { x, y, z, level: 0 };
  }
}

/** A place like the spawn, 10,000 km out. */
function farPlace(world) {
  const near = [1e7, 0, -1e7];
  const [like] = world.landmarks({ near, radius: 3000, kind: world.ground ? 'mouth' : 'landing' });
  return like?.position ?? [near[0], world.ground?.heightAt(near[0], near[2]) ?? world.spawn()[1], near[2]];
}

/** Times `job` on each key, in units that are measured between the keys, so that load falls on both alike. */
function inUnits(keys, job) {
  const units = [];
  const runs = keys.map((key, index) => {
    if (index % 64 === 0) units.push(time(() => unitOfWork(index)));
    let result;
    const ms = time(() => {
      result = job(key);
    });
    return { key, result, ms };
  });
  const unit = percentile(units, 0.5);
  return runs.map(({ key, result, ms }) => ({ key, result, units: ms / unit }));
}

const sum = (runs) => runs.reduce((total, { units }) => total + units, 0);
const costOfSurfaces = (runs, share) =>
  +percentile(
    runs.flatMap(({ result, units }) => (result ? units : [])),
    share,
  ).toFixed(2);

function measure(preset, placeIn) {
  const [near, far, verdicts, sampled] = [[], [], [], []];
  const grid = new Float32Array(33 * 33 * 33);
  for (const seed of SEEDS) {
    const world = openWorld(presets[preset], { seed });
    const [x, y, z] = placeIn(world);
    const mesh = (key) => world.meshChunk(key) !== null;
    // The engine is warmed up elsewhere, so every timed chunk pays for its own planning.
    if (seed === SEEDS[0]) for (const key of keysAround([x + 3000, y, z])) mesh(key);
    const keys = [...keysAround([x, y, z])];
    near.push(...inUnits(keys, mesh));
    if (placeIn === spawn) far.push(...inUnits([...keysAround(farPlace(world))], mesh));
    verdicts.push(...inUnits(keys, (key) => world.classify(chunkBox(key, world.voxelSize))));
    sampled.push(
      ...inUnits(keys, (key) => {
        world.sampleGrid({ origin: chunkBox(key, world.voxelSize).min, step: 0.5, size: [33, 33, 33] }, grid);
        return grid;
      }),
    );
  }
  const isProved = (_, index) => verdicts[index].result !== 'mixed';
  const proved = verdicts.filter(isProved).length;
  return {
    median: costOfSurfaces(near, 0.5),
    p95: costOfSurfaces(near, 0.95),
    'median far out': far.length > 0 ? costOfSurfaces(far, 0.5) : '',
    'uniform proved': `${Math.round((100 * proved) / near.filter(({ result }) => !result).length)}%`,
    'sampling saved ÷ classifying': +(sum(sampled.filter(isProved)) / sum(verdicts)).toFixed(1),
  };
}

const spawn = (world) => world.spawn();

/** A whole chunk with a surface, in units. The targets are a median of 0.5, a p95 of 1.5, and 80% proved. */
export default function bench() {
  const rows = Object.keys(presets).map((preset) => ({ preset, ...measure(preset, spawn) }));
  const strata = (world) => world.landmarks({ kind: 'landing', near: world.spawn() })[1].position;
  return [...rows, { preset: 'valley, underground', ...measure('valley', strata) }];
}

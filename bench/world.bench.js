import { chunkBox, openWorld, presets } from 'karst';
import { median, percentile, time } from './support/measure.js';
import { unitOfWork } from './support/simplex.js';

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
    return { result, ms };
  });
  const unit = median(units);
  return runs.map(({ result, ms }) => ({ result, units: ms / unit }));
}

const sum = (runs) => runs.reduce((total, { units }) => total + units, 0);
const costOfSurfaces = (runs, share) =>
  +percentile(
    runs.flatMap(({ result, units }) => (result ? units : [])),
    share,
  ).toFixed(2);

function measure(preset, placeIn) {
  const runs = { near: [], far: [], verdicts: [], proving: [], blind: [], blindWhereProved: [] };
  for (const seed of SEEDS) {
    const world = openWorld(presets[preset], { seed });
    const [x, y, z] = placeIn(world);
    const mesh = (key) => world.meshChunk(key) !== null;
    // The engine is warmed up elsewhere, so every timed chunk pays for its own planning.
    if (seed === SEEDS[0]) for (const key of keysAround([x + 3000, y, z])) mesh(key);
    const keys = [...keysAround([x, y, z])];
    runs.near.push(...inUnits(keys, mesh));
    if (placeIn === spawn) runs.far.push(...inUnits([...keysAround(farPlace(world))], mesh));

    // At level 0 a simplified chunk is the same chunk, sampled with no attempt at a proof.
    const blind = inUnits(keys, (key) => mesh({ ...key, simplified: true }));
    const verdicts = inUnits(keys, (key) => world.classify(chunkBox(key, world.voxelSize)));
    runs.proving.push(...inUnits(keys, mesh));
    runs.blind.push(...blind);
    runs.verdicts.push(...verdicts);
    runs.blindWhereProved.push(...blind.filter((_, index) => verdicts[index].result !== 'mixed'));
  }
  const { near, far, verdicts, proving, blind, blindWhereProved } = runs;
  return {
    median: costOfSurfaces(near, 0.5),
    p95: costOfSurfaces(near, 0.95),
    'median far out': far.length > 0 ? costOfSurfaces(far, 0.5) : '',
    'uniform proved': `${Math.round((100 * blindWhereProved.length) / near.filter(({ result }) => !result).length)}%`,
    'time with proofs ÷ without': +(sum(proving) / sum(blind)).toFixed(2),
    'saved ÷ spent by classify': +(sum(blindWhereProved) / sum(verdicts)).toFixed(1),
  };
}

const spawn = (world) => world.spawn();

/** A whole chunk with a surface, in units. The targets are a median of 0.25, a p95 of 1.5, and 80% proved. */
export default function bench() {
  const rows = Object.keys(presets).map((preset) => ({ preset, ...measure(preset, spawn) }));
  const strata = (world) => world.landmarks({ kind: 'landing', near: world.spawn() })[1].position;
  return [...rows, { preset: 'valley, underground', ...measure('valley', strata) }];
}

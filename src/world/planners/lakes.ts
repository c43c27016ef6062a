import type { Vec3 } from '../../math/space.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Landmark, LandmarkFinder } from '../places/landmarks.ts';
import { cached, gatherCells } from './cells.ts';

const CELL = 256;
const SAMPLES_A_SIDE = 8;
/** Anything shallower is a puddle. */
const LEAST_DEPTH = 1;

/** A lake is marked at each point that is the deepest for a cell's width around, so a long one has several marks. */
export function lakeFinder(ground: Ground, water: number): LandmarkFinder {
  const step = CELL / SAMPLES_A_SIDE;
  const deepestIn = cached((x, z): Vec3 => {
    const origin: Vec3 = [(x - 0.5) * CELL + step / 2, 0, (z - 0.5) * CELL + step / 2];
    const heights = ground.sampleGrid({ origin, step, size: [SAMPLES_A_SIDE, 1, SAMPLES_A_SIDE] });
    const index = heights.indexOf(Math.min(...heights));
    return [
      origin[0] + (index % SAMPLES_A_SIDE) * step,
      heights[index],
      origin[2] + Math.floor(index / SAMPLES_A_SIDE) * step,
    ];
  }, 128);

  const isMarked = (x: number, z: number): boolean => {
    const bed = deepestIn(x, z)[1];
    // Of neighbours that are equally deep, the first keeps the mark.
    const isNoDeeper = (dx: number, dz: number): boolean =>
      3 * dz + dx < 0 ? deepestIn(x + dx, z + dz)[1] > bed : deepestIn(x + dx, z + dz)[1] >= bed;
    return (
      bed < water - LEAST_DEPTH && [-1, 0, 1].every((dz) => [-1, 0, 1].every((dx) => isNoDeeper(dx, dz)))
    );
  };

  const markIn = (x: number, z: number): Landmark | undefined => {
    if (!isMarked(x, z)) return undefined;
    const [lakeX, , lakeZ] = deepestIn(x, z);
    return { id: `lake:${x},${z}`, kind: 'lake', position: [lakeX, water, lakeZ] };
  };
  return { kind: 'lake', over: (box) => gatherCells(CELL, box, markIn) };
}

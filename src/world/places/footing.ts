// Finds ground to stand on, from the field alone.
import type { FieldReader } from '../../field/compile.ts';
import type { Box, Vec3 } from '../../math/space.ts';

export const PLAYER = { height: 1.8, radius: 0.35, eyeHeight: 1.65 } as const;

const SCAN_STEP = 0.5;
const SCAN_SAMPLES = 65;
const scanned = new Float32Array(SCAN_SAMPLES);

function holdsSurface(field: FieldReader, box: Box): boolean {
  const [low, high] = field.bounds(box);
  return low < 0 && high >= 0;
}

/** The heights at which air lies on rock in one column, from `top` down to `bottom`. `scan` counts the work. */
export function* floorsOf(
  field: FieldReader,
  x: number,
  z: number,
  top: number,
  bottom: number,
  scan = { metres: 0 },
): Generator<number> {
  if (!holdsSurface(field, { min: [x, bottom, z], max: [x, top, z] })) return;
  if (top - bottom > SCAN_STEP * (SCAN_SAMPLES - 1)) {
    yield* floorsOf(field, x, z, top, (top + bottom) / 2, scan);
    yield* floorsOf(field, x, z, (top + bottom) / 2, bottom, scan);
    return;
  }
  scan.metres += top - bottom;
  const step = (top - bottom) / (SCAN_SAMPLES - 1);
  field.sampleGrid({ origin: [x, bottom, z], step, size: [1, SCAN_SAMPLES, 1] }, scanned);
  const rockRows = [...scanned.keys()].filter((row) => scanned[row] < 0 && scanned[row + 1] >= 0);
  for (const row of rockRows.reverse()) {
    let [rock, air] = [bottom + row * step, bottom + (row + 1) * step];
    while (air - rock > 0.001) {
      const middle = (rock + air) / 2;
      if (field.density(x, middle, z) < 0) rock = middle;
      else air = middle;
    }
    yield air;
  }
}

const AROUND = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** Whether a player fits with feet at this point, on ground that stays within about 25° of level for a metre. */
export function isWalkable(field: FieldReader, [x, y, z]: Vec3): boolean {
  const isAir = (dx: number, dy: number, dz: number): boolean => field.density(x + dx, y + dy, z + dz) >= 0;
  return (
    isAir(0, PLAYER.height + 0.4, 0) &&
    AROUND.every(([dx, dz]) => isAir(dx, 0.45, dz) && !isAir(dx, -0.45, dz)) &&
    AROUND.every(([dx, dz]) =>
      [0.6, 1.2, PLAYER.height].every((dy) => isAir(dx * PLAYER.radius, dy, dz * PLAYER.radius)),
    )
  );
}

/** Where to look for footing: around a column, between two heights. */
export interface Search {
  readonly x: number;
  readonly z: number;
  readonly top: number;
  readonly bottom: number;
  /** Refuses places that are walkable but unwanted. */
  readonly accepts?: (feet: Vec3) => boolean;
}

const SEARCH_REACH = 4096;
const MOST_PROBES = 3000;
/** A column that bounds cannot decide is scanned from end to end, so the search gives up after this many metres. */
const MOST_SCANNED = 500_000;

/**
 * The highest floor of a walkable column near the search's own. Squares that hold no surface are passed over
 * whole, so a lone shape is found however small, and probes spread out with distance.
 */
export function findFooting(field: FieldReader, search: Search): Vec3 | undefined {
  const { top, bottom, accepts = () => true } = search;
  const squares = [{ x: search.x, z: search.z, half: SEARCH_REACH, rank: 0 }];
  const scan = { metres: 0 };
  for (let probes = 0; probes < MOST_PROBES && scan.metres < MOST_SCANNED; probes++) {
    const square = squares.pop();
    if (!square) break;
    const { x, z, half } = square;
    if (!holdsSurface(field, { min: [x - half, bottom, z - half], max: [x + half, top, z + half] })) continue;
    const distance = Math.max(Math.abs(x - search.x), Math.abs(z - search.z));
    if (half <= 1 + distance / 8 || distance === 0) {
      const [y] = floorsOf(field, x, z, top, bottom, scan);
      if (y !== undefined && isWalkable(field, [x, y, z]) && accepts([x, y, z])) return [x, y, z];
      if (half < 1 || (y !== undefined && distance > 0)) continue;
    }
    for (const [dx, dz] of AROUND) {
      const child = { x: x + ((dx + dz) * half) / 2, z: z + ((dx - dz) * half) / 2, half: half / 2 };
      const gap = Math.max(Math.abs(child.x - search.x), Math.abs(child.z - search.z)) - child.half;
      squares.push({ ...child, rank: gap + 16 / (child.half + 1) });
    }
    squares.sort((a, b) => b.rank - a.rank);
  }
  return undefined;
}

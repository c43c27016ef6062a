// How columns of different levels lie to one another.
import type { Column } from '../../world/chunks/columns.ts';

/** The finest level that far ground draws. Chunks of finer levels are near enough to be walked on soon. */
export const FINEST_FAR_LEVEL = 3;

/** The sides of a column, each as the way out through it. A set of sides has a bit for each, in this order. */
export const SIDES: readonly (readonly [x: number, z: number])[] = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];
export const ALL_SIDES = 0b1111;

/** The sides of a column on which its neighbour of the same level passes a test. */
export function sidesWhere({ x, z, level }: Column, test: (beside: Column) => boolean): number {
  return SIDES.reduce(
    (sides, [dx, dz], side) => (test({ x: x + dx, z: z + dz, level }) ? sides | (1 << side) : sides),
    0,
  );
}

export const nameOfColumn = ({ x, z, level }: Column): string => `${level}/${x}/${z}`;

export function quartersOf({ x, z, level }: Column): Column[] {
  return [0, 1, 2, 3].map((i) => ({ x: 2 * x + (i & 1), z: 2 * z + (i >> 1), level: level - 1 }));
}

/** How far apart two columns are, in widths of level 0: zero if they touch, and less if they overlap. */
export function gapBetween(a: Column, b: Column): number {
  const [widthA, widthB] = [1 << a.level, 1 << b.level];
  return Math.max(
    a.x * widthA - (b.x + 1) * widthB,
    b.x * widthB - (a.x + 1) * widthA,
    a.z * widthA - (b.z + 1) * widthB,
    b.z * widthB - (a.z + 1) * widthA,
  );
}

export function holds(outer: Column, inner: Column): boolean {
  const depth = outer.level - inner.level;
  return depth >= 0 && inner.x >> depth === outer.x && inner.z >> depth === outer.z;
}

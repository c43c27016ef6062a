// How columns of different levels lie to one another.
import type { Column } from '../world/columns.ts';

/** The finest level that far ground draws. Chunks of finer levels are near enough to be walked on soon. */
export const FINEST_FAR_LEVEL = 3;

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
  return outer.level >= inner.level && gapBetween(outer, inner) < 0;
}

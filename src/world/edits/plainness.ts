// Whether edits keep the height stack from standing for a column.
import { CHUNK_CELLS, chunkSize } from '../../mesh/chunk.ts';
import type { Column } from '../chunks/columns.ts';
import type { Stroke } from './stroke.ts';

/** A column's cells, and the greatest of the stack's heights at their corners. */
export interface ColumnLattice {
  readonly column: Column;
  readonly voxelSize: number;
  readonly top: number;
}

/** False if a stroke cannot matter to a column, whatever the heights at its corners. */
export function mayDisturb(stroke: Stroke, lattice: ColumnLattice): boolean {
  return isLofty(stroke, lattice) || someCornerUnder(stroke, lattice, () => true);
}

/**
 * Whether a stroke shows at the corners of a column's cells.
 *
 * @param heights The stack's height at each corner, X fastest.
 * @param tolerance Metres that the surface may stray from those.
 */
export function disturbs(
  stroke: Stroke,
  lattice: ColumnLattice,
  heights: Float32Array,
  tolerance: number,
): boolean {
  const top = stroke.center[1] + stroke.extent[1];
  const showsAt = (x: number, z: number, corner: number): boolean => {
    const height = heights[corner];
    if (stroke.op === 'fill') return top > height;
    return stroke.distance(x, height, z) < 0 || stroke.distance(x, height - tolerance, z) <= 0;
  };
  return isLofty(stroke, lattice) || someCornerUnder(stroke, lattice, showsAt);
}

/** An eye can be beside such a fill and yet far above the ground, so it counts however small it is. */
function isLofty({ op, center, extent }: Stroke, { column, voxelSize, top }: ColumnLattice): boolean {
  const size = chunkSize(column.level, voxelSize);
  const meets = (axis: number, at: number): boolean =>
    Math.abs(center[axis] - (at + 0.5) * size) <= size / 2 + extent[axis];
  return op === 'fill' && center[1] + extent[1] > top + size / 8 && meets(0, column.x) && meets(2, column.z);
}

function someCornerUnder(
  { center, extent }: Stroke,
  { column, voxelSize }: ColumnLattice,
  test: (x: number, z: number, corner: number) => boolean,
): boolean {
  const cell = chunkSize(column.level, voxelSize) / CHUNK_CELLS;
  const [left, near] = [column.x * CHUNK_CELLS, column.z * CHUNK_CELLS];
  const first = (axis: number, from: number): number =>
    Math.max(Math.ceil((center[axis] - extent[axis]) / cell) - from, 0);
  const last = (axis: number, from: number): number =>
    Math.min(Math.floor((center[axis] + extent[axis]) / cell) - from, CHUNK_CELLS);
  for (let z = first(2, near); z <= last(2, near); z++) {
    for (let x = first(0, left); x <= last(0, left); x++) {
      if (test((left + x) * cell, (near + z) * cell, x + (CHUNK_CELLS + 1) * z)) return true;
    }
  }
  return false;
}

// Cuts the columns that voxels draw out of a patch.
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { Column } from '../../world/chunks/columns.ts';
import { gapBetween, holds, quartersOf, sidesWhere } from '../detail/column-layout.ts';

/** Where voxels are. A view shows several sets of chunks while one dissolves into the next, and each has a bit. */
export interface VoxelLayout {
  readonly sets: number;
  readonly columns: readonly (Column & { readonly set: number })[];
}

/** A rectangle of a patch. */
export interface Piece {
  /** From 0 to 32. */
  readonly cells: readonly [left: number, near: number, right: number, far: number];
  /** The sides, as in `SIDES`, whose edges morphing may not make meet their neighbours'. They need deep skirts. */
  readonly looseSides: number;
  /** The sets in which it is far ground's. */
  readonly sets: number;
}

/** A column this many levels down is one cell. */
const CELL_DEPTH = Math.log2(CHUNK_CELLS);

/** The part of a layout that matters to a column. Its `sets` are those in which voxels do not draw all of that. */
export function layoutAround(part: Column, { sets, columns }: VoxelLayout): VoxelLayout {
  const touching = columns.filter((column) => gapBetween(column, part) <= 0);
  const open = touching.reduce((open, column) => (holds(column, part) ? open & ~column.set : open), sets);
  return { sets: open, columns: touching.filter(({ set }) => set & open) };
}

/** The pieces of `patch` that cover what voxels leave of `part`, a column in it. `around` is from `layoutAround`. */
export function piecesOf(part: Column, patch: Column, around: VoxelLayout): Piece[] {
  const { sets, columns } = around;
  if (sets === 0) return [];
  if (patch.level - part.level < CELL_DEPTH && columns.some((column) => holds(part, column))) {
    return joined(
      quartersOf(part).flatMap((quarter) => piecesOf(quarter, patch, layoutAround(quarter, around))),
    );
  }
  const looseSides = sidesWhere(part, (beside) => columns.some((column) => gapBetween(column, beside) < 0));
  return [{ cells: cellsOf(part, patch), looseSides, sets }];
}

function cellsOf(part: Column, patch: Column): Piece['cells'] {
  const parts = 1 << (patch.level - part.level);
  const width = CHUNK_CELLS / parts;
  const [left, near] = [(part.x - patch.x * parts) * width, (part.z - patch.z * parts) * width];
  return [left, near, left + width, near + width];
}

/** A piece costs as many vertices as a whole patch, so those that make a rectangle become one. */
function joined(pieces: Piece[]): Piece[] {
  for (const a of pieces) {
    const [left, near, right, far] = a.cells;
    const b = pieces.find(
      ({ cells, sets }) =>
        sets === a.sets &&
        ((cells[0] === right && cells[1] === near && cells[3] === far) ||
          (cells[1] === far && cells[0] === left && cells[2] === right)),
    );
    if (!b) continue;
    const both: Piece = {
      ...a,
      cells: [left, near, b.cells[2], b.cells[3]],
      looseSides: a.looseSides | b.looseSides,
    };
    return joined([...pieces.filter((piece) => piece !== a && piece !== b), both]);
  }
  return pieces;
}

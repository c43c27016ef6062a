// How far a tile's ground and water stray from its children's.
import { boxOfPoints, distanceBetween, perAxis } from '../../math/space.ts';
import type { Daylit } from '../../world/daylight/daylight.ts';
import type { Column } from './column.ts';
import { farthestVertex, type Points } from './distance.ts';
import type { Mesh } from './meshes.ts';
import { boxAroundAll } from './tileset.ts';

type Surfaces = Omit<Column, 'tile'>;

/** Level ground has the same shape at every level, but not the same colours, so a gap is at least this many cells. */
const LEAST_GAP = 1 / 16;
/** Cells across the widest passage that can fall between a lattice's samples. */
const WIDEST_MISSED = Math.sqrt(3);

/**
 * The Hausdorff distance, taken at the vertices of both. Under a landscape, what no daylight reaches counts by the
 * width of a passage: its distance from the rest would only tell how high the mountain above it is.
 */
export function gapBetween(
  own: Surfaces,
  children: readonly Surfaces[],
  cell: number,
  isLandscape: boolean,
): number {
  const finer = {
    ground: children.flatMap(({ ground }) => ground),
    water: children.flatMap(({ water }) => water),
  };
  const inTheDark = isLandscape ? WIDEST_MISSED * cell : Infinity;
  let gap = LEAST_GAP * cell;
  for (const [from, to] of [
    [finer, own],
    [own, finer],
  ]) {
    const ground = from.ground.flatMap((mesh) => pointsOf(mesh, inTheDark));
    // A sheet runs on into the shore by a cell, where nobody sees it.
    const water = from.water.flatMap((sheet) =>
      pointsOf(sheet, inTheDark, (vertex) => sheet.depths[vertex] > 0),
    );
    gap = strayOf(water, [...to.water, ...to.ground], strayOf(ground, to.ground, gap));
  }
  return gap;
}

/** The lit vertices that count, and the dark ones. */
function pointsOf(
  { origin, positions, daylight }: Mesh & Daylit,
  inTheDark: number,
  counts?: (vertex: number) => boolean,
): Points[] {
  if (!counts && (inTheDark === Infinity || !daylight.includes(0))) return [{ origin, positions }];
  return [true, false].flatMap((isLit) => {
    const kept = positions.filter((_, at) => {
      const vertex = Math.floor(at / 3);
      return daylight[vertex] > 0 === isLit && (counts?.(vertex) ?? true);
    });
    return kept.length > 0 ? { origin, positions: kept, atMost: isLit ? Infinity : inTheDark } : [];
  });
}

/** What one level has where the other has nothing strays by its whole size. */
function strayOf(from: readonly Points[], to: readonly Mesh[], atLeast: number): number {
  if (from.length === 0) return atLeast;
  if (to.length > 0) return farthestVertex(from, to, atLeast);
  const { min, max } = boxAroundAll(
    from.map(({ origin, positions }) => {
      const box = boxOfPoints(positions, 0, positions.length / 3);
      return {
        min: perAxis((axis) => origin[axis] + box.min[axis]),
        max: perAxis((axis) => origin[axis] + box.max[axis]),
      };
    }),
  );
  const most = Math.max(...from.map(({ atMost = Infinity }) => atMost));
  return Math.max(atLeast, Math.min(distanceBetween(min, max), most));
}

// Closes the seams to finer neighbours. The coarse side adapts: its border cells take the fine samples on
// the faces and edges that they share, and so trace the very segments that the fine cells do.
import type { Vec3 } from '../math/space.ts';
import type { SurfaceBuilder } from './builder.ts';
import {
  axisOf,
  CORNERS,
  contains,
  type Edge,
  facetsOf,
  lowestBit,
  POINTS,
  type Point,
  type PointSet,
  pointsWhere,
  traceLoops,
} from './cell.ts';
import { CHUNK_CELLS, type GridSource, NEIGHBOURS } from './chunk.ts';
import { coarse, fine, rockBit } from './lattice.ts';

/** Which parts of a chunk are seams. Seen as one large cell, a chunk has 27 parts, named like points. */
export interface Seams {
  /** The faces and edges whose samples are fine. */
  readonly borders: PointSet;
  /** The blocks of cells that touch those: 8 corner cells, 12 bars, 6 slabs and the core. */
  readonly blocks: PointSet;
}

const sideOf = (value: number, last: number): number => (value === 0 ? 0 : value === last ? 2 : 1);

/** The part that holds `x, y, z`, where each runs from 0 to `last`. */
function partOf(x: number, y: number, z: number, last: number): Point {
  return sideOf(x, last) + 3 * sideOf(y, last) + 9 * sideOf(z, last);
}

/** Whether a finer neighbour halves the edge that runs from sample `x, y, z` up `axis`. */
export function isSeamEdge({ borders }: Seams, x: number, y: number, z: number, axis: number): boolean {
  return (
    borders !== 0 &&
    contains(borders, partOf(axis === 0 ? 1 : x, axis === 1 ? 1 : y, axis === 2 ? 1 : z, CHUNK_CELLS))
  );
}

export function isSeamCell({ blocks }: Seams, x: number, y: number, z: number): boolean {
  return blocks !== 0 && contains(blocks, partOf(x, y, z, CHUNK_CELLS - 1));
}

/** The cells of a block along one axis, from the first to one past the last. */
const BLOCK_BOUNDS = [0, 1, CHUNK_CELLS - 1, CHUNK_CELLS];

/** For each block and each point of a cell in it: the part of the chunk that the point lies on. */
const PARTS_OF_POINTS = POINTS.map((block) => {
  const [x, y, z] = block.map((side) => 2 * BLOCK_BOUNDS[side]);
  return POINTS.map((at) => partOf(x + at[0], y + at[1], z + at[2], fine.cells));
});

const ALL_CORNERS = pointsWhere((_, point) => CORNERS.includes(point));
const MIDDLES = [...POINTS.keys()].filter((point) => !CORNERS.includes(point));

/** The middles of edges and faces at which the cells of a block have fine samples. */
function middlesOf(block: Point, borders: PointSet): PointSet {
  let middles = 0;
  for (const point of MIDDLES) if (contains(borders, PARTS_OF_POINTS[block][point])) middles |= 1 << point;
  return middles;
}

/** What each neighbour shares with a chunk. Faces go first, because each brings its four edges with it. */
const BORDERS = NEIGHBOURS.map((offset, bit) => ({
  offset,
  bit,
  parts: pointsWhere((at) => offset.every((side, axis) => side === 0 || at[axis] === side + 1)),
  dimensions: offset.filter((side) => side === 0).length,
})).sort((a, b) => b.dimensions - a.dimensions);

/** Samples the borders shared with finer neighbours into the fine lattice. */
export function sampleSeams(source: GridSource, finer: number): Seams {
  if (finer === 0) return { borders: 0, blocks: 0 };
  let borders = 0;
  for (const { offset, bit, parts } of BORDERS) {
    if (!contains(finer, bit) || (parts & ~borders) === 0) continue;
    fine.sampleBorder(source, offset);
    borders |= parts;
  }
  return { borders, blocks: pointsWhere((_, block) => middlesOf(block, borders) !== 0) };
}

/** Replaces the chunk's own samples wherever a finer chunk has one too, for when the two read different fields. */
export function adoptBorders({ borders }: Seams, cornerSource: GridSource, corners: number): void {
  POINTS.forEach((sides, part) => {
    if (!contains(borders, part)) return;
    const [[x0, x1], [y0, y1], [z0, z1]] = sides.map((side) => SAMPLE_RANGES[side]);
    for (let z = z0; z <= z1; z++) {
      for (let y = y0; y <= y1; y++) {
        for (let x = x0; x <= x1; x++)
          coarse.values[coarse.indexOf(x, y, z)] = fine.values[fine.indexOf(2 * x, 2 * y, 2 * z)];
      }
    }
  });
  CORNERS.forEach((point, bit) => {
    const [x, y, z] = POINTS[point].map((side) => SAMPLE_RANGES[side][0]);
    if (contains(corners, bit)) coarse.samplePoint(cornerSource, [x, y, z]);
  });
}

/** The first and last sample of a part along one axis. */
const SAMPLE_RANGES = [
  [0, 0],
  [1, CHUNK_CELLS - 1],
  [CHUNK_CELLS, CHUNK_CELLS],
];

/** Meshes the seam cells. `coarseVertices` holds the vertex on each whole edge, at `3 · sample + axis`. */
export function stitchSeams(seams: Seams, builder: SurfaceBuilder, coarseVertices: Int32Array): void {
  const fineVertices = new Map<number, number>();

  function vertexOn(edge: Edge, x: number, y: number, z: number): number {
    const axis = axisOf(edge);
    const low = POINTS[edge[0]];
    if (POINTS[edge[1]][axis] - low[axis] === 2) {
      return coarseVertices[
        3 * coarse.indexOf(x + (low[0] >> 1), y + (low[1] >> 1), z + (low[2] >> 1)) + axis
      ];
    }
    const key = 3 * fine.indexOf(2 * x + low[0], 2 * y + low[1], 2 * z + low[2]) + axis;
    const vertex =
      fineVertices.get(key) ??
      builder.addCrossing(fine, 2 * x + low[0], 2 * y + low[1], 2 * z + low[2], axis);
    fineVertices.set(key, vertex);
    return vertex;
  }

  POINTS.forEach((block, part) => {
    if (!contains(seams.blocks, part)) return;
    const middles = middlesOf(part, seams.borders);
    const facets = facetsOf(middles);
    forEachCrossedCell(block, middles, (x, y, z, rock) => {
      const centre: Vec3 = [(x + 0.5) * coarse.step, (y + 0.5) * coarse.step, (z + 0.5) * coarse.step];
      for (const loop of traceLoops(facets, rock)) {
        const rim = loop.map((edge) => vertexOn(edge, x, y, z));
        builder.addFan(rim, centre);
      }
    });
  });
}

/** How far each point of a cell lies from the cell's lowest corner, in the lattice that it is read from. */
const POINT_OFFSETS = Int32Array.from(POINTS, ([x, y, z], point) =>
  CORNERS.includes(point)
    ? coarse.indexOf(x / 2, y / 2, z / 2) - coarse.indexOf(0, 0, 0)
    : fine.indexOf(x, y, z) - fine.indexOf(0, 0, 0),
);

/** Visits the cells of a block that have samples in both rock and air. */
function forEachCrossedCell(
  [blockX, blockY, blockZ]: Vec3,
  middles: PointSet,
  visit: (x: number, y: number, z: number, rock: PointSet) => void,
): void {
  const allRock = ALL_CORNERS | middles;
  for (let z = BLOCK_BOUNDS[blockZ]; z < BLOCK_BOUNDS[blockZ + 1]; z++) {
    for (let y = BLOCK_BOUNDS[blockY]; y < BLOCK_BOUNDS[blockY + 1]; y++) {
      for (let x = BLOCK_BOUNDS[blockX]; x < BLOCK_BOUNDS[blockX + 1]; x++) {
        const rock =
          rockAmong(ALL_CORNERS, coarse.bits, coarse.indexOf(x, y, z)) |
          rockAmong(middles, fine.bits, fine.indexOf(2 * x, 2 * y, 2 * z));
        if (rock !== 0 && rock !== allRock) visit(x, y, z, rock);
      }
    }
  }
}

function rockAmong(points: PointSet, bits: Int32Array, cell: number): PointSet {
  let rock = 0;
  for (let rest = points; rest !== 0; rest &= rest - 1) {
    const point = lowestBit(rest);
    rock |= rockBit(bits[cell + POINT_OFFSETS[point]]) << point;
  }
  return rock;
}

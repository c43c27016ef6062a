// Marching cubes, a row at a time. The signs of a row of 32 cells fit one integer, so a few bitwise
// operations find every crossed edge and cell in it, and the rest are never visited.
import { SurfaceBuilder } from './builder.ts';
import { CASES } from './cases.ts';
import { axisOf, lowestBit, POINTS } from './cell.ts';
import { CHUNK_CELLS, type ChunkRequest, type GridSource, type Surface } from './chunk.ts';
import { coarse, fine } from './lattice.ts';
import { leftRock, packRows, rightRock, SIDE } from './rows.ts';
import { adoptBorders, isSeamCell, isSeamEdge, type Seams, sampleSeams, stitchSeams } from './seams.ts';

const builder = new SurfaceBuilder();

/** The vertex on each crossed edge, at `3 · sample + axis`. Other entries are stale. */
const edgeVertices = new Int32Array(3 * coarse.values.length);

/** `CASES`, flattened into offsets in `edgeVertices` from the entry of a cell's lowest corner. */
const CASE_STRIDE = 16;
const CASE_LENGTHS = Uint8Array.from(CASES, (edges) => edges.length);
const CASE_OFFSETS = new Int32Array(CASES.length * CASE_STRIDE);
CASES.forEach((edges, pattern) => {
  edges.forEach((edge, i) => {
    const [x, y, z] = POINTS[edge[0]];
    const sample = coarse.indexOf(x / 2, y / 2, z / 2) - coarse.indexOf(0, 0, 0);
    CASE_OFFSETS[pattern * CASE_STRIDE + i] = 3 * sample + axisOf(edge);
  });
});

/** The fields of the finer chunks that share a face or an edge, and of those at `finerCorners`. */
export interface BorderSources {
  readonly seams: GridSource;
  readonly corners: GridSource;
}

/**
 * The surface inside a chunk, or null if it has none. Together with its neighbours, of the same level or of
 * the next, it forms a closed manifold, provided that `request.finer` names those that are finer.
 *
 * @param voxelSize Metres along a cell at level 0.
 * @param borders Needed only if finer chunks are made from another field than `source`.
 */
export function extractSurface(
  source: GridSource,
  request: ChunkRequest,
  voxelSize: number,
  borders?: BorderSources,
): Surface | null {
  coarse.moveTo(request, voxelSize);
  fine.moveTo(request, voxelSize);
  coarse.sampleAll(source);
  const seams = sampleSeams(borders?.seams ?? source, request.finer ?? 0);
  if (borders) adoptBorders(seams, borders.corners, request.finerCorners ?? 0);

  builder.begin(coarse);
  packRows();
  addVertices(seams);
  addTriangles(seams);
  if (seams.blocks !== 0) stitchSeams(seams, builder, edgeVertices);
  return builder.finish();
}

function addVertices(seams: Seams): void {
  for (let z = 0, row = 0; z < SIDE; z++) {
    for (let y = 0; y < SIDE; y++, row++) {
      const left = leftRock[row];
      const right = rightRock[row];
      for (let crossed = left ^ right; crossed !== 0; crossed &= crossed - 1) {
        addVertex(seams, lowestBit(crossed), y, z, 0);
      }
      for (let axis = 1; axis < 3; axis++) {
        if ((axis === 1 ? y : z) === CHUNK_CELLS) continue;
        const next = row + (axis === 1 ? 1 : SIDE);
        for (let crossed = left ^ leftRock[next]; crossed !== 0; crossed &= crossed - 1) {
          addVertex(seams, lowestBit(crossed), y, z, axis);
        }
        // A row's 33rd sample is only in the top bit on the right.
        if ((right ^ rightRock[next]) < 0) addVertex(seams, CHUNK_CELLS, y, z, axis);
      }
    }
  }
}

function addVertex(seams: Seams, x: number, y: number, z: number, axis: number): void {
  if (isSeamEdge(seams, x, y, z, axis)) return;
  edgeVertices[3 * coarse.indexOf(x, y, z) + axis] = builder.addCrossing(coarse, x, y, z, axis);
}

function addTriangles(seams: Seams): void {
  const { indices } = builder;
  let count = builder.indexCount;
  for (let z = 0; z < CHUNK_CELLS; z++) {
    for (let y = 0; y < CHUNK_CELLS; y++) {
      // Bit `x` of `cN` is corner N of cell `x`.
      const row = y + SIDE * z;
      const c0 = leftRock[row];
      const c1 = rightRock[row];
      const c2 = leftRock[row + 1];
      const c3 = rightRock[row + 1];
      const c4 = leftRock[row + SIDE];
      const c5 = rightRock[row + SIDE];
      const c6 = leftRock[row + SIDE + 1];
      const c7 = rightRock[row + SIDE + 1];
      const someRock = c0 | c1 | c2 | c3 | c4 | c5 | c6 | c7;
      const allRock = c0 & c1 & c2 & c3 & c4 & c5 & c6 & c7;

      for (let crossed = someRock ^ allRock; crossed !== 0; crossed &= crossed - 1) {
        const x = lowestBit(crossed);
        if (isSeamCell(seams, x, y, z)) continue;
        const pattern =
          ((c0 >> x) & 1) |
          (((c1 >> x) & 1) << 1) |
          (((c2 >> x) & 1) << 2) |
          (((c3 >> x) & 1) << 3) |
          (((c4 >> x) & 1) << 4) |
          (((c5 >> x) & 1) << 5) |
          (((c6 >> x) & 1) << 6) |
          (((c7 >> x) & 1) << 7);
        const cell = 3 * coarse.indexOf(x, y, z);
        const first = pattern * CASE_STRIDE;
        const length = CASE_LENGTHS[pattern];
        // Most cells have one or two triangles. Always writing two is cheaper than guessing the branch wrong.
        indices[count] = edgeVertices[cell + CASE_OFFSETS[first]];
        indices[count + 1] = edgeVertices[cell + CASE_OFFSETS[first + 1]];
        indices[count + 2] = edgeVertices[cell + CASE_OFFSETS[first + 2]];
        indices[count + 3] = edgeVertices[cell + CASE_OFFSETS[first + 3]];
        indices[count + 4] = edgeVertices[cell + CASE_OFFSETS[first + 4]];
        indices[count + 5] = edgeVertices[cell + CASE_OFFSETS[first + 5]];
        for (let i = 6; i < length; i++) indices[count + i] = edgeVertices[cell + CASE_OFFSETS[first + i]];
        count += length;
      }
    }
  }
  builder.indexCount = count;
}

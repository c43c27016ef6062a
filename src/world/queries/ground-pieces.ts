// The ground as the triangles that its finest chunks would have, cut from the field in small patches when they are
// first touched. Density need not be a distance, and nothing waits for a stream.
import type { FieldReader } from '../../field/compile.ts';
import { type Box, perAxis, type Vec3 } from '../../math/space.ts';
import { minus } from '../../math/vectors.ts';
import { crossingOf } from '../../mesh/builder.ts';
import { CASES } from '../../mesh/cases.ts';
import { CORNERS, POINTS } from '../../mesh/cell.ts';
import { EditCache } from '../edits/edit-cache.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { boxOfReach, type PieceSource, Pieces, type PieceVisitor, type Reach } from './pieces.ts';
import { sweep } from './sweep.ts';

interface Patch {
  readonly source: Box;
  readonly samples: Float32Array;
  readonly pieces: Pieces;
}

const CELLS = 7;
const SIDE = CELLS + 1;
const PATCHES_KEPT = 2048;
/** A proof costs about as much as cutting a patch, but is not kept. */
const MOST_UNPROVED = 64;
/** Metres. Finer voxels would cost a walker thousands of triangles, so a coarser level stands in for them. */
const LEAST_CELL = 0.1;

/** For each corner of a cell, by its number in `POINTS`: where it lies in cells, and how far on its sample is. */
const OFFSETS = POINTS.map((point) => perAxis((axis) => point[axis] >> 1));
const STRIDES = OFFSETS.map(([x, y, z]) => x + SIDE * (y + SIDE * z));

export class GroundPieces implements PieceSource {
  readonly #field: FieldReader;
  readonly #patches: EditCache<Patch>;
  readonly #cell: number;

  constructor(field: FieldReader, log: EditLog, voxelSize: number) {
    this.#field = field;
    this.#patches = new EditCache(log, PATCHES_KEPT);
    this.#cell = voxelSize;
    while (this.#cell < LEAST_CELL) this.#cell *= 2;
  }

  visit(reach: Reach, visit: PieceVisitor): void {
    const { min, max } = boxOfReach(reach);
    const [first, last] = [min, max].map((corner) =>
      perAxis((axis) => Math.floor(corner[axis] / (CELLS * this.#cell))),
    );
    this.#visitPatches(first, last, reach, visit);
  }

  /** Whether a point is behind the triangles. The density may say otherwise, of what is smaller than a cell. */
  contains(point: Vec3): boolean {
    const cell = perAxis((axis) => Math.floor(point[axis] / this.#cell));
    const [x, y, z] = perAxis((axis) => Math.floor(cell[axis] / CELLS));
    const { samples, pieces } = this.#patchAt(x, y, z);
    const first = cell[0] - x * CELLS + SIDE * (cell[1] - y * CELLS + SIDE * (cell[2] - z * CELLS));
    const pattern = patternAt(samples, first);
    if (CASES[pattern].length === 0) return pattern !== 0;

    // The first triangle on the way to a corner shows its front to air, and with none the corner decides.
    const depthOf = (corner: number): number => Math.abs(samples[first + STRIDES[corner]]);
    const corner = CORNERS.reduce((best, each) => (depthOf(each) > depthOf(best) ? each : best));
    const way = minus(
      perAxis((axis) => (cell[axis] + OFFSETS[corner][axis]) * this.#cell),
      point,
    );
    const contact = sweep(pieces, { from: point, to: point, radius: 0 }, way, 1e-4);
    return contact ? contact.isBehind : samples[first + STRIDES[corner]] < 0;
  }

  /** A large block of patches is halved until it is proved to have no surface, so that open air costs little. */
  #visitPatches(first: Vec3, last: Vec3, reach: Reach, visit: PieceVisitor): void {
    const counts = perAxis((axis) => last[axis] - first[axis] + 1);
    if (counts[0] * counts[1] * counts[2] <= MOST_UNPROVED) {
      for (let z = first[2]; z <= last[2]; z++) {
        for (let y = first[1]; y <= last[1]; y++)
          for (let x = first[0]; x <= last[0]; x++) this.#patchAt(x, y, z).pieces.visit(reach, visit);
      }
      return;
    }
    const [low, high] = this.#field.bounds({
      min: perAxis((axis) => first[axis] * CELLS * this.#cell),
      max: perAxis((axis) => (last[axis] + 1) * CELLS * this.#cell),
    });
    if (low >= 0 || high < 0) return;
    const longest = counts.indexOf(Math.max(...counts));
    const middle = first[longest] + (counts[longest] >> 1);
    this.#visitPatches(
      first,
      perAxis((axis) => (axis === longest ? middle - 1 : last[axis])),
      reach,
      visit,
    );
    this.#visitPatches(
      perAxis((axis) => (axis === longest ? middle : first[axis])),
      last,
      reach,
      visit,
    );
  }

  #patchAt(x: number, y: number, z: number): Patch {
    return this.#patches.get(`${x},${y},${z}`, () => this.#cut([x * CELLS, y * CELLS, z * CELLS]));
  }

  /** @param start The patch's lowest corner, in cells. */
  #cut(start: Vec3): Patch {
    const step = this.#cell;
    const [min, max] = [0, CELLS].map((cells) => perAxis((axis) => (start[axis] + cells) * step));
    const samples = this.#field.sampleGrid({ origin: min, step, size: [SIDE, SIDE, SIDE] });
    const corners: number[] = [];
    for (let z = 0; z < CELLS; z++) {
      for (let y = 0; y < CELLS; y++) {
        for (let x = 0; x < CELLS; x++) {
          const first = x + SIDE * (y + SIDE * z);
          for (const edge of CASES[patternAt(samples, first)]) {
            const [low, high] = [OFFSETS[edge[0]], OFFSETS[edge[1]]];
            const share = crossingOf(samples[first + STRIDES[edge[0]]], samples[first + STRIDES[edge[1]]]);
            corners.push(
              (start[0] + x + low[0] + share * (high[0] - low[0])) * step,
              (start[1] + y + low[1] + share * (high[1] - low[1])) * step,
              (start[2] + z + low[2] + share * (high[2] - low[2])) * step,
            );
          }
        }
      }
    }
    return { source: { min, max }, samples, pieces: new Pieces(corners) };
  }
}

function patternAt(samples: Float32Array, first: number): number {
  let pattern = 0;
  for (let corner = 0; corner < 8; corner++)
    if (samples[first + STRIDES[CORNERS[corner]]] < 0) pattern |= 1 << corner;
  return pattern;
}

// Finds the separate bodies of air in each eighth of a chunk, and where each reaches that block's faces. The mesher
// joins two air samples exactly when a path of lattice edges does, so no triangle parts a body and no gap joins two.
import { lowestBit } from './cell.ts';
import { CHUNK_CELLS, NEIGHBOURS, ON_FACE, type Surface } from './chunk.ts';
import { coarse, fine, rockBit } from './lattice.ts';
import { leftRock, rightRock } from './rows.ts';

/** How the air in a chunk hangs together. Its eight blocks are numbered X fastest, then Y, then Z. */
export interface ChunkAir {
  /** Metres along a block. */
  readonly blockSize: number;
  /** For each block, the number of its first body; then the number of bodies. */
  readonly firstBody: readonly number[];
  /** For each body, where the triangles around it start in `indices`; then the length of that. */
  readonly firstCorner: readonly number[];
  /**
   * For each body, `EXTENTS_PER_BODY` boxes of six numbers, in cells from its block's corner: around its samples on
   * the faces towards -X, +X, -Y, +Y, -Z and +Z, and around all of them. The air reaches up to a cell farther.
   * Where it has no samples, the lower corner comes after the upper.
   */
  readonly extents: Uint8Array;
  /** The cells from the chunk's floor to its highest air sample. */
  readonly highest: number;
  /** Whether any rock lies above air. */
  readonly hasRoof: boolean;
  /** Whether a whole face is air, and all the air but for sealed specks is joined to it. */
  readonly isAiry: boolean;
}

export const BLOCKS = 8;
export const BLOCK_CELLS = CHUNK_CELLS / 2;
export const FACES = 6;
export const EXTENTS_PER_BODY = FACES + 1;

/** Where a block's triangles start in `indices`. They end where the next block's start. */
export const firstCornerOf = (air: ChunkAir, block: number): number => air.firstCorner[air.firstBody[block]];

/** A block's further bodies count as part of its last, which only ever shows more. */
const MAX_BODIES = 31;
/** Air that is nowhere this long is no cave. */
const SPECK_CELLS = 3;
const SIDE = BLOCK_CELLS + 1;
const BLOCK_ROWS = SIDE * SIDE;
const ROWS = BLOCKS * BLOCK_ROWS;
const MAX_RUNS = ROWS * Math.ceil(SIDE / 2);

const CHUNK_SIDE = CHUNK_CELLS + 1;
const WHOLE_ROW = (1 << SIDE) - 1;

/** A bit for each air sample in a half of a chunk's row, at `half + 2 · (y + CHUNK_SIDE · z)`. */
const halfRows = new Int32Array(2 * CHUNK_SIDE * CHUNK_SIDE);

/** Runs of air samples along X, row after row and block after block. */
const firstRun = new Uint16Array(ROWS + 1);
const runStart = new Uint8Array(MAX_RUNS);
const runEnd = new Uint8Array(MAX_RUNS);
/** A union-find forest, in which a run's parent never comes after it. */
const runParent = new Uint16Array(MAX_RUNS);
const runBody = new Uint8Array(MAX_RUNS);

/**
 * Charts a surface's air, and puts its triangles in the order of their bodies. Call it straight after
 * `extractSurface`, whose samples it reads.
 *
 * @param finer As in the chunk's request.
 */
export function chartAir(surface: Surface, finer = 0): ChunkAir {
  packAir();
  NEIGHBOURS.forEach((offset, bit) => {
    if (finer & (1 << bit)) widenAtSeam(offset);
  });
  const firstBody = [0];
  for (let block = 0; block < BLOCKS; block++) {
    findRuns(block);
    firstBody.push(numberBodies(block, firstBody[block]));
  }
  const firstCorner = sortTriangles(surface, firstBody);
  const extents = measureBodies(firstBody[BLOCKS]);
  return {
    blockSize: BLOCK_CELLS * coarse.step,
    firstBody,
    firstCorner,
    extents,
    highest: highestAir(),
    hasRoof: hasRoof(),
    isAiry: hasClearFace() && isAllJoined(),
  };
}

function packAir(): void {
  for (let row = 0; row < leftRock.length; row++) {
    halfRows[2 * row] = ~leftRock[row] & WHOLE_ROW;
    halfRows[2 * row + 1] = ~rightRock[row] >>> (BLOCK_CELLS - 1);
  }
}

/** A seam's triangles follow the finer samples too. Each that is air makes air of the chunk's own around it. */
function widenAtSeam(offset: readonly number[]): void {
  const [x0, y0, z0] = offset.map((side) => (side > 0 ? fine.cells : 0));
  const [x1, y1, z1] = offset.map((side) => (side < 0 ? 0 : fine.cells));
  for (let z = z0; z <= z1; z++) {
    for (let y = y0; y <= y1; y++) {
      let lower = 0;
      let upper = 0;
      for (let x = x0, at = fine.indexOf(x0, y, z); x <= x1; x++, at++) {
        if (rockBit(fine.bits[at])) continue;
        const around = x & 1 ? 3 : 1;
        if (x < CHUNK_CELLS) lower |= around << (x >> 1);
        else upper |= around << ((x >> 1) - BLOCK_CELLS);
      }
      // The two halves share their middle sample.
      lower |= (upper & 1) << BLOCK_CELLS;
      upper |= lower >> BLOCK_CELLS;
      for (let corner = 0; corner < 4; corner++) {
        const row = 2 * (((y + (corner & 1)) >> 1) + CHUNK_SIDE * ((z + (corner >> 1)) >> 1));
        halfRows[row] |= lower;
        halfRows[row + 1] |= upper;
      }
    }
  }
}

function highestAir(): number {
  for (let y = CHUNK_CELLS; y > 0; y--) {
    for (let row = 2 * y; row < halfRows.length; row += 2 * CHUNK_SIDE)
      if (halfRows[row] | halfRows[row + 1]) return y;
  }
  return 0;
}

function hasRoof(): boolean {
  for (let z = 0; z < CHUNK_SIDE; z++) {
    const first = 2 * CHUNK_SIDE * z;
    for (let row = first; row < first + 2 * CHUNK_CELLS; row++)
      if (halfRows[row] & ~halfRows[row + 2]) return true;
  }
  return false;
}

function hasClearFace(): boolean {
  let clear = (1 << FACES) - 1;
  for (let z = 0, row = 0; z < CHUNK_SIDE; z++) {
    for (let y = 0; y < CHUNK_SIDE; y++, row += 2) {
      if ((halfRows[row] & halfRows[row + 1]) === WHOLE_ROW) continue;
      const ends = (halfRows[row] & 1) | ((halfRows[row + 1] >> BLOCK_CELLS) << 1);
      clear &=
        ends | (y > 0 ? 4 : 0) | (y < CHUNK_CELLS ? 8 : 0) | (z > 0 ? 16 : 0) | (z < CHUNK_CELLS ? 32 : 0);
    }
  }
  return clear !== 0;
}

function findRuns(block: number): void {
  const origin = (block & 1) + 2 * BLOCK_CELLS * (((block >> 1) & 1) + CHUNK_SIDE * (block >> 2));
  let row = block * BLOCK_ROWS;
  let run = firstRun[row];
  for (let z = 0; z < SIDE; z++) {
    for (let y = 0; y < SIDE; y++, row++) {
      const air = halfRows[origin + 2 * (y + CHUNK_SIDE * z)];
      let ends = air & ~(air >> 1);
      for (let starts = air & ~(air << 1); starts !== 0; starts &= starts - 1, ends &= ends - 1, run++) {
        runStart[run] = lowestBit(starts);
        runEnd[run] = lowestBit(ends);
        runParent[run] = run;
      }
      firstRun[row + 1] = run;
      if (air === 0) continue;
      if (y > 0) joinRows(row, row - 1);
      if (z > 0) joinRows(row, row - SIDE);
    }
  }
}

function joinRows(row: number, other: number): void {
  let a = firstRun[row];
  let b = firstRun[other];
  while (a < firstRun[row + 1] && b < firstRun[other + 1]) {
    if (runStart[a] <= runEnd[b] && runStart[b] <= runEnd[a]) joinRuns(a, b);
    if (runEnd[a] < runEnd[b]) a++;
    else b++;
  }
}

function joinRuns(a: number, b: number): void {
  const rootA = rootOf(a);
  const rootB = rootOf(b);
  runParent[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
}

/** Joins the blocks' runs to each other, so their bodies must have been numbered. */
function isAllJoined(): boolean {
  for (let row = 0; row < ROWS; row++) {
    const block = Math.floor(row / BLOCK_ROWS);
    const first = firstRun[row];
    if (first === firstRun[row + 1]) continue;
    if (block & 1 && runStart[first] === 0) joinRuns(first, firstRun[row - BLOCK_ROWS + 1] - 1);
    if (block & 2 && row % SIDE === 0) joinRows(row, row - 2 * BLOCK_ROWS + BLOCK_CELLS);
    if (block & 4 && row % BLOCK_ROWS < SIDE) joinRows(row, row - 4 * BLOCK_ROWS + BLOCK_CELLS * SIDE);
  }
  let root = -1;
  for (let row = 0; row < ROWS; row++) {
    const block = Math.floor(row / BLOCK_ROWS);
    const isOuterRow =
      row % SIDE === (block & 2 ? BLOCK_CELLS : 0) ||
      Math.floor(row / SIDE) % SIDE === (block & 4 ? BLOCK_CELLS : 0);
    for (let run = firstRun[row]; run < firstRun[row + 1]; run++) {
      // On a face, the least speck may be the tip of a cave in the next chunk.
      const isOuter = isOuterRow || (block & 1 ? runEnd[run] === BLOCK_CELLS : runStart[run] === 0);
      if (!isOuter && runEnd[run] - runStart[run] < SPECK_CELLS) continue;
      if (root >= 0 && rootOf(run) !== root) return false;
      root = rootOf(run);
    }
  }
  return true;
}

function rootOf(run: number): number {
  let at = run;
  while (runParent[at] !== at) {
    runParent[at] = runParent[runParent[at]];
    at = runParent[at];
  }
  return at;
}

/** Returns the number that comes after the block's last body. */
function numberBodies(block: number, first: number): number {
  let roots = 0;
  for (let run = firstRun[block * BLOCK_ROWS]; run < firstRun[(block + 1) * BLOCK_ROWS]; run++) {
    runBody[run] =
      runParent[run] === run ? first + Math.min(roots++, MAX_BODIES - 1) : runBody[runParent[run]];
  }
  return first + Math.min(roots, MAX_BODIES);
}

function measureBodies(bodies: number): Uint8Array {
  const extents = new Uint8Array(6 * EXTENTS_PER_BODY * bodies);
  for (let at = 0; at < extents.length; at += 6) extents[at] = extents[at + 1] = extents[at + 2] = SIDE;
  for (let row = 0; row < ROWS; ) {
    for (let z = 0; z < SIDE; z++) {
      for (let y = 0; y < SIDE; y++, row++) {
        for (let run = firstRun[row]; run < firstRun[row + 1]; run++) {
          const first = EXTENTS_PER_BODY * runBody[run];
          const from = runStart[run];
          const to = runEnd[run];
          include(extents, first + FACES, from, to, y, z);
          if (from === 0) include(extents, first, 0, 0, y, z);
          if (to === BLOCK_CELLS) include(extents, first + 1, to, to, y, z);
          if (y === 0 || y === BLOCK_CELLS) include(extents, first + (y ? 3 : 2), from, to, y, z);
          if (z === 0 || z === BLOCK_CELLS) include(extents, first + (z ? 5 : 4), from, to, y, z);
        }
      }
    }
  }
  return extents;
}

function include(extents: Uint8Array, which: number, fromX: number, toX: number, y: number, z: number): void {
  const at = 6 * which;
  if (fromX < extents[at]) extents[at] = fromX;
  if (y < extents[at + 1]) extents[at + 1] = y;
  if (z < extents[at + 2]) extents[at + 2] = z;
  if (toX > extents[at + 3]) extents[at + 3] = toX;
  if (y > extents[at + 4]) extents[at + 4] = y;
  if (z > extents[at + 5]) extents[at + 5] = z;
}

/** A counting sort, which keeps the order within each body. Returns where each body's triangles start. */
function sortTriangles(surface: Surface, firstBody: readonly number[]): number[] {
  const { positions, indices } = surface;
  const unsorted = indices.slice();
  const bodies = new Uint8Array(indices.length / 3);
  const firstCorner = new Array<number>(firstBody[BLOCKS] + 1).fill(0);
  const middle = 3 * BLOCK_CELLS * coarse.step;
  for (let triangle = 0; triangle < bodies.length; triangle++) {
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const block =
      Number(positions[a] + positions[b] + positions[c] > middle) |
      (Number(positions[a + 1] + positions[b + 1] + positions[c + 1] > middle) << 1) |
      (Number(positions[a + 2] + positions[b + 2] + positions[c + 2] > middle) << 2);
    const first = firstBody[block];
    const body = firstBody[block + 1] - first > 1 ? bodyBeside(positions, c, block) : first;
    bodies[triangle] = body;
    firstCorner[body + 1] += 3;
  }
  for (let body = 1; body < firstCorner.length; body++) firstCorner[body] += firstCorner[body - 1];

  const next = Uint32Array.from(firstCorner);
  for (let triangle = 0; triangle < bodies.length; triangle++) {
    const at = next[bodies[triangle]];
    next[bodies[triangle]] = at + 3;
    indices[at] = unsorted[3 * triangle];
    indices[at + 1] = unsorted[3 * triangle + 1];
    indices[at + 2] = unsorted[3 * triangle + 2];
  }
  return firstCorner;
}

/** A triangle's last vertex lies on a lattice edge, or on a seam's face. The air samples of either are of one body. */
function bodyBeside(positions: Float32Array, at: number, block: number): number {
  const x = positions[at] / coarse.step - BLOCK_CELLS * (block & 1);
  const y = positions[at + 1] / coarse.step - BLOCK_CELLS * ((block >> 1) & 1);
  const z = positions[at + 2] / coarse.step - BLOCK_CELLS * (block >> 2);
  const reach = 1 - ON_FACE;
  for (let atZ = Math.ceil(z - reach) | 0; atZ < z + reach; atZ++) {
    for (let atY = Math.ceil(y - reach) | 0; atY < y + reach; atY++) {
      const row = block * BLOCK_ROWS + atY + SIDE * atZ;
      for (let run = firstRun[row]; run < firstRun[row + 1]; run++) {
        if (runStart[run] < x + reach && runEnd[run] > x - reach) return runBody[run];
      }
    }
  }
  return runBody[firstRun[block * BLOCK_ROWS]];
}

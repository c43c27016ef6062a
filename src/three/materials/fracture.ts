// Stone as it breaks: flat faces that meet at sharp edges, at several sizes.
import { randomFrom, type Sheet, SPAN, sideOf } from './sheet.ts';

/** One size of block. */
export interface Joints {
  /** Blocks across the sheet, and down it. */
  readonly across: number;
  readonly down: number;
  /** The steepest slope of a face. */
  readonly tilt: number;
  /** How far a block may stand out or sink. */
  readonly step?: number;
  /** The slope from a block's edges up to its middle. */
  readonly ridge?: number;
  /** How far its edges wander. */
  readonly wander?: number;
}

export interface Fractured {
  readonly heights: Sheet;
  /** Each block's own shade, summed over the sizes. */
  readonly tones: Sheet;
}

const [X, Y, TILT_X, TILT_Y, STEP, TONE, PER_BLOCK] = [0, 1, 2, 3, 4, 5, 6];

/** Sums Voronoi patterns whose every cell is a tilted plane. `noise` bends their edges. */
export function fracture(seed: number, noise: Sheet, sizes: readonly Joints[]): Fractured {
  const stone = { heights: new Float32Array(noise.length), tones: new Float32Array(noise.length) };
  sizes.forEach((joints, index) => {
    addBlocks(stone, joints, noise, seed + index);
  });
  return stone;
}

function addBlocks({ heights, tones }: Fractured, joints: Joints, noise: Sheet, seed: number): void {
  const { across, down, tilt, step = 0, ridge = 0, wander = 0 } = joints;
  const [width, height] = [SPAN / across, SPAN / down];
  const rise = ridge * Math.min(width, height);
  const blocks = blocksOf(joints, seed);
  const side = sideOf(noise);
  const texel = SPAN / side;
  const last = noise.length - 1;
  const [shiftU, shiftV] = [0.19, 0.56].map((share) => Math.round(share * seed * side) * side);
  for (let y = 0, i = 0; y < SPAN; y += texel) {
    for (let x = 0; x < SPAN; x += texel, i++) {
      const u = wrapped(x + wander * noise[(i + shiftU) & last]) / width;
      const v = wrapped(y + wander * noise[(i + shiftV) & last]) / height;
      const first = (u | 0) + (across + 1) * (v | 0);
      let nearest = 9;
      let second = 9;
      let owner = 0;
      // Sites stay near their lattice points, so the four corners of this cell are enough.
      for (let corner = 0; corner < 4; corner++) {
        const block = PER_BLOCK * (first + (corner & 1) + (across + 1) * (corner >> 1));
        const du = u - blocks[block + X];
        const dv = v - blocks[block + Y];
        const squared = du * du + dv * dv;
        if (squared < nearest) {
          second = nearest;
          nearest = squared;
          owner = block;
        } else if (squared < second) second = squared;
      }
      const face =
        (u - blocks[owner + X]) * width * blocks[owner + TILT_X] +
        (v - blocks[owner + Y]) * height * blocks[owner + TILT_Y];
      heights[i] +=
        tilt * face + step * blocks[owner + STEP] + rise * (Math.sqrt(second) - Math.sqrt(nearest));
      tones[i] += blocks[owner + TONE];
    }
  }
}

/** The last column and row repeat the first, a whole sheet away. */
function blocksOf({ across, down }: Joints, seed: number): Float32Array {
  const blocks = new Float32Array(PER_BLOCK * (across + 1) * (down + 1));
  for (let row = 0, at = 0; row <= down; row++) {
    for (let column = 0; column <= across; column++, at += PER_BLOCK) {
      const random = randomFrom(seed * 65_537 + (column % across) + across * (row % down));
      for (let slot = 0; slot < PER_BLOCK; slot++) blocks[at + slot] = 2 * random() - 1;
      blocks[at + X] = column + 0.42 * blocks[at + X];
      blocks[at + Y] = row + 0.42 * blocks[at + Y];
    }
  }
  return blocks;
}

const wrapped = (along: number): number => along - SPAN * Math.floor(along / SPAN);

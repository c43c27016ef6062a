// Small 3D textures that tile, for shading only. One fetch costs far less than noise computed per pixel,
// above all on a software driver.
import { Data3DTexture, LinearFilter, MathUtils, RepeatWrapping } from 'three/webgpu';
import { stir } from '../math/hash.ts';

/** Texels along each side. A power of two. */
const SIDE = 64;
/** Features along each side of either volume. A power of two. */
export const FEATURES_PER_TILE = 8;

/** Alpha is a value and RGB a slope, each mapped from ±1 to a byte. */
export interface NoiseVolumes {
  /** Smooth blotches, and their gradient. */
  readonly mottle: Data3DTexture;
  /** Cells with a tilt each. The value falls from 1 to -1 in the cracks between them. */
  readonly blocks: Data3DTexture;
}

let texels: { mottle: Uint8ClampedArray; blocks: Uint8ClampedArray } | undefined;

/** The caller disposes the textures. */
export function createNoiseVolumes(): NoiseVolumes {
  texels ??= { mottle: bakeMottle(), blocks: bakeBlocks() };
  return { mottle: toTexture(texels.mottle), blocks: toTexture(texels.blocks) };
}

function toTexture({ buffer }: Uint8ClampedArray): Data3DTexture {
  const texture = new Data3DTexture(new Uint8Array(buffer), SIDE, SIDE, SIDE);
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.wrapS = texture.wrapT = texture.wrapR = RepeatWrapping;
  texture.needsUpdate = true;
  return texture;
}

const toByte = (signed: number): number => (signed + 1) * 127.5;

/** The index of a point in a cubic lattice that wraps around. */
const wrapped = (x: number, y: number, z: number, side: number): number =>
  (x & (side - 1)) + side * ((y & (side - 1)) + side * (z & (side - 1)));

function forEachTexel(visit: (x: number, y: number, z: number, index: number) => void): void {
  let index = 0;
  for (let z = 0; z < SIDE; z++) {
    for (let y = 0; y < SIDE; y++) for (let x = 0; x < SIDE; x++) visit(x, y, z, index++);
  }
}

/** Repeatable numbers from -1 to 1. */
function randomValues(count: number, seed: number): Float32Array {
  const values = new Float32Array(count);
  for (let i = 0; i < count; i++) values[i] = stir(seed, i) / 2 ** 31;
  return values;
}

/** White noise, blurred and scaled to a deviation of 1. Unlike lattice noise, it has no grain along the axes. */
function blurredNoise(radius: number, seed: number): Float32Array {
  let values = randomValues(SIDE ** 3, seed);
  // Three box blurs are close to a Gaussian. Each pass blurs along X and then rotates the axes.
  for (let pass = 0; pass < 9; pass++) {
    const blurred = new Float32Array(values.length);
    for (let row = 0; row < SIDE ** 2; row++) {
      const start = row * SIDE;
      let sum = 0;
      for (let x = -radius; x <= radius; x++) sum += values[start + (x & (SIDE - 1))];
      for (let x = 0; x < SIDE; x++) {
        blurred[row + x * SIDE ** 2] = sum;
        sum += values[start + ((x + radius + 1) & (SIDE - 1))] - values[start + ((x - radius) & (SIDE - 1))];
      }
    }
    values = blurred;
  }
  let sumOfSquares = 0;
  for (let i = 0; i < values.length; i++) sumOfSquares += values[i] * values[i];
  const deviation = Math.sqrt(sumOfSquares / values.length);
  for (let i = 0; i < values.length; i++) values[i] /= deviation;
  return values;
}

function bakeMottle(): Uint8ClampedArray {
  const broad = blurredNoise(3, 1);
  const fine = blurredNoise(1, 2);
  const values = broad.map((value, i) => 0.3 * value + 0.2 * fine[i]);
  const at = (x: number, y: number, z: number): number => values[wrapped(x, y, z, SIDE)];
  const bytes = new Uint8ClampedArray(SIDE ** 3 * 4);
  forEachTexel((x, y, z, i) => {
    bytes[i * 4] = toByte(1.5 * (at(x + 1, y, z) - at(x - 1, y, z)));
    bytes[i * 4 + 1] = toByte(1.5 * (at(x, y + 1, z) - at(x, y - 1, z)));
    bytes[i * 4 + 2] = toByte(1.5 * (at(x, y, z + 1) - at(x, y, z - 1)));
    bytes[i * 4 + 3] = toByte(at(x, y, z));
  });
  return bytes;
}

/** Worley's cellular noise: each texel belongs to the nearest of a jittered lattice of sites. */
function bakeBlocks(): Uint8ClampedArray {
  const jitters = randomValues(FEATURES_PER_TILE ** 3 * 3, 3);
  const tilts = randomValues(FEATURES_PER_TILE ** 3 * 3, 4);
  const cellsPerTexel = FEATURES_PER_TILE / SIDE;
  const bytes = new Uint8ClampedArray(SIDE ** 3 * 4);
  forEachTexel((texelX, texelY, texelZ, i) => {
    const x = texelX * cellsPerTexel;
    const y = texelY * cellsPerTexel;
    const z = texelZ * cellsPerTexel;
    let nearest = Infinity;
    let second = Infinity;
    let owner = 0;
    // Sites stay near their lattice points, so the eight corners of this cell are enough.
    for (let corner = 0; corner < 8; corner++) {
      const cx = Math.floor(x) + (corner & 1);
      const cy = Math.floor(y) + ((corner >> 1) & 1);
      const cz = Math.floor(z) + (corner >> 2);
      const site = wrapped(cx, cy, cz, FEATURES_PER_TILE) * 3;
      const dx = cx + 0.38 * jitters[site] - x;
      const dy = cy + 0.38 * jitters[site + 1] - y;
      const dz = cz + 0.38 * jitters[site + 2] - z;
      const distance = Math.sqrt(dx * dx + dy * dy + dz * dz);
      second = Math.min(second, Math.max(nearest, distance));
      if (distance < nearest) owner = site;
      nearest = Math.min(nearest, distance);
    }
    for (let axis = 0; axis < 3; axis++) bytes[i * 4 + axis] = toByte(tilts[owner + axis]);
    bytes[i * 4 + 3] = 255 * MathUtils.smoothstep(second - nearest, 0, 0.16);
  });
  return bytes;
}

// The two small textures that clouds are made of. Both tile.
import {
  Data3DTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RedFormat,
  RepeatWrapping,
  RGFormat,
} from 'three/webgpu';
import { stir, toUnit } from '../../math/hash.ts';

export const COVER_TEXELS = 256;
const BILLOW_TEXELS = 32;

export interface CloudNoise {
  /** Red ranks places by how soon they cloud over, evenly from 0 to 1. Green is wisps. */
  readonly cover: DataTexture;
  /** Rounded lumps: 0 in their middles, and 1 in the creases between them. */
  readonly billows: Data3DTexture;
}

let texels: { cover: Uint8Array; billows: Uint8Array } | undefined;

/** The caller disposes the textures. */
export function createCloudNoise(): CloudNoise {
  texels ??= { cover: bakeCover(), billows: bakeBillows() };
  const cover = new DataTexture(texels.cover, COVER_TEXELS, COVER_TEXELS, RGFormat);
  const billows = new Data3DTexture(texels.billows, BILLOW_TEXELS, BILLOW_TEXELS, BILLOW_TEXELS);
  billows.format = RedFormat;
  billows.wrapR = RepeatWrapping;
  for (const texture of [cover, billows]) {
    texture.minFilter = texture.magFilter = LinearFilter;
    texture.wrapS = texture.wrapT = RepeatWrapping;
    texture.needsUpdate = true;
  }
  cover.minFilter = LinearMipmapLinearFilter;
  cover.generateMipmaps = true;
  return { cover, billows };
}

/** Sums gradient noise, splatted corner by corner, given the weight of each count of cells along a side. */
function fractal(salt: number, octaves: Record<number, number>): Float32Array {
  const side = COVER_TEXELS;
  const values = new Float32Array(side ** 2);
  for (const [key, weight] of Object.entries(octaves)) {
    const cells = Number(key);
    const radius = side / cells;
    for (let corner = 0; corner < cells ** 2; corner++) {
      const x = (corner % cells) * radius;
      const y = Math.floor(corner / cells) * radius;
      const slopeX = weight * (toUnit(stir(salt + cells, 2 * corner)) - 0.5);
      const slopeY = weight * (toUnit(stir(salt + cells, 2 * corner + 1)) - 0.5);
      for (let j = Math.ceil(y - radius); j < y + radius; j++) {
        const dy = (j - y) / radius;
        const reach = radius * Math.sqrt(1 - dy * dy);
        for (let i = Math.ceil(x - reach); i < x + reach; i++) {
          const dx = (i - x) / radius;
          const fade = 1 - dx * dx - dy * dy;
          values[side * (j & (side - 1)) + (i & (side - 1))] += (slopeX * dx + slopeY * dy) * fade * fade;
        }
      }
    }
  }
  return values;
}

function bakeCover(): Uint8Array {
  const heaps = fractal(11, { 3: 0.5, 6: 0.8, 11: 1, 23: 0.55, 47: 0.3, 89: 0.14 });
  const wisps = fractal(23, { 3: 1, 8: 0.7, 19: 0.45, 47: 0.3, 101: 0.2 });
  const bytes = new Uint8Array(2 * heaps.length);
  [heaps, wisps].forEach((values, channel) => {
    let squares = 0;
    for (let i = 0; i < values.length; i++) squares += values[i] * values[i];
    // The logistic curve spreads values that are about normal evenly over a byte.
    const steepness = -1.7 / Math.sqrt(squares / values.length);
    for (let i = 0; i < values.length; i++)
      bytes[2 * i + channel] = 256 / (1 + Math.exp(steepness * values[i]));
  });
  return bytes;
}

/** Worley's noise: the squared distance to the nearest of some random sites, splatted site by site. */
function lumps(cells: number): Float32Array {
  const side = BILLOW_TEXELS;
  const nearest = new Float32Array(side ** 3).fill(1);
  const radius = side / cells;
  for (let site = 0; site < cells ** 3; site++) {
    const [x, y, z] = [site, site / cells, site / cells ** 2].map(
      (cell, axis) => ((Math.floor(cell) % cells) + toUnit(stir(cells, 3 * site + axis))) * radius,
    );
    for (let k = Math.ceil(z - radius); k < z + radius; k++) {
      for (let j = Math.ceil(y - radius); j < y + radius; j++) {
        const row = side * ((j & (side - 1)) + side * (k & (side - 1)));
        const across = (j - y) * (j - y) + (k - z) * (k - z);
        for (let i = Math.ceil(x - radius); i < x + radius; i++) {
          const at = row + (i & (side - 1));
          nearest[at] = Math.min(nearest[at], (across + (i - x) * (i - x)) / (radius * radius));
        }
      }
    }
  }
  return nearest;
}

function bakeBillows(): Uint8Array {
  const [broad, fine] = [lumps(4), lumps(9)];
  return new Uint8Array(broad.map((value, i) => 255 * (0.68 * value + 0.32 * fine[i])));
}

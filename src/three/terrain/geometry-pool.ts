import type { ChunkMesh } from '../../index.ts';
import { checkRange } from '../../math/options.ts';
import { type Layout, MeshPool } from './mesh-pool.ts';

const GROUND: Layout<ChunkMesh, 'normal' | 'daylight' | 'cover' | 'stone'> = {
  attributes: {
    // The fourth byte is padding. Left to pad it, three.js r188 repacks the whole array on every upload.
    normal: [Int8Array, 4],
    daylight: [Float32Array, 1],
    cover: [Uint8Array, 4],
    stone: [Uint8Array, 4],
  },
  write({ normals, daylight, materials }, out) {
    for (let v = 0; v < daylight.length; v++) {
      for (let axis = 0; axis < 3; axis++) out.normal[v * 4 + axis] = Math.round(normals[v * 3 + axis] * 127);
      out.daylight[v] = daylight[v] / 255;
      for (let slot = 0; slot < 4; slot++) {
        out.cover[v * 4 + slot] = materials[v * 8 + slot];
        out.stone[v * 4 + slot] = materials[v * 8 + 4 + slot];
      }
    }
  },
};

/**
 * One set of GPU buffers for many chunks of ground, drawn through any number of `ChunkBatch`es.
 *
 * Materials can read `position`, `normal`, `daylight` (0 to 1), and the material weights `cover`
 * (grass, soil, sand, snow) and `stone` (rock, limestone, basalt, crystal).
 */
export class GeometryPool extends MeshPool<ChunkMesh> {
  /** @param vertexCapacity The vertices to start with room for, 524,288 by default. The pool grows as needed. */
  constructor(vertexCapacity = 2 ** 19) {
    super(GROUND, checkRange('vertexCapacity', vertexCapacity, 0, 2 ** 26));
  }
}

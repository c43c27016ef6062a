import type { WaterSheet } from '../../index.ts';
import { type Layout, MeshPool } from './mesh-pool.ts';

const WATER: Layout<WaterSheet, 'normal' | 'depth' | 'daylight'> = {
  // A BatchedMesh reads normals, whether or not its material does.
  attributes: { normal: [Int8Array, 4], depth: [Float32Array, 1], daylight: [Float32Array, 1] },
  write({ depths, daylight }, out) {
    out.depth.set(depths);
    for (let v = 0; v < daylight.length; v++) {
      out.normal[v * 4 + 1] = 127;
      out.daylight[v] = daylight[v] / 255;
    }
  },
};

/** The buffers of many sheets of water. Materials can read `position`, `normal`, `depth` in metres, and `daylight`. */
export class WaterPool extends MeshPool<WaterSheet> {
  constructor(vertexCapacity: number) {
    super(WATER, vertexCapacity);
  }
}

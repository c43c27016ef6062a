import { type ChunkRequest, chunkBox } from '../../src/mesh/chunk.ts';
import { extractSurface } from '../../src/mesh/surface.ts';
import type { StreamedWorld } from '../../src/stream/chunk-stream.ts';
import { sourceOf } from './weld.ts';

export const PLANET_RADIUS = 150;
const RIPPLE = 1.5;

const source = sourceOf((x, y, z) => {
  const altitude = Math.sqrt(x * x + y * y + z * z) - PLANET_RADIUS;
  // The ripples are too fine for coarse levels, so no two levels agree on where the ground is.
  return Math.abs(altitude) > 20
    ? altitude
    : altitude + RIPPLE * Math.sin(0.9 * x + 0.5 * y) * Math.sin(0.7 * z);
});

export const dryContents = (ground: boolean) => ({ ground, water: false, landscape: ground });

/** A stand-in for a world: one rippled ball, small enough to be wholly in view. It logs what it meshes. */
export function createPlanet(): StreamedWorld & { readonly meshed: ChunkRequest[] } {
  return {
    recipe: {} as StreamedWorld['recipe'],
    seed: 'one',
    voxelSize: 0.5,
    meshed: [],
    strata: [],
    surveyChunk(request) {
      const { min, max } = chunkBox(request, this.voxelSize);
      const nearest = Math.hypot(...min.map((low, axis) => Math.max(0, low, -max[axis])));
      const farthest = Math.hypot(...min.map((low, axis) => Math.max(-low, max[axis])));
      return dryContents(nearest <= PLANET_RADIUS + RIPPLE && farthest >= PLANET_RADIUS - RIPPLE);
    },
    meshWater: () => null,
    meshChunk(request) {
      this.meshed.push(request);
      const surface = extractSurface(source, request, this.voxelSize);
      if (!surface) return null;
      const vertices = surface.positions.length / 3;
      return { ...surface, materials: new Uint8Array(8 * vertices), daylight: new Uint8Array(vertices) };
    },
  };
}

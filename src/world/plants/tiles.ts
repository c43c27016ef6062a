// Plants and turf in the form that workers hand to a renderer.
import type { Box } from '../../math/space.ts';
import { LAYERS, type PlantLayer } from './layers.ts';

/** Blocks along the side of a tile of plants. */
export const TILE_BLOCKS = 64;

export interface PlantTileKey {
  readonly layer: PlantLayer;
  readonly level: number;
  readonly x: number;
  readonly z: number;
  /**
   * Plants outside this box, whose height is ignored, are left where the height stack alone would have them. No
   * route or house is planned for those.
   */
  readonly exact?: Box;
}

/** Where each of a plant's numbers is. X and Z count from the tile's corner; a turn and a rank are 0 to 1. */
export const PLANT = { x: 0, y: 1, z: 2, height: 3, species: 4, turn: 5, rank: 6, stride: 7 } as const;

export interface PlantTile {
  /** Its square, from the lowest foot to the highest top. */
  readonly box: Box;
  /** Laid out as `PLANT`, in falling order of rank. Where only some are drawn, they should be the first. */
  readonly plants: Float32Array;
}

export function plantTileSize(layer: PlantLayer, level: number): number {
  return TILE_BLOCKS * LAYERS[layer].spacing * (1 << level);
}

/** Metres along the side of a tile of turf, and its samples. Those on its edge repeat its neighbour's. */
export const TURF = { size: 32, samples: 65 } as const;

export interface TurfTile {
  /** Its square, from the lowest to the highest ground that has grass. */
  readonly box: Box;
  /** For each sample, X fastest: the height of the ground. */
  readonly heights: Float32Array;
  /** How thickly grass stands there, 0 to 1, or `BARE`. */
  readonly growth: Float32Array;
}

/** The growth where there is no ground for a blade. Interpolated, it keeps blades back from a brink. */
export const BARE = -4;

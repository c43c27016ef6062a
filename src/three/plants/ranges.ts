// The distances, in metres, at which plants change their form. Shaders and the CPU both go by these.

import type { PlantLayer } from '../../world/plants/layers.ts';
import type { Quality } from '../post/quality.ts';

/** All of a layer's plants are drawn this far. Each level reaches twice as far as the last, thinning by rank. */
export const FULL_SIGHT: Readonly<Record<PlantLayer, number>> = { tree: 700, shrub: 300, herb: 26 };

export function sightOf(layer: PlantLayer, level: number, rank: number): number {
  return FULL_SIGHT[layer] * 2 ** (level + rank);
}

/** A plant shrinks to nothing over this last share of its sight. */
export const SHRINKING = 0.2;

/** For each quality: a factor on the ranges below and on the blades of grass, and the farthest that plants are drawn. */
export const BUDGETS: Readonly<Record<Quality, { readonly fineness: number; readonly farthest: number }>> = {
  low: { fineness: 0.35, farthest: 1400 },
  medium: { fineness: 0.65, farthest: 2800 },
  high: { fineness: 1, farthest: Infinity },
  ultra: { fineness: 1.4, farthest: Infinity },
};

/** A small picture could not show what a quality allows. */
export function finenessOf(quality: Quality, pictureHeight: number): number {
  return Math.max(BUDGETS[quality].fineness * Math.min(pictureHeight / 720, 1), 0.15);
}

/** A distance that grows with a plant's height. */
export interface Reach {
  readonly least: number;
  readonly perMetre: number;
}

/** A mesh has lost its detail here, having begun to at `LOSING_DETAIL` of it. */
export const DETAIL: Reach = { least: 10, perMetre: 1.1 };
export const LOSING_DETAIL = 0.6;

/** Here the mesh has gone. Its impostor fades in between the first two shares of this, and then it fades out. */
export const HANDOVER: Reach = { least: 50, perMetre: 2.6 };
export const FADES = [0.84, 0.92] as const;

export const metresOf = ({ least, perMetre }: Reach, height: number): number => least + perMetre * height;

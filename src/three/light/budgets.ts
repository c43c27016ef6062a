import type { Quality } from '../post/quality.ts';

/** What light may cost. Maps are smaller than this in a picture too small to show them. */
export interface LightBudget {
  /** The radius of each cascade, in metres. */
  readonly reaches: readonly number[];
  /** Along the side of a cascade's map, and of each square of the mountains' shade. */
  readonly mapTexels: number;
  readonly mountainTexels: number;
  /** The most samples along a ray through the clouds. */
  readonly cloudSteps: number;
}

export const LIGHT_BUDGETS: Record<Quality, LightBudget> = {
  low: { reaches: [18, 100], mapTexels: 1024, mountainTexels: 256, cloudSteps: 14 },
  medium: { reaches: [18, 140], mapTexels: 2048, mountainTexels: 512, cloudSteps: 22 },
  high: { reaches: [14, 60, 280], mapTexels: 2048, mountainTexels: 512, cloudSteps: 32 },
  ultra: { reaches: [10, 36, 140, 520], mapTexels: 2048, mountainTexels: 1024, cloudSteps: 48 },
};

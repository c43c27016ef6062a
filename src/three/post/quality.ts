import { KarstError, show } from '../../math/error.ts';
import { suggest } from '../../math/suggest.ts';

/** From the cheapest to the finest. */
export const QUALITIES = ['low', 'medium', 'high', 'ultra'] as const;
/** How much a frame may cost: in shadows, clouds, plants, lamps and finishing. */
export type Quality = (typeof QUALITIES)[number];

export const DEFAULT_QUALITY: Quality = 'high';

export function checkQuality(quality: Quality): Quality {
  if (QUALITIES.includes(quality)) return quality;
  throw new KarstError(`there is no quality ${show(quality)}; ${suggest(String(quality), QUALITIES)}`);
}

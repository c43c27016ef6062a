// Apart from the player, so that a worker can know it without loading three.js.
import { CHARACTER_DEFAULTS } from 'karst';

/** Metres over the feet. */
export const EYE_HEIGHT = CHARACTER_DEFAULTS.height - 0.15;

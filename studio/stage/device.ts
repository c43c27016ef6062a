// What a device is asked for, until the player says otherwise.
import type { Quality } from 'karst/three';

/** CSS pixels along the shorter side of the smallest tablet. */
const LEAST_TABLET = 600;

const isHandheld = matchMedia('(pointer: coarse)').matches;
const handheldQuality = Math.min(screen.width, screen.height) < LEAST_TABLET ? 'low' : 'medium';

export const USUAL_QUALITY: Quality = isHandheld ? handheldQuality : 'high';

/** The most pixels that are drawn along a CSS pixel. */
export const MOST_PIXEL_RATIO = isHandheld ? 1.5 : 2;

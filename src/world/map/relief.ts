// Paints heights as a shaded relief map.
import { clamp, lerp } from '../../math/space.ts';
import { type Color, colorAlong, type MapCanvas, mixColors } from './canvas.ts';
import { Hillshade } from './light.ts';

const LAND: readonly Color[] = [
  [112, 152, 92],
  [142, 167, 102],
  [178, 180, 120],
  [192, 174, 132],
  [180, 160, 138],
  [188, 180, 172],
];
const LAKE: readonly Color[] = [
  [140, 196, 212],
  [78, 148, 190],
  [42, 96, 152],
];
const CRAG: Color = [158, 146, 134];
const SAND: Color = [216, 204, 160];
const SNOW: Color = [220, 224, 236];
const VOID: Color = [26, 36, 60];

/** The tints spread over at least this many metres, so that a plain is not painted as mountains. */
const LEAST_RELIEF = 200;
/** Metres of water at which lakes are darkest. */
const DEEP = 16;

/** What lies on the ground. Heights are in metres. */
export interface Cover {
  readonly water?: number;
  readonly snowLine?: number;
  /** For each pixel, from 0 to 1: how far a photograph overrules the snow line, and the snow that it shows. */
  readonly photo?: { readonly share: Float32Array; readonly snow: Float32Array };
}

/** `heights` has one for each pixel, or −Infinity where there is no ground. */
export function paintRelief(canvas: MapCanvas, heights: Float32Array, cover: Cover): void {
  const { water = -Infinity, snowLine = Infinity, photo } = cover;
  const hillshade = new Hillshade(heights, canvas);
  const grounded = heights.filter(Number.isFinite);
  const lowest = Math.max(
    grounded.reduce((a, b) => Math.min(a, b), Infinity),
    water,
  );
  const highest = grounded.reduce((a, b) => Math.max(a, b), lowest + LEAST_RELIEF);

  canvas.fill((index) => {
    const height = heights[index];
    if (height === -Infinity) return VOID;
    if (height < water) return colorAlong(LAKE, (water - height) / DEEP);

    const slope = hillshade.slopeAt(index);
    let color = colorAlong(LAND, (height - lowest) / (highest - lowest));
    color = mixColors(color, SAND, 1.5 - (height - water) / 0.6);
    color = mixColors(color, CRAG, 0.85 * clamp((slope - 0.7) / 0.7, 0, 1));
    const overLine = Math.max((height - snowLine) / 50 + 1.5, 0);
    const snow = photo ? lerp(overLine, 2 * photo.snow[index], photo.share[index]) : overLine;
    color = mixColors(color, SNOW, snow - slope);
    return hillshade.lit(color, index, hillshade.shadowAt(index));
  });
}

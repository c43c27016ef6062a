// Two pictures of what is too large for any material's tile, and too small for the ground's vertices.
import { type Noises, noisesOf } from './built-in-sets.ts';
import { fracture } from './fracture.ts';
import {
  blurred,
  fractal,
  overhung,
  type Sheet,
  sideOf,
  standardise,
  sum,
  texelAt,
  tiltsOf,
} from './sheet.ts';

/** A byte holds this many deviations, or this steep a slope, to either side of zero. */
export const LAND_RANGE = { value: 3, slope: 1.5 };

type LandMaps = Record<'mottle' | 'crags', Uint8ClampedArray>;
const painted = new Map<number, LandMaps>();

export const hasLandMaps = (side: number): boolean => painted.has(side);

/** Paints both the first time that any view asks for them at this size. */
export function landMaps(side: number): LandMaps {
  const maps = painted.get(side) ?? {
    mottle: paintMottle(noisesOf(side)),
    crags: paintCrags(noisesOf(side)),
  };
  painted.set(side, maps);
  return maps;
}

/** Open land from above: its tilt along X and Y, how dry it is, and how pale. */
function paintMottle({ rolling, blotchy, gritty }: Noises): Uint8ClampedArray {
  const side = sideOf(rolling);
  const hummocks = fractal(5000, 32, 0.62, side);
  // Tussocks at one scale, and thickets at the other: dark, raised, and in clusters.
  const clumps = sum([blurred(gritty, 1), 1], [rolling, 0.2], [blotchy, 0.2]).map((value) =>
    Math.min(Math.max(2.5 * value - 1.9, 0), 1),
  );
  const dryness = standardise(sum([hummocks, 0.5], [fractal(6000, 64, 0.92, side), 1], [clumps, -0.8]));
  const paleness = standardise(sum([fractal(7000, 32, 1.12, side), 1], [clumps, -2.6]));
  return pack(sum([hummocks, 1.7], [clumps, 0.7]), dryness, paleness);
}

/** A mountain's face from the side: its tilt along X and Y, how far it stands out, and how pale it is. */
function paintCrags({ rolling, cloudy, blotchy }: Noises): Uint8ClampedArray {
  const { heights, tones } = fracture(50, sum([rolling, 1], [blotchy, 0.3]), [
    { across: 8, down: 3, tilt: 0.25, ridge: 0.42, wander: 7 },
    { across: 5, down: 19, tilt: 0.13, step: 1.3, wander: 5 },
    { across: 23, down: 11, tilt: 0.22, ridge: 0.26, wander: 4 },
    { across: 61, down: 41, tilt: 0.22, ridge: 0.15, wander: 3 },
  ]);
  const rough = sum([heights, 1], [blotchy, 0.6]);
  const prominence = standardise(sum([rough, 1], [blurred(rough, 28), -0.75], [blurred(rough, 4), -0.25]));
  const side = sideOf(blotchy);
  const streaks = blotchy.map((_, i) => blotchy[texelAt(3 * i, i / side, side)]);
  const shadows = overhung(rough, 0.45, 3);
  return pack(
    rough,
    prominence,
    standardise(sum([tones, 0.3], [cloudy, 0.55], [streaks, 0.35], [shadows, -0.7])),
  );
}

function pack(heights: Sheet, ...values: [Sheet, Sheet]): Uint8ClampedArray {
  const texels = new Uint8ClampedArray(4 * heights.length);
  [...tiltsOf(heights), ...values].forEach((sheet, channel) => {
    const scale = 127.5 / (channel < 2 ? LAND_RANGE.slope : LAND_RANGE.value);
    for (let i = 0; i < sheet.length; i++) texels[4 * i + channel] = 127.5 + scale * sheet[i];
  });
  return texels;
}

// Judges views of the land by the mountains in them.
import { advance, clamp, type Vec3 } from '../../math/space.ts';
import { type Heading, headingOf, turn } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';

/** Distances at which the view is judged, as multiples of the land's scale. The first few are foreground. */
const DISTANCES = [0.025, 0.07, 0.17, 0.33, 0.65, 1, 1.4, 1.9, 2.5];
const FOREGROUND = 4;
/** A skyline higher than this, as rise over run, leaves the frame. */
const HIGHEST_SKYLINE = 0.28;

const scales = new WeakMap<Ground, number>();

/** About the size of a mountain, in metres, going by the heights around its home. */
export function scaleOf(ground: Ground): number {
  if (!scales.has(ground)) {
    const [x, , z] = ground.home;
    const heights = ground.sampleGrid({ origin: [x - 4000, 0, z - 4000], step: 250, size: [32, 1, 32] });
    scales.set(ground, clamp(1.25 * (Math.max(...heights) - Math.min(...heights)), 150, 1500));
  }
  return scales.get(ground) as number;
}

/** How grand a view is: the height of the skyline across it, less that of any foreground that hides it. */
export function grandeur(ground: Ground, eye: Vec3, heading: Heading): number {
  const distances = DISTANCES.map((share) => share * scaleOf(ground));
  return [-0.07, 0, 0.07].reduce((score, aside) => {
    const bearing = turn(heading, headingOf(aside));
    const heights = ground.heightsAt(distances.map((metres) => advance(eye, bearing, metres)));
    const slopes = distances.map((metres, index) => (heights[index] - eye[1]) / metres);
    const [near, far] = [Math.max(...slopes.slice(0, FOREGROUND)), Math.max(...slopes.slice(FOREGROUND))];
    return score + 2 * Math.min(far, HIGHEST_SKYLINE) - Math.max(near, -0.1);
  }, 0);
}

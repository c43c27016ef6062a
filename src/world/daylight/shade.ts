// The daylight at one chunk's probes. A probe's light depends on the world and its own place alone, so neighbours agree.
import { type Box, grown } from '../../math/space.ts';
import { lowestBit } from '../../mesh/cell.ts';
import { Flood, GLOOM_PER_STEP, gloomInShaft } from './flood.ts';
import { Glimpses } from './glimpses.ts';
import { FULL, ProbeLight } from './probe-light.ts';
import { bitsFrom, boxOfProbes, columnAt, FIRST, LAST, SIDE } from './probes.ts';
import { type Surroundings, WALL } from './surroundings.ts';

export interface Shade {
  /** From 0 to 1, at a point in the chunk, given in steps from its lowest corner. */
  lightAt(x: number, y: number, z: number): number;
  /** Nothing decides it that lies more steps than this beside or below the chunk's probes. */
  readonly reach: number;
}

/** The steps over which light fades away from the open, and that a ray goes. Coarse levels keep them in metres. */
export const rangeAt = (level: number): number => Math.max(24 >> level, 4);
const rayLengthAt = (level: number): number => 4 * rangeAt(level);

/** Light is still full after this share of its range. */
const UNDIMMED = 1 / 12;

const noLight = (): number => 0;
export const darkShade = (reach: number): Shade => ({ lightAt: noLight, reach });
export const isDark = ({ lightAt }: Shade): boolean => lightAt === noLight;

/** @param lowestGlimpse The height, in steps, under which no rays are cast. */
export function shadeOf(around: Surroundings, level: number, lowestGlimpse: number): Shade {
  const limit = GLOOM_PER_STEP * rangeAt(level);
  const light = new ProbeLight(around.ownAir);
  const roofed = dimShafts(light, around, limit);
  let reach = WALL.steps;
  if (boxOfProbes(roofed)) {
    const glimpsing = bitsFrom(lowestGlimpse, FIRST);
    const casting = roofed.map((probes) => probes & glimpsing);
    const glimpses = new Glimpses(around, casting, rayLengthAt(level));
    const dim = roofed.map((probes, column) => probes & ~glimpses.fullyLit(column));
    reach += Math.max(glimpses.farthest, dimUnderRoofs(light, dim, glimpses, around, limit));
  }
  return light.isDark ? darkShade(reach) : { lightAt: (x, y, z) => light.at(x, y, z), reach };
}

function lightIn(gloom: number, limit: number): number {
  const left = Math.min((1 - gloom / limit) / (1 - UNDIMMED), 1);
  return Math.floor(FULL * left * left + 0.5);
}

/** Dims the probes that have the sky above them and are walled in. Returns those that have a roof. */
function dimShafts(light: ProbeLight, around: Surroundings, limit: number): Int32Array {
  const air = around.ownAir;
  const roofed = new Int32Array(SIDE * SIDE);
  for (let z = FIRST; z <= LAST; z++) {
    for (let x = FIRST; x <= LAST; x++) {
      const column = columnAt(x, z);
      if (air[column] === 0) continue;
      const roof = around.roofAt(x, z);
      roofed[column] = air[column] & ~bitsFrom(roof, FIRST);
      const rim = roof <= LAST ? around.rimAt(x, z) : roof;
      for (let y = Math.max(roof, FIRST); y < rim && y <= LAST; y++)
        light.dim(column, y, lightIn(gloomInShaft(rim - y, limit), limit));
    }
  }
  return roofed;
}

/** Gives some roofed probes the more of what rays and the flood bring them. Returns the steps that the flood spread. */
function dimUnderRoofs(
  light: ProbeLight,
  probes: Int32Array,
  glimpses: Glimpses,
  around: Surroundings,
  limit: number,
): number {
  const box = boxOfProbes(probes);
  if (!box) return 0;

  // No shorter way to the probes can stray more steps from their box than the longest that is found in it.
  const near = new Flood(around, grown(box, 1), limit);
  let longest = 0;
  forEachProbe(probes, box, (x, y, z) => {
    longest = Math.max(longest, near.gloomAt(x, y, z));
  });
  const steps = Math.floor(longest / GLOOM_PER_STEP);
  const flood = steps > 1 ? new Flood(around, grown(box, steps), limit) : near;

  forEachProbe(probes, box, (x, y, z) => {
    const column = columnAt(x, z);
    const glimpsed = Math.floor(FULL * glimpses.lightOf(column, y) + 0.5);
    light.dim(column, y, Math.max(glimpsed, lightIn(flood.gloomAt(x, y, z), limit)));
  });
  return steps;
}

function forEachProbe(
  probes: Int32Array,
  { min, max }: Box,
  visit: (x: number, y: number, z: number) => void,
): void {
  for (let z = min[2]; z <= max[2]; z++) {
    for (let x = min[0]; x <= max[0]; x++) {
      for (let rest = probes[columnAt(x, z)]; rest !== 0; rest &= rest - 1)
        visit(x, lowestBit(rest) + FIRST, z);
    }
  }
}

// The daylight at one chunk's probes. A probe's light depends on the world and its own place alone, so neighbours agree.
import { boxOfPoints, perAxis } from '../../math/space.ts';
import { lowestBit } from '../../mesh/cell.ts';
import { Flood, GLOOM_PER_STEP, gloomInShaft } from './flood.ts';
import { bitsFrom, Glimpses } from './glimpses.ts';
import { columnAt, FIRST, LAST, SIDE } from './probes.ts';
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

const FULL = 255;
const probeAt = (column: number, y: number): number => SIDE * column + y - FIRST;

const noLight = (): number => 0;
export const darkShade = (reach: number): Shade => ({ lightAt: noLight, reach });
export const isDark = ({ lightAt }: Shade): boolean => lightAt === noLight;

/** @param lowestGlimpse The height, in steps, under which no rays are cast. */
export function shadeOf(around: Surroundings, level: number, lowestGlimpse: number): Shade {
  const limit = GLOOM_PER_STEP * rangeAt(level);
  const lightOf = (gloom: number): number => {
    const left = Math.min((1 - gloom / limit) / (1 - UNDIMMED), 1);
    return Math.floor(FULL * left * left + 0.5);
  };

  const air = new Int32Array(SIDE * SIDE);
  const light = new Uint8Array(SIDE * SIDE * SIDE);
  const glimpses = new Glimpses(around, rayLengthAt(level));
  /** The roofed probes that are not yet in full light, as x, y, z, x, y, z… */
  const dim: number[] = [];
  for (let z = FIRST; z <= LAST; z++) {
    for (let x = FIRST; x <= LAST; x++) {
      const column = columnAt(x, z);
      air[column] = around.airFrom(x, FIRST, z);
      if (air[column] === 0) continue;
      const roof = around.roofAt(x, z);
      const rim = roof <= LAST ? around.rimAt(x, z) : roof;
      for (let y = Math.max(roof, FIRST); y <= LAST; y++) {
        light[probeAt(column, y)] = y >= rim ? FULL : lightOf(gloomInShaft(rim - y, limit));
      }

      const roofed = air[column] & ~bitsFrom(roof, FIRST);
      if (roofed !== 0) glimpses.cast(x, z, roofed & bitsFrom(lowestGlimpse, FIRST));
      for (let rest = roofed; rest !== 0; rest &= rest - 1) {
        const y = lowestBit(rest) + FIRST;
        light[probeAt(column, y)] = FULL * glimpses.lightOf(y) + 0.5;
        if (light[probeAt(column, y)] < FULL) dim.push(x, y, z);
      }
    }
  }

  let reach = glimpses.farthest;
  if (dim.length > 0) {
    const { flood, steps } = floodTo(dim, around, limit);
    reach = Math.max(reach, steps);
    for (let i = 0; i < dim.length; i += 3) {
      const probe = probeAt(columnAt(dim[i], dim[i + 2]), dim[i + 1]);
      light[probe] = Math.max(light[probe], lightOf(flood.gloomAt(dim[i], dim[i + 1], dim[i + 2])));
    }
  }
  reach += WALL.steps;
  if (light.every((value) => value === 0)) return darkShade(reach);
  return { lightAt: (x, y, z) => blend(air, light, x, y, z, 1) ?? blend(air, light, x, y, z, 2) ?? 0, reach };
}

/** Floods the box of some probes first. No shorter way to them can stray more steps than the longest found there. */
function floodTo(
  probes: readonly number[],
  around: Surroundings,
  limit: number,
): { flood: Flood; steps: number } {
  const { min, max } = boxOfPoints(probes, 0, probes.length / 3);
  const floodWithin = (steps: number): Flood =>
    new Flood(
      around,
      { min: perAxis((axis) => (min[axis] - steps) | 0), max: perAxis((axis) => (max[axis] + steps) | 0) },
      limit,
    );
  const near = floodWithin(1);
  let longest = 0;
  for (let i = 0; i < probes.length; i += 3) {
    longest = Math.max(longest, near.gloomAt(probes[i], probes[i + 1], probes[i + 2]));
  }
  const steps = Math.floor(longest / GLOOM_PER_STEP);
  return { flood: steps > 1 ? floodWithin(steps) : near, steps };
}

/** A probe's weight never quite falls to zero, so that it still counts where it is the only one in air. */
const LEAST_WEIGHT = 1e-6;

/** The mean light of the probes in air within `radius` steps, weighted by nearness. Rock lets none through. */
function blend(
  air: Int32Array,
  light: Uint8Array,
  x: number,
  y: number,
  z: number,
  radius: number,
): number | undefined {
  const [left, bottom, near] = [
    Math.floor(x) + 1 - radius,
    Math.floor(y) + 1 - radius,
    Math.floor(z) + 1 - radius,
  ];
  let [sum, total] = [0, 0];
  for (let k = near; k < near + 2 * radius; k++) {
    for (let i = left; i < left + 2 * radius; i++) {
      const column = columnAt(i, k);
      const level = (radius - Math.abs(i - x)) * (radius - Math.abs(k - z));
      for (let j = bottom; j < bottom + 2 * radius; j++) {
        if (((air[column] >> (j - FIRST)) & 1) === 0) continue;
        const weight = level * (radius - Math.abs(j - y)) + LEAST_WEIGHT;
        sum += weight * light[probeAt(column, j)];
        total += weight;
      }
    }
  }
  return total > 0 ? Math.min(sum / total / FULL, 1) : undefined;
}

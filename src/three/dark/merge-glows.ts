import type { Glow } from './lamp-light.ts';

/** A glow takes in the weaker ones within this many of its radii. */
const GATHERS = 2.5;
/** Its light ends where it would be this faint, in lux, but within some metres. */
const FAINTEST = 0.012;
const FARTHEST = 32;

const strengthOf = ({ power }: Glow): number => Math.max(power.r, power.g, power.b);

/** Few lights in place of many that crowd together, with their distances set. The result does not depend on their order. */
export function mergeGlows(glows: readonly Glow[]): Glow[] {
  const merged: Glow[] = [];
  const strongestFirst = glows.toSorted(
    (a, b) => strengthOf(b) - strengthOf(a) || a.position.x - b.position.x || a.position.z - b.position.z,
  );
  for (const glow of strongestFirst) {
    const host = merged.find(
      ({ position, radius }) => position.distanceToSquared(glow.position) < (GATHERS * radius) ** 2,
    );
    if (host) {
      host.power.add(glow.power);
      host.position.lerp(glow.position, strengthOf(glow) / strengthOf(host));
    } else merged.push({ ...glow, position: glow.position.clone(), power: glow.power.clone() });
  }
  for (const glow of merged) glow.distance = Math.min(Math.sqrt(strengthOf(glow) / FAINTEST), FARTHEST);
  return merged;
}

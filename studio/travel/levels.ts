// A map shows the world from the sky, or cut level at a height.
import type { Stratum, Vec3, World } from 'karst';
import { EYE_HEIGHT } from '../play/eye-height.ts';

/** The height of a map's cut, in metres, or undefined for the view from the sky. */
export type Cut = number | undefined;

/** A height above all ground, in a world that has a sky. */
export const SKY = 10_000;
/** Metres under the height stack from which a place counts as underground. A cellar or a pit does not. */
const UNDERGROUND = 6;

export const hasSky = (world: World): boolean => world.ground !== undefined || world.density(0, SKY, 0) >= 0;

/** The cut that shows the surroundings of an eye. */
export function cutAt(world: World, [x, y, z]: Vec3): Cut {
  const { ground, strata } = world;
  if (ground) return y < ground.heightAt(x, z) - UNDERGROUND ? y : undefined;
  return hasSky(world) && !strata.some(({ top }) => y < top) ? undefined : y;
}

export const cutThrough = ({ footing }: Stratum): number => footing + EYE_HEIGHT;

/** Between the surface and the strata, it is the first of them. */
export function stratumAt({ strata }: World, y: number): Stratum | undefined {
  return strata.find(({ bottom }) => y >= bottom) ?? strata.at(-1);
}

import { type Box, perAxis, type Vec3 } from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';
import { minus } from '../../math/vectors.ts';
import type { PlanName } from './blueprints.ts';
import { faced } from './frame.ts';

/** A plan, placed in a world. */
export interface House {
  /** The same for one recipe and seed, however the house was found. */
  readonly id: string;
  /** Its kind. `housePlan` gives the meshes, rooms and solids. */
  readonly plan: PlanName;
  /** The plan's origin: the middle of its level plot. */
  readonly position: Vec3;
  /** Where its front looks, which is the plan's +Z. */
  readonly facing: Heading;
  /** From 0 to 1. It picks the colours. */
  readonly style: number;
  /** Holds all of it, from its footings to its chimney. */
  readonly bounds: Box;
}

/** Where a house stands. A `House` is one. */
export type HousePlacement = Pick<House, 'position' | 'facing'>;

/** Where a point of a house's plan is in the world. */
export function pointOfHouse({ position, facing }: HousePlacement, point: Vec3): Vec3 {
  const offset = faced(point, facing);
  return perAxis((axis) => position[axis] + offset[axis]);
}

/** Where a point of the world is in a house's plan. */
export function pointInPlan({ position, facing }: HousePlacement, point: Vec3): Vec3 {
  return faced(minus(point, position), [-facing[0], facing[1]]);
}

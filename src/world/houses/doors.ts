import { checkPoint } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkRange, checkSwitch } from '../../math/options.ts';
import { type Box, gapTo, type Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import type { PlanName } from './blueprints.ts';
import { doorNameOf, LEAF } from './craft/leaves.ts';
import { across } from './frame.ts';
import type { Hamlets } from './hamlets.ts';
import { type House, pointInPlan } from './house.ts';
import { STAIR_RUN, STAIRS } from './layout.ts';
import { perPlan } from './per-plan.ts';
import { findHouses } from './query.ts';

/** A door of a house. */
export interface HouseDoor {
  /** The house that it is in. */
  readonly house: House;
  /** `'front'`, `'cellar'`, or the id of the room that it swings into. */
  readonly name: string;
}

/** A door of a plan, and the space that its leaf fills when it is shut. */
interface Doorway {
  readonly name: string;
  readonly leaf: Box;
}

export const doorwaysOf: (name: PlanName) => readonly Doorway[] = perPlan(
  ({ apertures, flights, cellar }) => [
    ...apertures
      .filter(({ kind }) => kind === 'door')
      .map((door) => ({
        name: doorNameOf(door),
        leaf: door.frame.box(across(door.width), [0, door.height], [-LEAF.inset, 0]),
      })),
    ...flights
      .filter(({ lower }) => lower === cellar)
      .map(({ frame }) => ({
        name: cellar.id,
        leaf: frame.box(across(STAIRS.width), [0, LEAF.hatch], [0, STAIR_RUN]),
      })),
  ],
);

/** More than the distance from a house's middle to any of its doors, in metres. */
const HOUSE_RADIUS = 12;

/** Which doors of a world's houses are open. At first all are, but for about half of the front doors. */
export class Doors {
  readonly #hamlets: Hamlets | undefined;
  /** By house and then by door: only those that have been set. */
  readonly #states = new Map<string, Map<string, boolean>>();

  /** @internal */
  constructor(hamlets: Hamlets | undefined) {
    this.#hamlets = hamlets;
  }

  /** Whether a door is open. A name that the house has no door of throws. */
  isOpen(house: House, name: string): boolean {
    checkDoor(house, name);
    return this.#states.get(house.id)?.get(name) ?? (name !== 'front' || (house.style * 1024) % 1 < 0.5);
  }

  /** It stops rays and characters, or lets them by, at once. A view swings its leaf over the next frames. */
  setOpen(house: House, name: string, isOpen: boolean): void {
    checkDoor(house, name);
    checkSwitch('isOpen', isOpen);
    this.#states.set(house.id, (this.#states.get(house.id) ?? new Map()).set(name, isOpen));
  }

  /**
   * The door whose shut leaf is nearest to a point, if one is within `reach` metres: up to 100, and 2 by
   * default.
   */
  nearest(point: Vec3, reach = 2): HouseDoor | undefined {
    checkPoint(point, 'the point');
    let least = checkRange('reach', reach, 0, 100);
    let found: HouseDoor | undefined;
    for (const house of findHouses(this.#hamlets, { near: point, radius: reach + HOUSE_RADIUS })) {
      for (const { name, leaf } of doorwaysOf(house.plan)) {
        const gap = gapTo(leaf, pointInPlan(house, point));
        if (gap > least) continue;
        least = gap;
        found = { house, name };
      }
    }
    return found;
  }
}

function checkDoor(house: House, name: string): void {
  if (typeof house?.id !== 'string')
    throw new KarstError(`the house is ${show(house)}; it must be one from world.houses`);
  const doors = doorwaysOf(house.plan);
  for (const door of doors) if (door.name === name) return;
  const names = doors.map((door) => door.name);
  throw new KarstError(`${house.id} has no door ${show(name)}; ${suggest(String(name), names)}`);
}

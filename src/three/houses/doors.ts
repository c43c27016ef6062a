import { checkPoint } from '../../math/check.ts';
import { KarstError, show } from '../../math/error.ts';
import { checkRange, checkSwitch } from '../../math/options.ts';
import { gapTo, type Vec3 } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import { boxOver } from '../../world/houses/frame.ts';
import { type House, pointInPlan } from '../../world/houses/house.ts';
import { housePlan } from '../../world/houses/plan.ts';
import type { World } from '../../world/world.ts';

/** A door of a house: `front`, `cellar`, or the id of the room that it swings into. */
export interface HouseDoor {
  readonly house: House;
  readonly name: string;
}

/** More than the distance from a house's middle to any of its doors, in metres. */
const HOUSE_RADIUS = 12;

/** Which doors of a world's houses are open. At first all are, but for about half of the front doors. */
export class Doors {
  readonly #world: World;
  /** By house and then by door: only those that have been set. */
  readonly #states = new Map<string, Map<string, boolean>>();

  constructor(world: World) {
    this.#world = world;
  }

  isOpen(house: House, name: string): boolean {
    checkDoor(house, name);
    return this.#states.get(house.id)?.get(name) ?? (name !== 'front' || (house.style * 1024) % 1 < 0.5);
  }

  /** Its leaf swings there over the next frames. The state lasts as long as the view, however far it goes. */
  setOpen(house: House, name: string, isOpen: boolean): void {
    checkDoor(house, name);
    checkSwitch('isOpen', isOpen);
    this.#states.set(house.id, (this.#states.get(house.id) ?? new Map()).set(name, isOpen));
  }

  /** The door whose opening is nearest to a point, if one is within `reach` metres. */
  nearest(point: Vec3, reach = 2): HouseDoor | undefined {
    checkPoint(point, 'the point');
    let least = checkRange('reach', reach, 0, 100);
    let found: HouseDoor | undefined;
    for (const house of this.#world.houses({ near: point, radius: reach + HOUSE_RADIUS })) {
      for (const { door, polygon } of housePlan(house.plan).level.portals) {
        const gap = gapTo(boxOver(polygon), pointInPlan(house, point));
        if (door === undefined || gap > least) continue;
        least = gap;
        found = { house, name: door };
      }
    }
    return found;
  }
}

function checkDoor(house: House, name: string): void {
  if (typeof house?.id !== 'string')
    throw new KarstError(`the house is ${show(house)}; it must be one from world.houses`);
  const { doors } = housePlan(house.plan);
  for (const door of doors) if (door.name === name) return;
  const names = doors.map((door) => door.name);
  throw new KarstError(`${house.id} has no door ${show(name)}; ${suggest(String(name), names)}`);
}

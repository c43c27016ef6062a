// Sorts a frame's items into the outdoors and the buildings in sight, and drops those that cannot be seen.
import { type Box, boxesTouch, boxHolds, gapTo } from '../../math/space.ts';
import { Corners } from '../corners.ts';
import type { Sight } from '../sight.ts';
import type { Building } from './building.ts';
import type { Item } from './item.ts';
import { Pile } from './pile.ts';
import { IN_SHOWN_CELL, type Visit, WHOLLY_INDOORS } from './visit.ts';

/** What the walk has found in sight. */
export interface Surroundings {
  /** Far to near. */
  readonly visits: Pile<Visit>;
  /** The building that the eye is in. */
  readonly home: Visit | undefined;
  readonly seesOutdoors: boolean;
  visitOf(building: Building): Visit | undefined;
}

/** The gap of a translucent item that no barrier or flush may draw. */
export const AFTER_ROOMS = -1;

const ORIGIN: Box = { min: [0, 0, 0], max: [0, 0, 0] };

/** Each pile holds the indices of items, in the order in which they were offered. Those of a building go to its visit. */
export class Placement {
  /** Opaque, and outdoors. */
  readonly outdoors = new Pile<number>();
  /** Opaque, and drawn with the rooms too: what has no bounds, and land that carries uploads past a closed room. */
  readonly everywhere = new Pile<number>();
  readonly overlays = new Pile<number>();
  readonly weather = new Pile<number>();
  /** Translucent. */
  readonly queue = new Pile<number>();
  /** For each item in `queue`: metres from the eye to its nearest part, or `AFTER_ROOMS`. */
  gaps = new Float64Array(64);
  hasWater = false;

  readonly #piles = [this.outdoors, this.everywhere, this.overlays, this.weather, this.queue];
  readonly #bounds = new Corners();
  readonly #origin = new Corners();
  readonly #around: Surroundings;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  place({ items, count }: Pile<Item>, sight: Sight): void {
    for (const pile of this.#piles) pile.clear();
    if (count > this.gaps.length) this.gaps = new Float64Array(2 * count);
    this.hasWater = false;
    for (let index = 0; index < count; index++) {
      const item = items[index];
      this.gaps[index] = AFTER_ROOMS;
      if (item.building) this.#placePart(index, item, item.building);
      else if (item.role === 'overlay') (item.isTranslucent ? this.queue : this.overlays).add(index);
      else if (item.role === 'weather') this.#placeWeather(index, sight);
      else if (item.role === 'sky' || item.role === 'land') this.#placeLand(index, item);
      else if (item.bounds) this.#placeBounded(index, item, item.bounds, sight);
      else this.#placeUnbounded(index, item);
    }
  }

  #placeWeather(index: number, sight: Sight): void {
    if (sight.seesLandscape) this.weather.add(index);
  }

  #placeLand(index: number, { role, isTranslucent }: Item): void {
    if (!this.#around.seesOutdoors) {
      if (role === 'land') this.everywhere.add(index);
      return;
    }
    (isTranslucent ? this.queue : this.outdoors).add(index);
    this.gaps[index] = Infinity;
    this.hasWater ||= isTranslucent;
  }

  #placePart(index: number, item: Item, building: Building): void {
    const { home, seesOutdoors } = this.#around;
    const visit = this.#around.visitOf(building);
    // A lift or a hut in the eye's own building is not seen through that building's windows.
    if (home && visit !== home && boxHolds(home.building.bounds, building.bounds)) {
      this.#placeUnbounded(index, item);
      return;
    }
    if (!visit) return;
    const corners = item.bounds && this.#bounds.ofBox(item.bounds).move(item.toWorld);
    let isOutside = false;
    let isInside = false;
    for (const cell of item.cells) {
      if (cell === null) isOutside = seesOutdoors;
      else isInside ||= visit.shows(cell, corners);
    }
    if (item.isTranslucent) {
      if (isInside || isOutside) this.queue.add(index);
      return;
    }
    if (isOutside) visit.shell.add(index);
    if (isInside) visit.contents.add(index);
  }

  #placeUnbounded(index: number, { isTranslucent }: Item): void {
    if (isTranslucent) this.queue.add(index);
    else {
      this.outdoors.add(index);
      this.everywhere.add(index);
    }
  }

  #placeBounded(index: number, item: Item, bounds: Box, sight: Sight): void {
    const { visits, home } = this.#around;
    const { role, toWorld, isTranslucent } = item;
    const { around } = this.#bounds.ofBox(bounds).move(toWorld);
    const isPoint = role === 'emitter';
    const place = isPoint ? this.#origin.ofBox(ORIGIN).move(toWorld) : this.#bounds;
    let isOutdoors = sight.mayShow(around);
    let isIndoors = false;
    let mustWait = item.readsFrame;
    // Even if it is out of the outdoors' sight, since a room may lie in rock.
    for (let i = 0; i < visits.count; i++) {
      const visit = visits.items[i];
      if (!boxesTouch(visit.building.bounds, place.around)) continue;
      const where = visit.locate(place, isPoint);
      if (where & WHOLLY_INDOORS) isOutdoors = false;
      if (!(where & IN_SHOWN_CELL)) continue;
      if (!isTranslucent) visit.contents.add(index);
      isIndoors = true;
      mustWait ||= visit === home;
    }
    if (!mustWait) this.gaps[index] = gapTo(around, sight.eye);
    if (isTranslucent && (isOutdoors || isIndoors)) this.queue.add(index);
    if (!isTranslucent && isOutdoors) this.outdoors.add(index);
  }
}

// The frame walk: one traversal that decides what is drawn, and in what order. It needs no GPU.
import { boxContains } from '../../math/space.ts';
import type { CellId } from '../portals/cell-graph.ts';
import { Outlook } from '../portals/outlook.ts';
import type { Lens, Sight } from '../sight.ts';
import type { Building } from './building.ts';
import { FrameRecord } from './frame-record.ts';
import type { Item } from './item.ts';
import { Pile } from './pile.ts';
import { AFTER_ROOMS, Placement, type Surroundings } from './placement.ts';
import type { Transcript } from './transcript.ts';
import { Visit } from './visit.ts';

/**
 * Call `look`, have the land cull itself by the sight that it gives, and then call `collect`. Once warm, neither
 * allocates.
 */
export class FrameWalk implements Surroundings {
  /** If false, every room and the whole outdoors are drawn, with the same punches and seals. */
  culls = true;
  readonly visits = new Pile<Visit>();
  home: Visit | undefined;
  /** Is told of each turn. It changes nothing. */
  transcript: Transcript | undefined;

  /** By the graph, which a building keeps when it is moved. */
  readonly #known = new WeakMap<Building['graph'], Visit>();
  readonly #outlook = new Outlook();
  readonly #placement = new Placement(this);
  readonly #record = new FrameRecord();
  #frame = 0;
  #isClosedIn = false;
  #hasPunched = false;
  #items = new Pile<Item>();
  /** How many of the queue's translucent items have been drawn. */
  #drained = 0;

  get seesOutdoors(): boolean {
    return this.#outlook.seesLandscape;
  }

  visitOf(building: Building): Visit | undefined {
    const visit = this.#known.get(building.graph);
    return visit?.frame === this.#frame ? visit : undefined;
  }

  /** Finds the eye's cell, and returns what can be seen of the outdoors from it. */
  look(lens: Lens, buildings: readonly Building[]): Sight {
    const outlook = this.#outlook.close(lens);
    this.home = undefined;
    let root: CellId | null = null;
    for (let i = 0; i < buildings.length && !this.home; i++) {
      if (!boxContains(buildings[i].bounds, lens.eye[0], lens.eye[1], lens.eye[2])) continue;
      const visit = this.#visitFor(buildings[i]);
      root = visit.aim(lens);
      if (root !== null) this.home = visit;
    }
    this.home?.lookOut(outlook);
    this.#isClosedIn = outlook.windowCount === 0;
    this.transcript?.begin(lens, this.home, root, outlook.windowCount);
    return this.home && this.culls ? outlook : outlook.close(lens).openScreen();
  }

  /**
   * Records the frame. The record is refilled by the next call.
   *
   * @param sight That from `look`, or a narrower one.
   * @param items Opaque ones first, and then translucent ones, each in the order in which they are best drawn.
   */
  collect(sight: Sight, buildings: readonly Building[], items: Pile<Item>): FrameRecord {
    const { home } = this;
    const record = this.#record;
    const placed = this.#placement;
    this.#items = items;
    this.#drained = 0;
    record.begin(items.count);
    this.#visitAll(sight, buildings);
    placed.place(items, sight);

    if (this.seesOutdoors) this.#landscape();
    if (home) {
      if (this.seesOutdoors) this.#clearAndSeal(home);
      this.#rooms(home);
      this.#drawAll(placed.everywhere, 'object');
      this.#drawAll(placed.overlays, 'object');
    }
    this.#drain(-Infinity);
    this.transcript?.end();
    return record;
  }

  #visitFor(building: Building): Visit {
    const visit = this.#known.get(building.graph) ?? new Visit(building);
    this.#known.set(building.graph, visit);
    visit.building = building;
    return visit;
  }

  /** Lists the buildings in sight, far to near, and floods into each. */
  #visitAll(sight: Sight, buildings: readonly Building[]): void {
    const { visits } = this;
    this.#frame++;
    visits.clear();
    for (let i = 0; i < buildings.length; i++) {
      const building = buildings[i];
      const isHome = building === this.home?.building;
      if (!isHome && !sight.mayShow(building.bounds)) continue;
      const visit = this.#visitFor(building);
      if (!isHome) {
        visit.aim(sight);
        visit.lookIn(this.#outlook);
      }
      visit.showsAll ||= !this.culls;
      visit.frame = this.#frame;
      visits.add(visit);
      for (let at = visits.count - 1; at > 0 && isFarther(visit, visits.items[at - 1]); at--) {
        visits.items[at] = visits.items[at - 1];
        visits.items[at - 1] = visit;
      }
    }
  }

  #landscape(): void {
    const { visits, home } = this;
    const placed = this.#placement;
    this.transcript?.landscape();
    // Punches respect what is nearer, so all the land goes first, and the ground is one batch.
    this.#drawAll(placed.outdoors, 'land contents');
    // Water is drawn at the first barrier, and must cover and mirror every shell.
    if (placed.hasWater) for (let i = 0; i < visits.count; i++) this.#drawAll(visits.items[i].shell);

    this.#hasPunched = false;
    for (let i = 0; i < visits.count; i++) this.#building(visits.items[i]);
    if (this.#hasPunched) this.#drawAll(placed.everywhere, 'object');
    if (!home) this.#drawAll(placed.overlays, 'object');
    this.transcript?.turn('flush');
    this.#drain(home ? AFTER_ROOMS : -Infinity);
    this.#drawAll(placed.weather, 'weather');
  }

  #building(visit: Visit): void {
    const record = this.#record;
    const { apertures } = record;
    this.transcript?.turn('building', visit.building.id);
    const from = apertures.count;
    // A building with nothing to draw is not punched.
    if (visit.shell.count + visit.contents.count > 0) visit.addApertures('entrances', apertures);
    const exitsFrom = apertures.count;
    if (exitsFrom > from) {
      this.#hasPunched = true;
      this.transcript?.turn('barrier');
      this.#drain(visit.farthest);
      // Those of the eye's own building include the windows that it looks out of.
      if (visit !== this.home) visit.addApertures('exits', apertures);
      this.transcript?.apertures('punch', visit, 'entrances');
      record.erase('punch', from, exitsFrom);
    }
    if (visit !== this.home && visit.contents.count > 0) {
      this.transcript?.lookIn(visit);
      this.#rooms(visit);
    }
    if (visit.shell.count > 0) this.transcript?.turn('shell', visit.building.id);
    if (this.#hasPunched || !this.#placement.hasWater) this.#drawAll(visit.shell);
  }

  #clearAndSeal(home: Visit): void {
    const { apertures } = this.#record;
    const from = apertures.count;
    home.addApertures('exits', apertures);
    // Seen only through seams, the outdoors shares the rooms' depth.
    if (apertures.count === from && !this.#isClosedIn) return;
    this.transcript?.turn('clear');
    this.transcript?.apertures('seal', home, 'exits');
    this.#record.erase('clear', from, from);
  }

  #rooms(visit: Visit): void {
    this.transcript?.rooms(visit);
    this.#drawAll(visit.contents, 'object');
  }

  /** Draws the head of the queue, while its items lie wholly beyond a distance. The rest wait, and so keep their order. */
  #drain(metres: number): void {
    const { queue, gaps } = this.#placement;
    while (this.#drained < queue.count && gaps[queue.items[this.#drained]] > metres) {
      this.#draw(queue.items[this.#drained++], 'translucent');
    }
    this.#record.mark();
  }

  #drawAll({ items, count }: Pile<number>, turn?: string): void {
    for (let i = 0; i < count; i++) this.#draw(items[i], turn);
    this.#record.mark();
  }

  #draw(index: number, turn: string | undefined): void {
    if (turn) this.transcript?.item(turn, this.#items.items[index]);
    this.#record.draw(index);
  }
}

/** Ties are broken by name, so that a frame does not depend on the order in which buildings were added. */
function isFarther(a: Visit, b: Visit): boolean {
  return a.farthest === b.farthest ? a.building.id < b.building.id : a.farthest > b.farthest;
}

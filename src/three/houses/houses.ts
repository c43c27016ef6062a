import { Group, type InstancedBufferGeometry, type Mesh, type Scene } from 'three/webgpu';
import { gapTo, type Vec3 } from '../../math/space.ts';
import type { Lens, Sight } from '../../visibility/sight.ts';
import type { PlanName } from '../../world/houses/blueprints.ts';
import type { Cellars } from '../../world/houses/cellars.ts';
import type { Doors } from '../../world/houses/doors.ts';
import type { Hamlets } from '../../world/houses/hamlets.ts';
import type { House } from '../../world/houses/house.ts';
import { closedShell, type HousePlan, housePlan, planOfHouse } from '../../world/houses/plan.ts';
import type { BuildingModel, Buildings } from '../frame/building.ts';
import type { Clock } from '../frame/clock.ts';
import { type Scenery, withRole } from '../frame/scenery.ts';
import type { Cascade, Caster } from '../light/caster.ts';
import type { Emitters } from '../particles/emitters.ts';
import { outdoors } from './baked-light.ts';
import { HEARTH_RANGE, Hearths } from './hearths.ts';
import { HouseBatch } from './house-batch.ts';
import { houseGeometry } from './house-geometry.ts';
import { HouseMaterial } from './house-material.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { OpenHouse, OpenPlan } from './open-house.ts';

export interface HousesOptions {
  readonly scene: Scene;
  readonly buildings: Buildings;
  readonly doors: Doors;
  readonly cellars: Cellars;
  readonly emitters: Emitters;
  readonly clock: Clock;
  readonly viewDistance: number;
}

/** A house opens up once a window is this many pixels wide, but never past this distance, in metres. */
const OPENING = { metres: 1, pixels: 10, farthest: 250 };
const ALWAYS_OPEN = 12;
/** An open house in sight takes about ten draws, so in a town only the nearest are open. */
const MOST_OPEN = 24;
/** It is dropped once its height is this many pixels, or past this distance. */
const DROPPING = { metres: 6, pixels: 1.5, farthest: 4000 };
/** Within this many metres, the sun shines in through windows. */
const SUNLIT_ROOMS = 12;
/** Shadow maps with wider texels than this get closed shells only. */
const FINE_TEXEL = 0.12;
const CAPACITY = { shown: 4096, casting: 512, sunlit: 16 };

/** The closed shells of one plan, and what else it needs once one of its houses is near. */
interface Stock {
  readonly shape: InstancedBufferGeometry;
  readonly shells: HouseBatch;
  readonly shadows: HouseBatch;
  open?: OpenStock;
}

interface OpenStock {
  readonly shared: OpenPlan;
  readonly shadows: HouseBatch;
  readonly spare: OpenHouse[];
}

interface Opened {
  readonly house: House;
  /** Its own, if its cellar has been dug. */
  readonly plan: OpenPlan;
  readonly object: OpenHouse;
  readonly model: BuildingModel;
  frame: number;
}

/** Draws the houses around the eye: near ones as buildings to look into, and the rest as closed shells. */
export class Houses implements Scenery, Caster {
  readonly casters = new Group();

  readonly #options: HousesOptions;
  readonly #neighbourhood: Neighbourhood;
  readonly #hearths: Hearths;
  readonly #plans: ReadonlySet<PlanName>;
  readonly #stocks = new Map<PlanName, Stock>();
  readonly #opened = new Map<string, Opened>();
  readonly #gaps: number[] = [];
  readonly #eye: [number, number, number] = [0, 0, 0];
  #material: HouseMaterial | undefined;
  /** Metres within which houses are open in this frame, and are drawn at all. */
  #opens = 0;
  #range = 0;
  #frame = 0;
  #mustCatchUp = false;

  constructor(hamlets: Hamlets, options: HousesOptions) {
    this.#options = options;
    this.#neighbourhood = new Neighbourhood(hamlets);
    this.#hearths = new Hearths(options.emitters);
    this.#plans = new Set(hamlets.plans);
  }

  /** Builds every plan, a part at each step, so that none is left for when a house comes near. */
  *stock(): Generator<undefined> {
    for (const plan of this.#plans) {
      this.#stockOf(plan);
      yield;
      housePlan(plan);
      yield;
      this.#openStockOf(plan);
      yield;
    }
  }

  /** Closed shells and an open house, which between them take every shader. */
  get meshes(): Mesh[] {
    const [plan] = this.#plans;
    const { shared, spare } = this.#openStockOf(plan);
    if (spare.length === 0) spare.push(new OpenHouse(shared, this.#sharedMaterial));
    return [this.#stockOf(plan).shells, spare[0]];
  }

  /** Has the next frame show every house, however long that takes. */
  catchUp(): void {
    this.#mustCatchUp = true;
  }

  /** Which houses are open depends on the lens alone, and never on what is culled. */
  prepare({ eye, pixelsPerRadian }: Lens): void {
    const { viewDistance, clock } = this.#options;
    const distanceOf = ({ metres, pixels, farthest }: typeof DROPPING): number =>
      Math.min((pixelsPerRadian * metres) / pixels, farthest);
    this.#range = Math.min(distanceOf(DROPPING), viewDistance);
    this.#neighbourhood.follow(eye, this.#range, this.#mustCatchUp);
    const uncrowded = this.#uncrowdedWithin(distanceOf(OPENING), eye);
    const opens = Math.min(Math.max(uncrowded, ALWAYS_OPEN), viewDistance);
    this.#mustCatchUp = false;
    this.#frame++;
    for (let axis = 0; axis < 3; axis++) this.#eye[axis] = eye[axis];

    for (const { bounds, houses } of this.#neighbourhood.hamlets) {
      if (gapTo(bounds, eye) > Math.max(opens, HEARTH_RANGE.smoke)) continue;
      for (const house of houses) {
        const gap = gapTo(house.bounds, eye);
        if (gap <= this.#range) this.#hearths.tend(house, gap);
        if (gap <= opens) this.#keepOpen(house, gap);
      }
    }
    for (const opened of this.#opened.values()) if (opened.frame !== this.#frame) this.#close(opened);
    this.#hearths.sweep();
    this.#opens = opens;
    if (this.#material) this.#material.seconds = clock.seconds;
  }

  show(sight: Sight): number {
    const eye = this.#eye;
    for (const { shells } of this.#stocks.values()) shells.begin(eye);
    for (const { bounds, houses } of this.#neighbourhood.hamlets) {
      if (gapTo(bounds, eye) > this.#range || !sight.mayShow(bounds)) continue;
      for (const house of houses) {
        const gap = gapTo(house.bounds, eye);
        const isShell = gap > this.#opens && gap <= this.#range;
        if (isShell && sight.mayShow(house.bounds)) this.#stockOf(house.plan).shells.push(house);
      }
    }

    let triangles = 0;
    for (const { shells } of this.#stocks.values()) triangles += shells.end();
    return triangles;
  }

  cast(cascade: Cascade): void {
    const eye: Vec3 = this.#eye;
    for (const batch of this.casters.children as HouseBatch[]) batch.begin(eye);
    for (const { bounds, houses } of this.#neighbourhood.hamlets) {
      if (!cascade.mayCast(bounds)) continue;
      for (const house of houses) {
        if (!cascade.mayCast(house.bounds)) continue;
        const stock = this.#stockOf(house.plan);
        const letsSunIn = cascade.texelMetres < FINE_TEXEL && gapTo(house.bounds, eye) <= SUNLIT_ROOMS;
        ((letsSunIn && stock.open) || stock).shadows.push(house);
      }
    }
    for (const batch of this.casters.children as HouseBatch[]) batch.end();
  }

  dispose(): void {
    for (const opened of this.#opened.values()) this.#close(opened);
    for (const { shape, shells, open } of this.#stocks.values()) {
      shells.removeFromParent();
      for (const resource of [shape, shells.geometry, open?.shared]) resource?.dispose();
    }
    for (const batch of this.casters.children as HouseBatch[]) batch.geometry.dispose();
    this.#material?.dispose();
  }

  /** Shortens a distance from the eye until it takes in no more houses than may be open. */
  #uncrowdedWithin(metres: number, eye: Vec3): number {
    const gaps = this.#gaps;
    gaps.length = 0;
    for (const { bounds, houses } of this.#neighbourhood.hamlets) {
      if (gapTo(bounds, eye) > metres) continue;
      for (const house of houses) {
        const gap = gapTo(house.bounds, eye);
        if (gap <= metres) gaps.push(gap);
      }
    }
    return gaps.length > MOST_OPEN ? gaps.sort((a, b) => a - b)[MOST_OPEN - 1] : metres;
  }

  get #sharedMaterial(): HouseMaterial {
    this.#material ??= new HouseMaterial();
    return this.#material;
  }

  #batchOf(shape: InstancedBufferGeometry, capacity: number): HouseBatch {
    const batch = new HouseBatch(shape, this.#sharedMaterial, capacity);
    batch.begin(this.#eye);
    return batch;
  }

  #casterOf(shape: InstancedBufferGeometry, capacity: number): HouseBatch {
    const batch = this.#batchOf(shape, capacity);
    batch.castShadow = true;
    this.casters.add(batch);
    return batch;
  }

  #stockOf(plan: PlanName): Stock {
    let stock = this.#stocks.get(plan);
    if (stock) return stock;
    const shape = houseGeometry([[closedShell(plan), () => outdoors]]);
    const shells = withRole('land', this.#batchOf(shape, CAPACITY.shown));
    shells.name = `karst ${plan} shells`;
    this.#options.scene.add(shells);
    stock = { shape, shells, shadows: this.#casterOf(shape, CAPACITY.casting) };
    this.#stocks.set(plan, stock);
    return stock;
  }

  #keepOpen(house: House, gap: number): void {
    const { doors, cellars, clock } = this.#options;
    const [plan, known] = [planOfHouse(house, cellars), this.#opened.get(house.id)];
    if (known && known.plan.plan !== plan) this.#close(known);
    const opened = this.#opened.get(house.id) ?? this.#open(house, plan);
    opened.frame = this.#frame;
    opened.object.swing(house, opened.model.graph, doors, clock.step);
    opened.object.doorCastsShadow = gap <= SUNLIT_ROOMS;
  }

  #openStockOf(plan: PlanName): OpenStock {
    const stock = this.#stockOf(plan);
    if (stock.open) return stock.open;
    const shared = new OpenPlan(housePlan(plan));
    stock.open = { shared, shadows: this.#casterOf(shared.body, CAPACITY.sunlit), spare: [] };
    return stock.open;
  }

  #open(house: House, plan: HousePlan): Opened {
    const { shared, spare } = this.#openStockOf(house.plan);
    const own = plan === shared.plan ? shared : new OpenPlan(plan);
    const object = (own === shared && spare.pop()) || new OpenHouse(own, this.#sharedMaterial);
    const opened = { house, plan: own, object, model: object.moveTo(house), frame: this.#frame };
    this.#options.scene.add(object);
    this.#options.buildings.add(opened.model);
    this.#opened.set(house.id, opened);
    return opened;
  }

  #close({ house, plan, object, model }: Opened): void {
    object.removeFromParent();
    this.#options.buildings.remove(model);
    const { shared, spare } = this.#openStockOf(house.plan);
    if (plan === shared) spare.push(object);
    else plan.dispose();
    this.#opened.delete(house.id);
  }
}

import { uniform } from 'three/tsl';
import { Group, type Mesh, type Scene, Vector3, type WebGPURenderer } from 'three/webgpu';
import { gapTo } from '../../math/space.ts';
import {
  type Disc,
  type HeldPlants,
  type HeldTile,
  mostTilesOf,
  PlantStream,
  type PlantWorkers,
} from '../../stream/plant-stream.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import { LAYERS, layerOf, PLANT_LAYERS } from '../../world/plants/layers.ts';
import type { Plants } from '../../world/plants/plants.ts';
import type { World } from '../../world/world.ts';
import type { Clock } from '../frame/clock.ts';
import { type Scenery, withRole } from '../frame/scenery.ts';
import type { Cascade, Caster } from '../light/caster.ts';
import type { GroundLook } from '../materials/ground-look.ts';
import type { Quality } from '../post/quality.ts';
import { originNear } from '../renderer/exact-position.ts';
import { pictureHeightOf } from '../renderer/picture-height.ts';
import { GRASS_REACH, Grass } from './grass.ts';
import { Impostors } from './impostors.ts';
import { PlantMeshes } from './meshes.ts';
import { type Part, SpeciesModels } from './models/model.ts';
import { Nearby } from './nearby.ts';
import { BUDGETS, finenessOf, sightOf } from './ranges.ts';

export interface VegetationOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly workers: PlantWorkers;
  readonly viewDistance: number;
  readonly quality: Quality;
  readonly clock: Clock;
  /** Whether the recipe's species are drawn, and the blades of grass. */
  readonly trees: boolean;
  readonly grass: boolean;
  readonly models: ReadonlyMap<string, Part[]>;
  readonly look: GroundLook;
}

/** Cascades that reach farther than this many metres are too coarse to tell a mesh from its impostor. */
const MESH_SHADOW_REACH = 100;
const NO_PLANTS = new Nearby<HeldPlants>([]);

/** The plants of a view: it streams them in, and chooses what a frame and its shadow maps draw of them. */
export class Vegetation implements Scenery, Caster {
  readonly casters = new Group();
  readonly meshes: readonly Mesh[];

  readonly #renderer: WebGPURenderer;
  readonly #quality: Quality;
  readonly #stream: PlantStream;
  readonly #models: SpeciesModels | undefined;
  readonly #meshes: PlantMeshes | undefined;
  readonly #impostors: Impostors | undefined;
  readonly #grass: Grass | undefined;
  readonly #origin = new Vector3();
  /** From the origin. */
  readonly #eye = uniform(new Vector3());
  readonly #fineness = uniform(1);
  readonly #held = new Set<HeldTile>();
  /** What is held, nearest first when it last changed. */
  #tiles: { plants: Nearby<HeldPlants>; turf: Extract<HeldTile, { layer: 'turf' }>[] } | undefined;

  /** The world must have plants. */
  constructor(world: World, options: VegetationOptions) {
    const { renderer, scene, workers, quality, clock, look } = options;
    const viewDistance = Math.min(options.viewDistance, BUDGETS[quality].farthest);
    this.#quality = quality;
    this.#renderer = renderer;
    const plants = world.plants as Plants;
    const species = options.trees ? plants.species : [];
    const shared = { eye: this.#eye, time: clock.node, fineness: this.#fineness };
    const discs: Disc[] = PLANT_LAYERS.filter((layer) => options.trees && plants.has(layer)).flatMap(
      (layer) =>
        Array.from({ length: LAYERS[layer].levels }, (_, level) => ({
          layer,
          level,
          reach: Math.min(sightOf(layer, level, 1), viewDistance),
        })),
    );

    if (species.length > 0) {
      this.#models = new SpeciesModels(species, options.models);
      const { ofSpecies } = this.#models;
      const tallest = species.map(({ height }) => height[1]);
      const widest = Math.max(...ofSpecies.map(({ radius }, index) => radius * tallest[index]));
      this.#meshes = new PlantMeshes(ofSpecies, {
        ...shared,
        tallest: Math.max(...tallest),
        widest,
        viewDistance,
      });
      const tiles = discs.reduce((sum, disc) => sum + (disc.layer === 'herb' ? 0 : mostTilesOf(disc)), 0);
      const models = ofSpecies.map((model, index) =>
        layerOf(species[index]) === 'herb' ? undefined : model,
      );
      if (tiles > 0)
        this.#impostors = new Impostors({ ...shared, renderer, models, tiles, widest, viewDistance });
    }
    if (options.grass && world.recipe.plants?.grass) {
      const turf: Disc = { layer: 'turf', reach: Math.min(GRASS_REACH, viewDistance) };
      discs.push(turf);
      this.#grass = new Grass({ ...shared, look, reach: turf.reach, tiles: mostTilesOf(turf) });
    }

    this.meshes = [this.#meshes?.seen, this.#impostors?.seen, this.#grass?.batches].flatMap(
      (each) => each ?? [],
    );
    for (const batch of this.meshes) scene.add(withRole('land', batch));
    for (const batch of [this.#meshes?.casters, this.#impostors?.caster].flatMap((each) => each ?? []))
      this.casters.add(Object.assign(batch, { castShadow: true }));
    this.#stream = new PlantStream(world.ground as Ground, discs, workers, {
      add: (tile) => this.#note('add', tile),
      remove: (tile) => this.#note('remove', tile),
    });
  }

  /** How many of the plants around the eye have arrived, 0 to 1. */
  get progress(): number {
    return this.#stream.progress;
  }

  /** Call before each frame and its shadow maps. It throws if a worker has failed. */
  follow(eye: Vector3): void {
    const at = eye.toArray();
    this.#stream.update(at);
    originNear(at, this.#origin);
    this.#eye.value.subVectors(eye, this.#origin);
    const height = pictureHeightOf(this.#renderer);
    this.#fineness.value = finenessOf(this.#quality, height);
    this.#impostors?.prepare(height, false);
    if (this.#tiles) return;
    // Near things hide far ones, and an order that ignores how tiles arrived gives the same picture every time.
    const sorted = [...this.#held].sort(
      (a, b) =>
        gapTo(a.box, at) - gapTo(b.box, at) ||
        a.box.max[0] - b.box.max[0] ||
        a.box.min[0] - b.box.min[0] ||
        a.box.min[2] - b.box.min[2],
    );
    this.#tiles = {
      plants: new Nearby(sorted.filter((tile) => tile.layer !== 'turf')),
      turf: sorted.filter((tile) => tile.layer === 'turf'),
    };
  }

  /** Draws the impostors' pictures, which otherwise wait for the first tree. */
  paintImpostors(): void {
    this.#impostors?.prepare(pictureHeightOf(this.#renderer), true);
  }

  /** Resolves when the plants around an eye have arrived. */
  ready(eye: Vector3): Promise<void> {
    this.#stream.update(eye.toArray());
    return this.#stream.ready();
  }

  show(sight: Sight): number {
    const { plants = NO_PLANTS, turf = [] } = (sight.seesLandscape && this.#tiles) || {};
    const origin = this.#origin;
    return (
      (this.#meshes?.show(plants, sight, origin) ?? 0) +
      (this.#impostors?.show(plants.all, sight, origin) ?? 0) +
      (this.#grass?.show(turf, sight, origin) ?? 0)
    );
  }

  cast(cascade: Cascade): void {
    const plants = this.#tiles?.plants ?? NO_PLANTS;
    const hasMeshes = cascade.reach <= MESH_SHADOW_REACH;
    this.#meshes?.cast(hasMeshes ? plants : NO_PLANTS, cascade, this.#origin);
    this.#impostors?.cast(plants, cascade, this.#origin, hasMeshes);
  }

  dispose(): void {
    for (const part of [this.#stream, this.#meshes, this.#impostors, this.#grass, this.#models])
      part?.dispose();
  }

  #note(change: 'add' | 'remove', tile: HeldTile): void {
    if (tile.layer === 'turf') this.#grass?.[change](tile);
    else if (tile.layer !== 'herb') this.#impostors?.[change](tile);
    this.#held[change === 'add' ? 'add' : 'delete'](tile);
    this.#tiles = undefined;
  }
}

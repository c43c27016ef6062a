import { uniform } from 'three/tsl';
import { FloatType, type InstancedBufferGeometry, Vector3, type WebGPURenderer } from 'three/webgpu';
import { type Box, gapTo, grown, type Vec3 } from '../../math/space.ts';
import type { HeldPlants } from '../../stream/plant-stream.ts';
import type { Sight } from '../../visibility/sight.ts';
import { PLANT, TILE_BLOCKS } from '../../world/plants/tiles.ts';
import type { Cascade } from '../light/caster.ts';
import { Batch } from '../renderer/batch.ts';
import { templateGeometry } from '../renderer/template-geometry.ts';
import { ImpostorAtlas } from './impostor-atlas.ts';
import { type ImpostorInputs, impostorCaster, impostorMaterial, packPlant } from './impostor-material.ts';
import { LayerStore } from './layer-store.ts';
import type { Model } from './models/model.ts';
import type { Nearby } from './nearby.ts';
import { FADES, FULL_SIGHT, sightOf } from './ranges.ts';

/** The plants that one instance draws. */
const PAGE = 2 * TILE_BLOCKS;

/** A tile on the GPU. */
interface Stored {
  /** With a margin for the crowns. */
  readonly box: Box;
  readonly layer: number;
  /** Metres to which its level is seen at the least, and to which the first plant of each page is. */
  readonly leastSight: number;
  readonly sights: readonly number[];
}

export interface ImpostorOptions extends Pick<ImpostorInputs, 'eye' | 'time' | 'fineness' | 'viewDistance'> {
  readonly renderer: WebGPURenderer;
  /** For each species; none for herbs. */
  readonly models: readonly (Model | undefined)[];
  /** The most tiles that it will hold at once. */
  readonly tiles: number;
  /** The most that a plant reaches beyond its foot, in metres. */
  readonly widest: number;
}

/** Draws all distant trees and shrubs as cards, in one object. Tiles stay on the GPU, so a frame lists only those. */
export class Impostors {
  readonly seen: Batch;
  readonly caster: Batch;

  readonly #renderer: WebGPURenderer;
  readonly #atlas: ImpostorAtlas;
  readonly #store: LayerStore<HeldPlants, Float32Array>;
  readonly #rows: readonly number[];
  readonly #margin: number;
  readonly #held = new Map<HeldPlants, Stored>();
  readonly #toSun = uniform(new Vector3());
  readonly #nearestCast = uniform(0);

  constructor({ renderer, models: ofSpecies, tiles, widest, ...shared }: ImpostorOptions) {
    const models = [...new Set(ofSpecies)].filter((model) => model !== undefined);
    this.#renderer = renderer;
    this.#rows = ofSpecies.map((model) => models.indexOf(model as Model));
    this.#margin = 2 * widest;
    this.#atlas = new ImpostorAtlas(models);
    this.#store = new LayerStore(Float32Array, FloatType, TILE_BLOCKS, tiles);
    const inputs = { ...shared, models, plants: this.#store.texture, atlas: this.#atlas };
    this.seen = new Batch(createPage(), impostorMaterial(inputs), 2048);
    this.caster = new Batch(createPage(), impostorCaster(inputs, this.#toSun, this.#nearestCast), 1024);
  }

  add(tile: HeldPlants): void {
    const { layer, level, plants, box } = tile;
    const texels = this.#store.add(tile);
    for (let at = 0, to = 0; at < plants.length; at += PLANT.stride, to += 4)
      packPlant(plants, at, this.#rows[plants[at + PLANT.species]], texels, to);
    const stride = PAGE * PLANT.stride;
    this.#held.set(tile, {
      box: grown(box, this.#margin),
      layer: this.#store.layerOf(tile),
      leastSight: sightOf(layer, level, 0),
      sights: Array.from({ length: Math.ceil(plants.length / stride) }, (_, page) =>
        sightOf(layer, level, plants[page * stride + PLANT.rank]),
      ),
    });
  }

  remove(tile: HeldPlants): void {
    this.#store.remove(tile);
    this.#held.delete(tile);
  }

  /** Call it before a frame that has tiles or rehearses, and outside any render. */
  prepare(pictureHeight: number, isRehearsal: boolean): void {
    if (this.#held.size > 0 || isRehearsal) this.#atlas.fit(this.#renderer, pictureHeight);
  }

  show(tiles: readonly HeldPlants[], sight: Sight, origin: Vector3): number {
    return this.#fill(this.seen, tiles, sight.eye, origin, (box) => sight.mayShow(box));
  }

  /** @param hasMeshes Whether meshes cast for the nearest plants. */
  cast(tiles: Nearby<HeldPlants>, cascade: Cascade, origin: Vector3, hasMeshes: boolean): void {
    this.#toSun.value.copy(cascade.toSun);
    this.#nearestCast.value = hasMeshes ? FADES[1] : 0;
    const eye = cascade.eye.toArray();
    const near = tiles.within(cascade.farthestCaster + 2 * this.#margin, eye);
    this.#fill(this.caster, near, eye, origin, (box) => cascade.mayCast(box));
  }

  dispose(): void {
    const { seen, caster } = this;
    for (const resource of [seen, seen.material, caster, caster.material, this.#atlas, this.#store.texture])
      resource.dispose();
  }

  #fill(
    batch: Batch,
    tiles: readonly HeldPlants[],
    eye: Vec3,
    origin: Vector3,
    mayShow: (box: Box) => boolean,
  ): number {
    batch.begin(origin);
    for (const tile of tiles) {
      const stored = this.#held.get(tile);
      if (!stored || !mayShow(stored.box)) continue;
      const { layer, leastSight, sights } = stored;
      const { min } = tile.box;
      const gap = gapTo(tile.box, eye);
      // Plants are in falling order of rank, so those that are seen this far come first.
      for (let page = 0; page < sights.length && sights[page] >= gap; page++)
        batch.push(
          min[0],
          0,
          min[2],
          layer,
          (page * PAGE) / TILE_BLOCKS,
          leastSight,
          FULL_SIGHT[tile.layer],
          0,
        );
    }
    return batch.end();
  }
}

/** A vertex is a corner of its card, and the card's number. */
function createPage(): InstancedBufferGeometry {
  const cards = Array.from({ length: PAGE }, (_, card) => card);
  const corners = cards.flatMap((card) => [-1, -1, card, 1, -1, card, -1, 1, card, 1, 1, card]);
  return templateGeometry(
    corners,
    cards.flatMap((card) => [0, 1, 3, 0, 3, 2].map((corner) => 4 * card + corner)),
  );
}

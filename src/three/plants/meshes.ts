import type { Node, Vector3 } from 'three/webgpu';
import { type Box, clamp, gapTo, type Vec3 } from '../../math/space.ts';
import type { HeldPlants } from '../../stream/plant-stream.ts';
import type { Sight } from '../../visibility/sight.ts';
import { LAYERS } from '../../world/plants/layers.ts';
import { PLANT } from '../../world/plants/tiles.ts';
import type { Cascade } from '../light/caster.ts';
import { Batch } from '../renderer/batch.ts';
import { scratchBox } from '../renderer/scratch-box.ts';
import { type MeshInputs, type MeshMaterials, meshMaterials } from './mesh-material.ts';
import type { Model } from './models/model.ts';
import { geometryOf } from './models/shape.ts';
import type { Nearby } from './nearby.ts';
import { DETAIL, FADES, HANDOVER, LOSING_DETAIL, metresOf, SHRINKING, sightOf } from './ranges.ts';

/** A model's batches, one for each part. `fine` is `coarse` if it has no detail to lose. */
interface Forms {
  readonly fine: readonly Batch[];
  readonly coarse: readonly Batch[];
}

/** One pass over the plants. */
interface Pass {
  readonly eye: Vec3;
  readonly forms: ReadonlyMap<Model, Forms>;
  readonly hasHerbs: boolean;
  /** The share of a plant's handover distance within which it is drawn. */
  readonly extent: number;
  mayShow(box: Box): boolean;
}

export interface MeshOptions extends MeshInputs {
  /** The most that any plant reaches above its foot, and to the side of it, in metres. */
  readonly tallest: number;
  readonly widest: number;
  readonly viewDistance: number;
  readonly fineness: { readonly value: number };
}

const shareOf = (value: number, from: number, to: number): number =>
  clamp((value - from) / (to - from), 0, 1);

/** Draws the plants near the eye as meshes, with one object for each model and level of detail. */
export class PlantMeshes {
  readonly seen: readonly Batch[];
  readonly casters: readonly Batch[];

  readonly #models: readonly Model[];
  readonly #materials = new Map<Node, MeshMaterials>();
  readonly #seenForms: ReadonlyMap<Model, Forms>;
  readonly #casterForms: ReadonlyMap<Model, Forms>;
  readonly #box = scratchBox();
  readonly #options: MeshOptions;

  /** @param models One for each species. */
  constructor(models: readonly Model[], options: MeshOptions) {
    this.#models = models;
    this.#options = options;
    for (const { surface } of models.flatMap(({ parts }) => parts)) {
      if (!this.#materials.has(surface)) this.#materials.set(surface, meshMaterials(surface, options));
    }
    [this.#seenForms, this.#casterForms] = (['seen', 'caster'] as const).map(
      (use) => new Map([...new Set(models)].map((model) => [model, this.#formsOf(model, use)])),
    );
    [this.seen, this.casters] = [this.#seenForms, this.#casterForms].map((forms) => [
      ...new Set([...forms.values()].flatMap(({ fine, coarse }) => [...fine, ...coarse])),
    ]);
  }

  show(tiles: Nearby<HeldPlants>, sight: Sight, origin: Vector3): number {
    return this.#fill(tiles, this.seen, origin, {
      eye: sight.eye,
      forms: this.#seenForms,
      hasHerbs: true,
      extent: 1,
      mayShow: (box) => sight.mayShow(box),
    });
  }

  /** Casts those that are nearer than where their impostors have faded in. */
  cast(tiles: Nearby<HeldPlants>, cascade: Cascade, origin: Vector3): void {
    const eye = cascade.eye.toArray();
    this.#fill(tiles, this.casters, origin, {
      eye,
      forms: this.#casterForms,
      hasHerbs: false,
      extent: FADES[1],
      mayShow: (box) => cascade.mayCast(box),
    });
  }

  dispose(): void {
    for (const batch of [...this.seen, ...this.casters]) batch.dispose();
    for (const { seen, caster } of this.#materials.values())
      for (const material of [seen, caster]) material.dispose();
  }

  #formsOf({ parts }: Model, use: keyof MeshMaterials): Forms {
    const batchesOf = (isCoarse: boolean): Batch[] =>
      parts.map(
        ({ shape, surface }) =>
          new Batch(geometryOf(shape, isCoarse), (this.#materials.get(surface) as MeshMaterials)[use]),
      );
    const coarse = batchesOf(true);
    const hasDetail = parts.some(({ shape }) => shape.coarseCount < shape.indices.length);
    return { coarse, fine: hasDetail ? batchesOf(false) : coarse };
  }

  #fill(tiles: Nearby<HeldPlants>, batches: readonly Batch[], origin: Vector3, pass: Pass): number {
    const { tallest, widest, fineness } = this.#options;
    const farthest = Math.max(fineness.value * metresOf(HANDOVER, tallest), sightOf('herb', 0, 1));
    for (const batch of batches) batch.begin(origin);
    for (const tile of tiles.within(farthest, pass.eye)) {
      if (tile.layer === 'herb' && !pass.hasHerbs) continue;
      const { min, max } = tile.box;
      const gap = gapTo(tile.box, pass.eye);
      if (gap < farthest && this.#mayShow(pass, min[0], min[1], min[2], max[0], max[1], max[2], widest))
        this.#addTile(tile, gap, farthest, pass);
    }
    return batches.reduce((triangles, batch) => triangles + batch.end(), 0);
  }

  #addTile({ layer, level, box, plants }: HeldPlants, gap: number, farthest: number, pass: Pass): void {
    const { eye } = pass;
    const {
      viewDistance,
      fineness: { value: fineness },
    } = this.#options;
    const isHerb = LAYERS[layer].above === 0;
    // Herbs have no impostors, and go by rank.
    const endOf = (at: number): number =>
      isHerb
        ? sightOf(layer, level, plants[at + PLANT.rank])
        : fineness * metresOf(HANDOVER, plants[at + PLANT.height]);
    const [eyeX, eyeZ] = [eye[0] - box.min[0], eye[2] - box.min[2]];
    // No later plant ends farther than this.
    let limit = farthest;
    for (let at = 0; at < plants.length && limit >= gap; at += PLANT.stride) {
      const levelSquared = (plants[at + PLANT.x] - eyeX) ** 2 + (plants[at + PLANT.z] - eyeZ) ** 2;
      if (levelSquared > limit * limit) continue;
      const end = endOf(at);
      if (isHerb) limit = end;
      const x = box.min[0] + plants[at + PLANT.x];
      const y = plants[at + PLANT.y];
      const z = box.min[2] + plants[at + PLANT.z];
      const height = plants[at + PLANT.height];
      const squared = levelSquared + (y - eye[1]) ** 2;
      if (squared >= Math.min(end * pass.extent, viewDistance) ** 2) continue;
      const model = this.#models[plants[at + PLANT.species]];
      if (!this.#mayShow(pass, x, y, z, x, y + height, z, (model.radius + 0.1) * height)) continue;

      const distance = Math.sqrt(squared);
      const plain = (isHerb ? 1 : fineness) * metresOf(DETAIL, height);
      const coarseness = shareOf(distance, LOSING_DETAIL * plain, plain);
      const size = isHerb ? height * shareOf(distance, end, (1 - SHRINKING) * end) : height;
      const faded = isHerb ? 0 : shareOf(distance, FADES[1] * end, end);
      const forms = pass.forms.get(model) as Forms;
      for (const batch of coarseness < 1 ? forms.fine : forms.coarse)
        batch.push(x, y, z, size, plants[at + PLANT.turn], coarseness, faded, Math.sign(model.thinness));
    }
  }

  #mayShow(
    pass: Pass,
    left: number,
    bottom: number,
    near: number,
    right: number,
    top: number,
    far: number,
    margin: number,
  ): boolean {
    const { min, max } = this.#box;
    min[0] = left - margin;
    min[1] = bottom - margin;
    min[2] = near - margin;
    max[0] = right + margin;
    max[1] = top;
    max[2] = far + margin;
    return pass.mayShow(this.#box);
  }
}

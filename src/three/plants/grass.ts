// Grass is cells of five sizes laid over each other, all with as many blades. Each size is seen twice as far as the
// last, and its blades go one by one, so the whole thins with no step and no blade ever moves.

import {
  DataUtils,
  HalfFloatType,
  type InstancedBufferGeometry,
  LinearFilter,
  type Vector3,
} from 'three/webgpu';
import { clamp, gapTo } from '../../math/space.ts';
import type { Sight } from '../../visibility/sight.ts';
import { TURF, type TurfTile } from '../../world/plants/tiles.ts';
import { Batch } from '../renderer/batch.ts';
import { type ScratchBox, scratchBox } from '../renderer/scratch-box.ts';
import { templateGeometry } from '../renderer/template-geometry.ts';
import {
  BLADES,
  type BladeInputs,
  bladeMaterial,
  REACH_IN_CELLS,
  SHEAF,
  shareSeenAt,
} from './blade-material.ts';
import { LayerStore } from './layer-store.ts';

/** Metres from the eye at which the last blades have gone. */
export const GRASS_REACH = REACH_IN_CELLS * TURF.size;

const SMALLEST_CELL = 2;
/** Blades of larger cells are mostly far away, and are one triangle each. */
const LARGEST_CURVED_CELL = 4;
/** The most that a blade reaches from its foot, in metres. */
const BLADE_REACH = 0.9;
const STEP = TURF.size / (TURF.samples - 1);

/** Across the blade and up it. */
const CURVED = {
  corners: [
    [-0.5, 0],
    [0.5, 0],
    [-0.42, 0.58],
    [0.42, 0.58],
    [0, 1],
  ],
  indices: [0, 1, 3, 0, 3, 2, 2, 3, 4],
};
const STRAIGHT = {
  corners: [
    [-0.7, 0],
    [0.7, 0],
    [0, 1],
  ],
  indices: [0, 1, 2],
};

export interface GrassOptions extends Omit<BladeInputs, 'turf'> {
  /** The most tiles that it will hold at once. */
  readonly tiles: number;
}

export class Grass {
  /** Of curved blades, and of straight ones. */
  readonly batches: readonly [Batch, Batch];

  readonly #store: LayerStore<TurfTile, Uint16Array>;
  readonly #fineness: BladeInputs['fineness'];
  /** For each tile, the most growth in each of its cells, in the order of `cellIndex`. */
  readonly #mostGrowth = new Map<TurfTile, Float32Array>();
  readonly #box = scratchBox();

  constructor({ tiles, ...inputs }: GrassOptions) {
    this.#fineness = inputs.fineness;
    this.#store = new LayerStore(Uint16Array, HalfFloatType, TURF.samples, tiles);
    const turf = Object.assign(this.#store.texture, { magFilter: LinearFilter, minFilter: LinearFilter });
    const material = bladeMaterial({ ...inputs, turf });
    this.batches = [
      new Batch(createSheaf(CURVED), material, 2048),
      new Batch(createSheaf(STRAIGHT), material, 2048),
    ];
  }

  add(tile: TurfTile): void {
    const { box, heights, growth } = tile;
    const texels = this.#store.add(tile);
    this.#mostGrowth.set(tile, mostGrowthOf(tile));
    const side = TURF.samples;
    const riseAlong = (at: number, place: number, stride: number): number => {
      const [before, after] = [Number(place > 0), Number(place < side - 1)];
      return (heights[at + after * stride] - heights[at - before * stride]) / ((before + after) * STEP);
    };
    for (let at = 0; at < heights.length; at++) {
      const dx = riseAlong(at, at % side, 1);
      const dz = riseAlong(at, Math.floor(at / side), side);
      const length = Math.sqrt(dx * dx + dz * dz + 1);
      texels[4 * at] = DataUtils.toHalfFloat(heights[at] - box.min[1]);
      texels[4 * at + 1] = DataUtils.toHalfFloat(growth[at]);
      texels[4 * at + 2] = DataUtils.toHalfFloat(-dx / length);
      texels[4 * at + 3] = DataUtils.toHalfFloat(-dz / length);
    }
  }

  remove(tile: TurfTile): void {
    this.#store.remove(tile);
    this.#mostGrowth.delete(tile);
  }

  show(tiles: readonly TurfTile[], sight: Sight, origin: Vector3): number {
    for (const batch of this.batches) batch.begin(origin);
    for (const tile of tiles) this.#addCell(tile, 0, 0, TURF.size, sight);
    return this.batches[0].end() + this.batches[1].end();
  }

  dispose(): void {
    for (const resource of [...this.batches, this.batches[0].material, this.#store.texture])
      resource.dispose();
  }

  /** Adds the cell with this corner in a tile, and the smaller ones in it. */
  #addCell(tile: TurfTile, x: number, z: number, size: number, sight: Sight): void {
    const growth = (this.#mostGrowth.get(tile) as Float32Array)[cellIndex(x, z, size)];
    if (growth === 0) return;
    const box = this.#boundCell(tile, x, z, size);
    const away = gapTo(box, sight.eye) / (REACH_IN_CELLS * size);
    for (let axis = 0; axis < 3; axis++) {
      box.min[axis] -= BLADE_REACH;
      box.max[axis] += BLADE_REACH;
    }
    if (away >= 1 || !sight.mayShow(box)) return;
    const [{ min }, layer] = [tile.box, this.#store.layerOf(tile)];
    const batch = this.batches[Number(size > LARGEST_CURVED_CELL)];
    const blades =
      Math.min(growth, BLADES.fullGrowth) * BLADES.perGrowth * this.#fineness.value * shareSeenAt(away);
    for (let sheaf = 0; sheaf * SHEAF < blades; sheaf++)
      batch.push(min[0], min[1], min[2], layer, x, z, size, sheaf);
    if (size === SMALLEST_CELL) return;
    for (let quarter = 0; quarter < 4; quarter++)
      this.#addCell(tile, x + ((quarter & 1) * size) / 2, z + ((quarter >> 1) * size) / 2, size / 2, sight);
  }

  #boundCell({ box, heights }: TurfTile, x: number, z: number, size: number): ScratchBox {
    const { min, max } = this.#box;
    // Grass stands on no slope as steep as 1.
    const middle = heights[(x + size / 2) / STEP + (TURF.samples * (z + size / 2)) / STEP];
    min[0] = box.min[0] + x;
    min[1] = clamp(middle - size, box.min[1], box.max[1]);
    min[2] = box.min[2] + z;
    max[0] = min[0] + size;
    max[1] = clamp(middle + size, box.min[1], box.max[1]);
    max[2] = min[2] + size;
    return this.#box;
  }
}

/** The number of a cell in its tile: the largest first, and then each smaller size, row by row. */
function cellIndex(x: number, z: number, size: number): number {
  const across = TURF.size / size;
  return (across * across - 1) / 3 + Math.floor(x / size) + across * Math.floor(z / size);
}

function mostGrowthOf({ growth }: TurfTile): Float32Array {
  const most = new Float32Array(cellIndex(0, 0, SMALLEST_CELL / 2));
  const steps = SMALLEST_CELL / STEP;
  for (let z = 0; z < TURF.size; z += SMALLEST_CELL) {
    for (let x = 0; x < TURF.size; x += SMALLEST_CELL) {
      let own = 0;
      for (let row = 0; row <= steps; row++) {
        const first = x / STEP + TURF.samples * (z / STEP + row);
        for (let at = first; at <= first + steps; at++) own = Math.max(own, growth[at]);
      }
      for (let size = SMALLEST_CELL; size <= TURF.size; size *= 2)
        most[cellIndex(x, z, size)] = Math.max(most[cellIndex(x, z, size)], own);
    }
  }
  return most;
}

/** A vertex is a corner of its blade, and the blade's number. */
function createSheaf({ corners, indices }: typeof CURVED): InstancedBufferGeometry {
  const blades = Array.from({ length: SHEAF }, (_, blade) => blade);
  const positions = blades.flatMap((blade) => corners.flatMap((corner) => [...corner, blade]));
  return templateGeometry(
    positions,
    blades.flatMap((blade) => indices.map((corner) => corners.length * blade + corner)),
  );
}

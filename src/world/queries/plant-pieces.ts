// Trunks and boulders, each as one capsule that follows its built-in model.

import { advance, type Box, boxesTouch, grown } from '../../math/space.ts';
import { headingOf } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';
import { EditCache } from '../edits/edit-cache.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { layerOf, type PlantLayer } from '../plants/layers.ts';
import type { Plant, Plants } from '../plants/plants.ts';
import { SEARCH } from '../plants/real-ground.ts';
import type { Species } from '../plants/recipe.ts';
import { boxOfReach, type PieceSource, Pieces, type PieceVisitor, type Reach } from './pieces.ts';

/** A capsule, in shares of a plant's height. Its ends are `spread` to either side along the model's X. */
interface Build {
  readonly radius: number;
  readonly heights: readonly [number, number];
  readonly spread: number;
}

interface Tile {
  /** Holds the feet of all its plants. */
  readonly source: Box;
  /** Listed when something first comes near. */
  plants?: readonly Pieces[];
}

const trunk = (radius: number): Build => ({ radius, heights: [-0.05, 0.6], spread: 0 });

const BOULDER: Build = { radius: 0.8, heights: [0.2, 0.2], spread: 0.25 };
const TRUNKS = new Map(
  Object.entries({ spruce: 0.0135, fir: 0.012, pine: 0.013, beech: 0.018, oak: 0.034, birch: 0.011 }),
);
const OTHER_TRUNK = 0.015;

const TILE = 24;
const TILES_KEPT = 512;
/** Metres from the height stack within which every plant has its foot. */
const OFF_STACK = SEARCH.up + 1;

function buildOf(species: Species): Build | undefined {
  const model = species.model ?? species.name;
  if (model === 'boulder') return BOULDER;
  return layerOf(species) === 'tree' ? trunk(TRUNKS.get(model) ?? OTHER_TRUNK) : undefined;
}

export class PlantPieces implements PieceSource {
  readonly #plants: Plants;
  readonly #ground: Ground;
  readonly #tiles: EditCache<Tile>;
  readonly #builds = new Map<string, Build>();
  readonly #layers = new Set<PlantLayer>();
  /** The most metres that any piece reaches from its foot: level, and in all. */
  #widest = 0;
  #tallest = 0;

  constructor(plants: Plants, ground: Ground, log: EditLog) {
    this.#plants = plants;
    this.#ground = ground;
    this.#tiles = new EditCache(log, TILES_KEPT, (box) => log.newestForPlantsIn(box));
    for (const species of plants.species) {
      const build = buildOf(species);
      if (!build) continue;
      this.#builds.set(species.name, build);
      this.#layers.add(layerOf(species));
      this.#widest = Math.max(this.#widest, (build.radius + build.spread) * species.height[1]);
      this.#tallest = Math.max(this.#tallest, this.#widest, species.height[1]);
    }
  }

  visit(reach: Reach, visit: PieceVisitor): void {
    const box = boxOfReach(reach);
    const { min, max } = grown(box, this.#widest);
    for (let z = Math.floor(min[2] / TILE); z <= max[2] / TILE; z++) {
      for (let x = Math.floor(min[0] / TILE); x <= max[0] / TILE; x++) {
        const tile = this.#tiles.get(`${x},${z}`, () => ({ source: this.#boxOf(x * TILE, z * TILE) }));
        if (!tile.plants && !boxesTouch(tile.source, grown(box, this.#tallest))) continue;
        tile.plants ??= this.#list(tile.source);
        for (const pieces of tile.plants) pieces.visit(reach, visit);
      }
    }
  }

  #boxOf(left: number, near: number): Box {
    const [low, high] = this.#ground.bounds(left, near, left + TILE, near + TILE);
    const most = this.#ground.maxDisplacement;
    return {
      min: [left, Math.max(low, -most) - OFF_STACK, near],
      max: [left + TILE, Math.min(high, most) + OFF_STACK, near + TILE],
    };
  }

  #list(box: Box): Pieces[] {
    return [...this.#layers]
      .flatMap((layer) => this.#plants.within(box, layer))
      .flatMap((plant) => {
        const build = this.#builds.get(plant.species);
        return build ? piecesOf(plant, build) : [];
      });
  }
}

function piecesOf(plant: Plant, { radius, heights, spread }: Build): Pieces {
  const { position, height, turn } = plant;
  const [from, to] = [-1, 1].map((side, end) =>
    advance(position, headingOf(-turn), side * spread * height, heights[end] * height),
  );
  return new Pieces([...from, ...to, ...to], { material: 'plant', plant }, radius * height);
}

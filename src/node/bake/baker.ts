// One job: a tile's file, and how far it strays from its children. It is a pure function of the order and the tile.

import { type Contents, documentOf, glbOf } from '../../export/document.ts';
import { housesIn, mayBePlanted, plantsIn } from '../../export/standing.ts';
import { grown } from '../../math/space.ts';
import { openWorld, type World } from '../../world/world.ts';
import { NODE } from '../export/host.ts';
import { type Column, meshColumn } from './column.ts';
import { gapBetween } from './gap.ts';
import { digestOf, type Order } from './order.ts';
import type { Parcel, Report } from './parcel.ts';
import { Plan, type Tile } from './plan.ts';
import { plugsOf } from './plugs.ts';
import { skirtsOf } from './skirts.ts';

/** Metres along the widest cell whose ground a house can be seen to stand on. */
const HOUSE_CELL = 4;
/** The size in metres of what a closed shell or a coarse tree leaves out. */
const DETAIL = 1;
/** Bounds allow this many cells for the rounding of vertices to float32. */
const ROUNDING = 1 / 1024;

type Standing = Pick<Contents, 'houses' | 'plants'> & Pick<Report, 'novelty'> & { readonly coarse: boolean };

export class Baker {
  readonly #order: Order;
  readonly #world: World;
  readonly #plan: Plan;

  constructor(order: Order) {
    this.#order = order;
    this.#world = openWorld(order.recipe, { seed: order.seed });
    this.#world.restoreEdits(order.edits);
    this.#plan = new Plan(this.#world, order);
  }

  async bake(tile: Tile): Promise<Parcel> {
    const [world, plan, { parts }] = [this.#world, this.#plan, this.#order];
    const [own] = meshColumn(world, plan, tile, parts);
    const children = plan
      .quartersOf(tile)
      .flatMap((quarter) => meshColumn(world, plan, quarter, parts, true));
    const files: Uint8Array[] = [];
    const baked: Report[] = [];
    // Leaves are most of the work, so they are written now, and not meshed again by jobs of their own.
    if (tile.level === 1) for (const child of children) baked.push(await this.#write(child, [], files));
    const deferred = tile.level === 1 ? [] : children.map((child) => child.tile);
    return {
      report: {
        ...(await this.#write(own, children, files)),
        gap: this.#gap(own, children),
        baked,
        deferred,
      },
      files,
    };
  }

  /** Adds a tile's file to `files`, unless it would be empty, and reports on it as on a leaf. */
  async #write(
    { tile, ground, water }: Column,
    children: readonly Column[],
    files: Uint8Array[],
  ): Promise<Report> {
    const { level } = tile;
    const cell = this.#plan.cellOf(level);
    const { novelty, coarse, ...standing } =
      tile.tree === 'plants' ? this.#plantsOf(tile) : this.#housesOf(tile);
    const skirts = skirtsOf(ground, this.#plan, tile);
    const finer = this.#plan.hasSurfaces(tile) ? children.flatMap((child) => child.ground) : [];
    const plugs = plugsOf(ground, finer, this.#plan, tile);
    const contents = {
      ground: [...ground, ...skirts, ...plugs].map((mesh) => ({ level, mesh })),
      water: water.map((mesh) => ({ level, mesh })),
      ...standing,
    };
    const { document, bounds, triangles } = await documentOf(
      this.#world,
      contents,
      { textures: false, coarse },
      NODE,
    );
    const report = { tile, gap: 0, novelty, baked: [], deferred: [] };
    if (!bounds) return report;
    const file = await glbOf(document, this.#order);
    files.push(file);
    const content = {
      bounds: grown(bounds, ROUNDING * cell),
      triangles,
      bytes: file.length,
      digest: digestOf(file),
    };
    const isTopOfCaves =
      this.#plan.hasSurfaces(tile) && !this.#plan.hasSurfaces({ ...tile, level: level + 1 });
    return {
      ...report,
      content,
      novelty: isTopOfCaves ? Math.max(novelty, bounds.max[1] - bounds.min[1]) : novelty,
    };
  }

  /** Whole at the leaves, and closed shells above. */
  #housesOf(tile: Tile): Standing {
    const showsHouses = (level: number): boolean => level === 0 || this.#plan.cellOf(level) <= HOUSE_CELL;
    const isWanted = this.#order.parts.includes('buildings') && showsHouses(tile.level);
    const houses = isWanted ? housesIn(this.#world, this.#plan.boxOf(tile)) : [];
    const detail = tile.level === 0 ? DETAIL : 0;
    const novelty = houses.reduce(
      (most, { bounds }) =>
        Math.max(most, showsHouses(tile.level + 1) ? detail : bounds.max[1] - bounds.min[1]),
      0,
    );
    return { houses, novelty, coarse: tile.level > 0 };
  }

  /** All layers at the leaves, and coarse trees one level above. */
  #plantsOf(tile: Tile): Standing {
    const above = tile.level - this.#plan.plantLevel;
    const box = this.#plan.boxOf(tile);
    const layers = this.#order.plantLayers.filter(
      (layer) => above <= (layer === 'tree' ? 1 : 0) && mayBePlanted(this.#world, box),
    );
    let novelty = 0;
    const plants = layers.flatMap((layer) => {
      const found = plantsIn(this.#world, box, layer);
      for (const { height } of found)
        novelty = Math.max(novelty, layer === 'tree' && above < 1 ? DETAIL : height);
      return found;
    });
    return { plants, novelty, coarse: above > 0 };
  }

  #gap(own: Column, children: readonly Column[]): number {
    if (children.length === 0) return 0;
    const cell = this.#plan.cellOf(own.tile.level);
    // Such a tile draws nothing. The caves or plants under it tell their own size, as their novelty.
    if (!this.#plan.hasSurfaces(own.tile)) return cell;
    return gapBetween(own, children, cell, own.tile.tree === 'land' && this.#world.ground !== undefined);
  }
}

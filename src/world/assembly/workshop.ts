// What an op is given to work with, and where the tables and landmarks that it makes are gathered.
import { field, type ListOptions } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListSource } from '../../field/list.ts';
import type { Raster } from '../../field/raster.ts';
import type { Table } from '../../field/tables.ts';
import { KarstError } from '../../math/error.ts';
import { saltOf } from '../../math/hash.ts';
import type { Vec3 } from '../../math/space.ts';
import type { LandmarkFinder } from '../places/landmarks.ts';
import { Dice } from '../planners/dice.ts';

/** The heights that a stack of ops works between: those of a stratum, or of the open world's band. */
export interface Layer {
  /** The stratum's name; the open world has none. */
  readonly name?: string;
  /** Features stay between these. */
  readonly bottom: number;
  readonly top: number;
  /** The height at which walkers arrive. Ops put their main floor here. */
  readonly footing: number;
  /** What terrain heights are measured from. */
  readonly datum: number;
  /** The height that terrain must stay above, if there are strata under it. */
  readonly lowest?: number;
  /** The height of the water's surface, if there is water. */
  readonly water?: number;
}

/** What all the ops of one world share. */
export interface Yard {
  readonly seed: string;
  readonly tables: Record<string, Table>;
  readonly finders: LandmarkFinder[];
  /** Where the route down passes nearest to a position, at height 0. Only planners may ask, as they run. */
  hubNear(position: Vec3): Vec3;
}

/** The site of the open world. A stratum's is its name. */
export const OPEN_SITE = 'open';

export class Workshop {
  readonly yard: Yard;
  readonly layer: Layer;
  /** Where in the recipe this work was asked for. */
  readonly path: string;
  /** Names this work's randomness. Unlike the path, it stays as it is when other kinds of op are inserted. */
  readonly site: string;

  constructor(yard: Yard, layer: Layer, path: string, site: string) {
    this.yard = yard;
    this.layer = layer;
    this.path = path;
    this.site = site;
  }

  /** The workshop of a part of this work. */
  within(pathStep: string, siteStep: string): Workshop {
    return new Workshop(this.yard, this.layer, this.path + pathStep, this.salt(siteStep));
  }

  salt(name: string): string {
    return `${this.site}/${name}`;
  }

  get dice(): Dice {
    return new Dice(saltOf(this.yard.seed, this.site));
  }

  /** The distance to the items of a planner. */
  list(name: string, source: ListSource, options: Omit<ListOptions, 'table'>): Field {
    return field.list({ table: this.#register(name, source), ...options });
  }

  /** The smooth surface through a raster's samples. */
  raster(name: string, raster: Raster): Field {
    return field.raster(this.#register(name, raster));
  }

  #register(name: string, table: Table): string {
    const key = this.salt(name);
    if (key in this.yard.tables)
      this.refuse(`has the same name as another part of the recipe: "${this.site}"`);
    this.yard.tables[key] = table;
    return key;
  }

  refuse(problem: string): never {
    throw new KarstError(`${this.path} ${problem}`);
  }
}

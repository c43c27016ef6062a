import { KarstError, show } from '../math/error.ts';
import { checkItem, type List } from './list.ts';
import type { Raster } from './raster.ts';
import { BoundedRaster } from './raster-bounds.ts';

/** Data that a compiled field reads at run time, and that can change with no new compilation. */
export type Table = List | Raster;

/** The checked tables of one field, by name. */
export class Tables {
  readonly #lists = new Map<string, List>();
  readonly #rasters = new Map<string, BoundedRaster>();

  constructor(tables: Readonly<Record<string, Table>> = {}) {
    for (const [name, table] of Object.entries(tables)) this.set(name, table);
  }

  set(name: string, table: Table): void {
    if (typeof table !== 'object' || table === null) {
      throw new KarstError(`table ${show(name)} is ${show(table)}; it must be a list or a raster`);
    }
    if ('near' in table) {
      this.#lists.set(name, table);
    } else if ('length' in table) {
      const ids = new Set<number>();
      for (const item of table) {
        checkItem(item, name);
        if (ids.has(item.id)) throw new KarstError(`table ${show(name)} has two items with id ${item.id}`);
        ids.add(item.id);
      }
      this.#lists.set(name, [...table]);
    } else {
      this.#rasters.set(
        name,
        table instanceof BoundedRaster ? table : new BoundedRaster(table, `tables.${name}`),
      );
    }
  }

  list(name: string): List {
    return this.#lists.get(name) ?? missing('list', name);
  }

  raster(name: string): BoundedRaster {
    return this.#rasters.get(name) ?? missing('raster', name);
  }
}

function missing(kind: string, name: string): never {
  throw new KarstError(`the field reads a ${kind} named ${show(name)}, and its tables hold no such ${kind}`);
}

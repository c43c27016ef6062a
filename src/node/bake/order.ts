// What goes to whoever bakes tiles. It is bytes, whether it crosses threads or a network.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { ExportPart } from '../../export/parts.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import type { Edit } from '../../world/edits/edit.ts';
import type { PlantLayer } from '../../world/plants/layers.ts';
import type { Recipe } from '../../world/recipes/recipe.ts';
import { GENERATOR_VERSION } from '../../world/version.ts';
import type { Tile } from './plan.ts';

const { version: release } = createRequire(import.meta.url)('../../../package.json');

/** Tiles of two versions are never mixed. The release counts too, since it decides how a tile is written. */
export const VERSION = `generator version ${GENERATOR_VERSION} (Karst ${release})`;

/** All that decides the bytes of a tile. */
export interface Order {
  readonly version: string;
  readonly recipe: Recipe;
  readonly seed: string;
  readonly edits: readonly Edit[];
  readonly box: Box;
  readonly focus?: Vec3;
  readonly parts: readonly ExportPart[];
  readonly plantLayers: readonly PlantLayer[];
  readonly meshopt: boolean;
}

/** An order as JSON, in memory that threads share. */
export interface SealedOrder {
  readonly digest: string;
  readonly json: Uint8Array;
}

export function digestOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function seal(bytes: Uint8Array): SealedOrder {
  const json = new Uint8Array(new SharedArrayBuffer(bytes.length));
  json.set(bytes);
  return { digest: digestOf(bytes), json };
}

/** Somewhere to have the jobs of one bake done. */
export interface Runner {
  /** How many jobs keep it busy. */
  readonly capacity: number;
  open(): Promise<void>;
  /** Resolves to a packed parcel or failure. */
  run(tile: Tile): Promise<Uint8Array>;
  /** Fails the jobs that are left, and any that come later. */
  close(): Promise<void>;
}

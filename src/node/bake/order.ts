// What goes to whoever bakes tiles, and what comes back. Both are bytes, whether they cross threads or a network.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { ExportPart } from '../../export/parts.ts';
import { KarstError } from '../../math/error.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import type { Edit } from '../../world/edits/edit.ts';
import type { PlantLayer } from '../../world/plants/layers.ts';
import type { Recipe } from '../../world/recipes/recipe.ts';
import { GENERATOR_VERSION } from '../../world/version.ts';
import { reasonFor } from '../files/reason.ts';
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

/** What a job found out about a tile. */
export interface Report {
  readonly tile: Tile;
  /** Its GLB file, unless it is empty. */
  readonly content?: {
    readonly bounds: Box;
    readonly triangles: number;
    readonly bytes: number;
    readonly digest: string;
  };
  /** Metres by which its surfaces and its children's stray from each other. */
  readonly gap: number;
  /** The size in metres of the largest cave, house, plant or detail of one that it has and its parent lacks. */
  readonly novelty: number;
  /** The children that the same job baked. */
  readonly baked: readonly Report[];
  /** The children that are jobs of their own. */
  readonly deferred: readonly Tile[];
}

/** A job's result. `files` are in the order of `withContent(report)`. */
export interface Parcel {
  readonly report: Report;
  readonly files: readonly Uint8Array[];
}

export function withContent(report: Report): Required<Report>[] {
  return [...report.baked, report].filter((each): each is Required<Report> => each.content !== undefined);
}

/** A line of JSON, and then the files. */
export function pack({ report, files }: Parcel): Uint8Array {
  return Buffer.concat([Buffer.from(`${JSON.stringify({ report })}\n`), ...files]);
}

export function packFailure(error: unknown): Uint8Array {
  return Buffer.from(`${JSON.stringify({ failure: reasonFor(error) })}\n`);
}

/** Throws what the job threw, if it failed. */
export function unpack(bytes: Uint8Array): Parcel {
  let end = bytes.indexOf(0x0a) + 1;
  const { report, failure } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (!report) throw new KarstError(`a tile could not be baked: ${failure}`);
  const files = withContent(report).map(({ content }) => {
    end += content.bytes;
    return bytes.subarray(end - content.bytes, end);
  });
  return { report, files };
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

// What comes back from whoever bakes a tile. It is bytes, whether it crosses threads or a network.
import { KarstError } from '../../math/error.ts';
import type { Box } from '../../math/space.ts';
import { reasonFor } from '../files/reason.ts';
import type { Tile } from './plan.ts';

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

// What a caller may say of a heightmap, and how a message asks for it.
import * as z from 'zod/mini';
import { KarstError } from '../math/error.ts';
import { integer, number, oneOf, pair, type Range } from '../math/schema.ts';
import { MAP_SPACINGS } from '../world/heights/heightmap.ts';
import type { GridSize } from '../world/heights/packed-samples.ts';
import type { Spacing } from './elevations.ts';

export const BYTE_ORDERS: readonly ByteOrder[] = ['little', 'big'];
/** Which byte of a 16-bit sample comes first: the low one, or the high one. */
export type ByteOrder = 'little' | 'big';

/** Metres in each. */
export const HEIGHT_UNITS: Readonly<Record<HeightUnit, number>> = { metres: 1, feet: 0.3048 };
/** What a survey's heights are in. */
export type HeightUnit = 'metres' | 'feet';

/** How to read a heightmap's samples. Each overrules what the file states for itself. */
export interface ScaleOptions {
  /** Metres between samples, or between columns and between rows. */
  readonly spacing?: number | Spacing;
  /** The heights of the lowest and highest value that the file's format can hold, in metres. */
  readonly range?: Range;
  /** The columns and rows of a file with no header. */
  readonly size?: GridSize;
  /** The byte order of such a file. */
  readonly byteOrder?: ByteOrder;
  /** What a GeoTIFF's heights are in. */
  readonly heightUnit?: HeightUnit;
}

/** The levels of the world that is fitted to a map. By default they are chosen from the map. */
export interface LevelOptions {
  /** The height of lakes and the sea, in metres. */
  readonly water?: number | 'none';
  /** The height at which forest ends, in metres. Bare rock and snow lie above it. */
  readonly treeLine?: number;
}

/** What a message calls an option: a flag, say, or a field of a form. It is told the value, if the message has one. */
export type NameOption = (option: keyof ScaleOptions, value?: string) => string;

export interface ReadOptions extends ScaleOptions {
  readonly nameOption: NameOption;
}

/** A heightmap that cannot be read, or not without being told more. */
export class HeightmapError extends KarstError {
  /** The options that would settle it, if any would. */
  readonly wanted: readonly (keyof ScaleOptions)[];

  /** @internal */
  constructor(message: string, wanted: HeightmapError['wanted'], options?: ErrorOptions) {
    super(message, options);
    this.wanted = wanted;
  }
}

export const spacingSchema = number(...MAP_SPACINGS);

/** The schemas of `ScaleOptions` and `LevelOptions`. */
export const OPTION_SCHEMAS = {
  spacing: z.optional(
    z.union([spacingSchema, pair(spacingSchema)], {
      error: `it must be one or two numbers from ${MAP_SPACINGS.join(' to ')}`,
    }),
  ),
  range: z.optional(
    z
      .tuple([number(-1e9, 1e9), number(-1e9, 1e9)], { error: 'it must be two numbers, [low, high]' })
      .check(z.refine(([low, high]) => low < high, { error: 'its first height must be below its second' })),
  ),
  size: z.optional(pair(integer(1, 1e9))),
  byteOrder: z.optional(oneOf(BYTE_ORDERS)),
  heightUnit: z.optional(oneOf(Object.keys(HEIGHT_UNITS) as HeightUnit[])),
  water: z.optional(
    z.union([z.literal('none'), number(-10_000, 10_000)], { error: 'it must be a height or "none"' }),
  ),
  treeLine: z.optional(number(-10_000, 10_000)),
};

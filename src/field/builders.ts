import * as z from 'zod/mini';
import { integer, object, parse } from '../math/schema.ts';
import { Field } from './field.ts';
import { blendSchema, dimensionsSchema, MAX_ITEM_VALUES, nameSchema, reachSchema } from './node.ts';
import { cellular, type FractalOptions, fbm, type NoiseOptions, ridged, stripes } from './noises.ts';
import { box, capsule, length, sphere } from './shapes.ts';

/** The item of a list whose distance is being described. */
export interface ItemFields {
  /** Metres from the item's centre along X. */
  readonly x: Field;
  /** Metres from the item's centre along Y. */
  readonly y: Field;
  /** Metres from the item's centre along Z. */
  readonly z: Field;
  /** One of the item's `values`. */
  value(index: number): Field;
}

/** For `field.list`. Lengths are metres. */
export interface ListOptions {
  /** The name of the run-time table that holds the items. */
  readonly table: string;
  /** The signed distance to one item, in metres. */
  readonly distance: (item: ItemFields) => Field;
  /** The result never exceeds this, so that items farther off can be dropped with no effect. */
  readonly reach: number;
  /** Metres over which neighbouring items merge smoothly; 0 by default. */
  readonly blend?: number;
  /** With 2, items extend without end along Y. 3 by default. */
  readonly dimensions?: 2 | 3;
}

const listSchema = object({
  table: nameSchema,
  distance: z.custom<ListOptions['distance']>((value) => typeof value === 'function', {
    error: 'it must be a function from an item to a field',
  }),
  reach: reachSchema,
  blend: z._default(blendSchema, 0),
  dimensions: z._default(dimensionsSchema, 3),
});
const valueIndexSchema = integer(0, MAX_ITEM_VALUES - 1);

const item: ItemFields = {
  x: new Field({ op: 'itemOffset', axis: 0 }),
  y: new Field({ op: 'itemOffset', axis: 1 }),
  z: new Field({ op: 'itemOffset', axis: 2 }),
  value: (index) => new Field({ op: 'itemValue', index: parse(valueIndexSchema, index, "an item's index") }),
};

/** The fields that all others are built from. */
export const field = {
  /** The X of each point, in metres. */
  x: new Field({ op: 'coordinate', axis: 0, origin: 0 }),
  /** The Y of each point, in metres. As a density, it is level ground at height 0. */
  y: new Field({ op: 'coordinate', axis: 1, origin: 0 }),
  /** The Z of each point, in metres. */
  z: new Field({ op: 'coordinate', axis: 2, origin: 0 }),
  /** One value everywhere. */
  constant: (value: number): Field => Field.of(value),

  /** Smooth hills over X and Z, in [-1, 1]. */
  fbm2: (options: FractalOptions): Field => fbm('noise2', options, 'field.fbm2'),
  /** Smooth lumps in space, in [-1, 1]. */
  fbm3: (options: FractalOptions): Field => fbm('noise3', options, 'field.fbm3'),
  /** Sharp crests over X and Z, in [0, 1]. */
  ridged2: (options: FractalOptions): Field => ridged('noise2', options, 'field.ridged2'),
  /** Sharp sheets in space, in [0, 1]. */
  ridged3: (options: FractalOptions): Field => ridged('noise3', options, 'field.ridged3'),
  /** Wavelengths to the nearest of points scattered over X and Z, in [0, 1]. */
  cellular2: (options: NoiseOptions): Field => cellular('cellular2', options, 'field.cellular2'),
  /** Wavelengths to the nearest of points scattered in space, in [0, 1]. */
  cellular3: (options: NoiseOptions): Field => cellular('cellular3', options, 'field.cellular3'),
  /** Short waves over X and Z that fork and rejoin, in [-1, 1], whose direction other fields may steer. */
  stripes2: stripes,

  /** The signed distance to a sphere, in metres: negative inside. `center` is the origin by default. */
  sphere,
  /** The signed distance to a box, in metres. `size` is its whole width, height and depth. */
  box,
  /** The signed distance to all within `radius` of the line between two points, in metres. */
  capsule,
  /** The length of the vector with these components. */
  length,

  /** The distance to the union of a table's items, folded in the order of their ids. */
  list(options: ListOptions): Field {
    const { distance, ...node } = parse(listSchema, options, 'field.list');
    return new Field({ op: 'list', ...node }, distance(item));
  },

  /** A smooth surface over X and Z through a table's samples. Beyond them, their edge continues. */
  raster: (table: string): Field =>
    new Field({ op: 'raster', table: parse(nameSchema, table, 'field.raster') }),
} as const;

// Edits as callers give them and saves keep them: plain JSON data.
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { number, object, oneOf, parse, vec3 } from '../../math/schema.ts';
import { AXES, type Vec3 } from '../../math/space.ts';
import { frozen } from '../frozen.ts';
import { MATERIALS, type Material } from '../materials.ts';
import { siteOf } from '../plants/sites.ts';

/** Where an edit acts, in world metres. It may span `MAX_EDIT_SPAN` along each axis. */
export type EditShape =
  | {
      /** A ball. */
      readonly shape: 'sphere';
      /** Its middle. */
      readonly center: Vec3;
      /** In metres. */
      readonly radius: number;
    }
  | {
      /** A box along the axes. */
      readonly shape: 'box';
      /** Its middle. */
      readonly center: Vec3;
      /** Its whole width, height and depth, in metres. */
      readonly size: Vec3;
    }
  | {
      /** All within `radius` of a straight line. */
      readonly shape: 'capsule';
      /** One end of the line. */
      readonly from: Vec3;
      /** The other end. */
      readonly to: Vec3;
      /** In metres. */
      readonly radius: number;
    };

/** What an edit does in its shape. */
export type EditAction =
  | {
      /** Turns rock to air. */
      readonly op: 'dig';
    }
  | {
      /** Turns air to rock. */
      readonly op: 'fill';
      /** `'soil'` by default. */
      readonly material?: Material;
    }
  | {
      /** Changes the material, and no shape. */
      readonly op: 'paint';
      /** The new material. */
      readonly material: Material;
    };

/** A dig, a fill or a paint. */
export type GroundEdit = EditAction & EditShape;

/** Removes one plant. */
export interface Felling {
  /** Tells it from an edit of the ground. */
  readonly op: 'fell';
  /** The `id` of a `Plant`. */
  readonly id: string;
}

/** A change to a world, for `world.edit`. It is plain JSON data. */
export type Edit = GroundEdit | Felling;

/** No edit may span more metres than this along an axis. */
export const MAX_EDIT_SPAN = 512;
const THINNEST = 0.001;

const radius = number(THINNEST, MAX_EDIT_SPAN / 2);
const SHAPES = {
  sphere: { center: vec3(), radius },
  box: { center: vec3(), size: vec3(number(THINNEST, MAX_EDIT_SPAN)) },
  capsule: { from: vec3(), to: vec3(), radius },
};
const OPS = {
  dig: {},
  fill: { material: z._default(oneOf(MATERIALS), 'soil') },
  paint: { material: oneOf(MATERIALS) },
};

const KIND = { op: oneOf([...Object.keys(OPS), 'fell']), shape: oneOf(Object.keys(SHAPES)) };
const kindSchema = z.object(KIND, { error: 'it must be an object with an "op" and a "shape"' });
const fellingSchema = object({
  op: z.literal('fell'),
  id: z.custom<string>((id) => typeof id === 'string' && siteOf(id), {
    error: 'it must be the id of a plant, such as "tree/12,-3"',
  }),
});
const schemas = new Map(
  Object.entries(OPS).flatMap(([op, action]) =>
    Object.entries(SHAPES).map(([shape, form]) => [
      `${op} ${shape}`,
      object({ ...KIND, ...form, ...action }),
    ]),
  ),
);

/** A frozen copy of an edit, with its defaults filled in. A mistake throws a `KarstError` that names it. */
export function parseEdit(input: Edit): Edit {
  if (input?.op === 'fell') return frozen(parse(fellingSchema, input, 'edit'));
  const isNamed = typeof input?.op === 'string' && typeof input.shape === 'string';
  // With no schema of its own, it fails that of kinds, which says what is allowed.
  const schema = (isNamed && schemas.get(`${input.op} ${input.shape}`)) || kindSchema;
  const edit = parse(schema as z.ZodMiniType, input, 'edit') as GroundEdit;
  if (edit.shape === 'capsule') {
    const span = Math.max(...AXES.map((axis) => Math.abs(edit.to[axis] - edit.from[axis]))) + 2 * edit.radius;
    if (span > MAX_EDIT_SPAN) {
      throw new KarstError(
        `edit is a capsule that spans ${show(span)} m along an axis; it must span at most ${MAX_EDIT_SPAN}`,
      );
    }
  }
  return frozen(edit);
}

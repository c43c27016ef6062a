// Signed distances: negative inside, so each is also the density of a solid of that shape.

import * as z from 'zod/mini';
import { number, object, parse, vec3 } from '../math/schema.ts';
import { AXES, perAxis, type Vec3, WORLD_LIMIT } from '../math/space.ts';
import { lengthOf } from '../math/vectors.ts';
import { Field, type Operand } from './field.ts';

const size = number(0, WORLD_LIMIT);
const center = z._default(vec3(), [0, 0, 0]);
const sphereSchema = object({ center, radius: size });
const boxSchema = object({ center, size: vec3(size) });
const capsuleSchema = object({ from: vec3(), to: vec3(), radius: size });

function offsetsFrom(point: Vec3): Field[] {
  return AXES.map((axis) => new Field({ op: 'coordinate', axis, origin: point[axis] }));
}

/** The length of the vector with these components. Those that ignore Y go first, to be summed once a column. */
export function length(first: Operand, ...rest: readonly Operand[]): Field {
  return [first, ...rest]
    .map((component) => Field.of(component, 'a component').square())
    .reduce((sum, square) => sum.add(square))
    .sqrt();
}

/** The distance to a box that reaches `extent` from the origin of `x`, `y` and `z`. */
export function boxDistance([x, y, z]: readonly Field[], extent: readonly Operand[]): Field {
  const beyond = [x.abs().sub(extent[0]), z.abs().sub(extent[2]), y.abs().sub(extent[1])];
  const inside = beyond.reduce((most, each) => most.max(each)).min(0);
  return length(beyond[0].max(0), beyond[1].max(0), beyond[2].max(0)).add(inside);
}

export function sphere(options: { readonly center?: Vec3; readonly radius: number }): Field {
  const { center, radius } = parse(sphereSchema, options, 'field.sphere');
  const [x, y, z] = offsetsFrom(center);
  return length(x, z, y).sub(radius);
}

/** `size` is the whole width, height and depth. */
export function box(options: { readonly center?: Vec3; readonly size: Vec3 }): Field {
  const { center, size } = parse(boxSchema, options, 'field.box');
  return boxDistance(
    offsetsFrom(center),
    perAxis((axis) => size[axis] / 2),
  );
}

/** A segment's own frame: its level heading, and the run and rise of one metre along it. */
export interface SegmentFrame<T> {
  readonly headingX: T;
  readonly headingZ: T;
  readonly run: T;
  readonly rise: T;
  readonly halfLength: T;
}

export function segmentFrame(from: Vec3, to: Vec3): SegmentFrame<number> {
  const [x, y, z] = perAxis((axis) => to[axis] - from[axis]);
  const level = lengthOf(x, z);
  const whole = lengthOf(x, y, z);
  return {
    headingX: level > 0 ? x / level : 1,
    headingZ: level > 0 ? z / level : 0,
    run: whole > 0 ? level / whole : 1,
    rise: whole > 0 ? y / whole : 0,
    halfLength: whole / 2,
  };
}

/**
 * Turns offsets from a segment's middle into its frame. Measuring there, and not by projecting onto the
 * segment, uses each coordinate once, which keeps interval bounds tight.
 */
export function alongSegment(
  [x, y, z]: readonly Field[],
  frame: SegmentFrame<Operand>,
): { along: Field; side: Field; up: Field; pastEnd: Field } {
  const ahead = x.mul(frame.headingX).add(z.mul(frame.headingZ));
  const along = ahead.mul(frame.run).add(y.mul(frame.rise));
  return {
    along,
    side: z.mul(frame.headingX).sub(x.mul(frame.headingZ)),
    up: y.mul(frame.run).sub(ahead.mul(frame.rise)),
    pastEnd: along.abs().sub(frame.halfLength).max(0),
  };
}

export function capsule(options: { readonly from: Vec3; readonly to: Vec3; readonly radius: number }): Field {
  const { from, to, radius } = parse(capsuleSchema, options, 'field.capsule');
  const middle = perAxis((axis) => (from[axis] + to[axis]) / 2);
  const { side, up, pastEnd } = alongSegment(offsetsFrom(middle), segmentFrame(from, to));
  return length(side, up, pastEnd).sub(radius);
}

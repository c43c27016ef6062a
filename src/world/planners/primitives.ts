// The shapes that planners list. Each pairs the maker of an item with the distance that reads its values.
// Values are written out one by one: V8 gives an array that was spread into four times the memory.

import type { ItemFields } from '../../field/builders.ts';
import type { Field, Operand } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { alongSegment, boxDistance, length, segmentFrame } from '../../field/shapes.ts';
import { headingBetween, levelDistance, perAxis, pointBetween, type Vec3 } from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';
import { lengthOf } from '../../math/vectors.ts';

/** Offsets ahead along a heading, whose components are an item's first two values, and to its side. */
export function turned({ x, z, value }: ItemFields): [ahead: Field, side: Field] {
  return [x.mul(value(0)).add(z.mul(value(1))), z.mul(value(0)).sub(x.mul(value(1)))];
}

/** A gallery's axis lies this share of its radius above its floor. */
const AXIS_HEIGHT = 0.35;

/** The height of a gallery's roof above its floor, before any swelling. */
export function galleryHeight(radius: number): number {
  return (1 + AXIS_HEIGHT) * radius;
}

/** A round tube over a flat floor that runs between two points, and on through its rounded ends. */
export const gallery = {
  /** `slack` is the most that its walls may swell. A `lip` is how far above the floor a bank's top lies. */
  item(id: number, from: Vec3, to: Vec3, radius: number, slack: number, lip = 0): ListItem {
    const run = levelDistance(from, to);
    const slope = run > 0 ? (to[1] - from[1]) / run : 0;
    const width = radius + slack;
    const heading = headingBetween(from, to);
    const spread = (axis: number): number => Math.abs(to[axis] - from[axis]) / 2;
    return {
      id,
      center: pointBetween(from, to, 0.5),
      extent: [spread(0) + width, spread(1) + width * (1 + AXIS_HEIGHT + Math.abs(slope)), spread(2) + width],
      values: [heading[0], heading[1], run / 2, slope, radius, lip],
    };
  },

  /** The air in it. `swell` moves the walls out but not the floor, and `bumps` raises the floor. */
  hollow(item: ItemFields, swell: Operand, bumps: Operand): Field {
    const { floor, tube } = galleryParts(item, AXIS_HEIGHT);
    return tube.sub(swell).max(floor.add(bumps).sub(item.y));
  },

  /** The rock that carries it: the same tube about its floor, cut off at its lip. */
  bank(item: ItemFields, swell: Operand): Field {
    const { floor, tube } = galleryParts(item, 0);
    return tube.sub(swell).smoothMax(item.y.sub(floor.add(item.value(5))), 1.5);
  },
};

function galleryParts(item: ItemFields, axisHeight: number): { floor: Field; tube: Field } {
  const [halfLength, slope, radius] = [2, 3, 4].map(item.value);
  const [ahead, side] = turned(item);
  const floor = ahead.mul(slope);
  const pastEnd = ahead.abs().sub(halfLength).max(0);
  return { floor, tube: length(side, pastEnd, item.y.sub(floor.add(radius.mul(axisHeight)))).sub(radius) };
}

/** A capsule at any angle, whose radius changes along it. */
export const rod = {
  item(id: number, from: Vec3, to: Vec3, fromRadius: number, toRadius: number, slack: number): ListItem {
    const { headingX, headingZ, run, rise, halfLength } = segmentFrame(from, to);
    const width = Math.max(fromRadius, toRadius) + slack;
    const taper = halfLength > 0 ? (toRadius - fromRadius) / (2 * halfLength) : 0;
    return {
      id,
      center: pointBetween(from, to, 0.5),
      extent: perAxis((axis) => Math.abs(to[axis] - from[axis]) / 2 + width),
      values: [headingX, headingZ, run, rise, halfLength, (fromRadius + toRadius) / 2, taper],
    };
  },

  round(item: ItemFields): Field {
    const { along, side, up, pastEnd } = rodFrame(item);
    const [halfLength, radius, taper] = [4, 5, 6].map(item.value);
    return length(side, up, pastEnd).sub(along.clamp(halfLength.neg(), halfLength).mul(taper).add(radius));
  },

  /** Six flat sides, a flat foot and a pointed tip. It does not taper. */
  prism(item: ItemFields): Field {
    const { along, side, up } = rodFrame(item);
    const [halfLength, radius] = [4, 5].map(item.value);
    const across = side.abs().max(side.abs().mul(0.5).add(up.abs().mul(0.866)));
    const tip = across.mul(0.8).add(along.sub(halfLength).mul(0.6));
    return across.sub(radius).max(tip).max(along.add(halfLength).neg());
  },
};

function rodFrame(item: ItemFields): ReturnType<typeof alongSegment> {
  const [headingX, headingZ, run, rise, halfLength] = [0, 1, 2, 3, 4].map(item.value);
  return alongSegment([item.x, item.y, item.z], { headingX, headingZ, run, rise, halfLength });
}

/** An ellipsoid turned about Y, which a level core may draw out into a capsule or a rounded box. */
export interface Blob {
  readonly center: Vec3;
  readonly heading: Heading;
  /** Along the heading, up, and to the side. */
  readonly radii: Vec3;
  /** Half the core's length and width. */
  readonly core?: readonly [ahead: number, side: number];
  /** Metres from the centre down to a flat cut, if there is one. */
  readonly floorDepth?: number;
}

export const blob = {
  item(
    id: number,
    { center, heading, radii, core = [0, 0], floorDepth = 2 * radii[1] }: Blob,
    slack: number,
  ): ListItem {
    // Distances are true across the shortest axis, and grow more slowly along the others.
    const least = Math.min(...radii);
    const [ahead, up, side] = radii.map((radius) => radius * (1 + slack / least));
    const width = Math.max(ahead, side) + lengthOf(core[0], core[1]);
    const scales = radii.map((radius) => least / radius);
    return {
      id,
      center,
      extent: [width, up, width],
      values: [heading[0], heading[1], scales[0], scales[1], scales[2], core[0], core[1], least, floorDepth],
    };
  },

  distance(item: ItemFields, swell: Operand, bumps: Operand = 0): Field {
    const [scaleAhead, scaleUp, scaleSide, coreAhead, coreSide, least, floorDepth] = [
      2, 3, 4, 5, 6, 7, 8,
    ].map(item.value);
    const [ahead, side] = turned(item);
    const beyond = (offset: Field, core: Field, scale: Field): Field =>
      offset.abs().sub(core).max(0).mul(scale);
    const shell = length(
      beyond(ahead, coreAhead, scaleAhead),
      beyond(side, coreSide, scaleSide),
      item.y.mul(scaleUp),
    );
    return shell.sub(least).sub(swell).max(floorDepth.neg().add(bumps).sub(item.y));
  },
};

/** An upright cylinder with no ends, for lists of two dimensions. */
export const cylinder = {
  item(id: number, center: Vec3, radius: number): ListItem {
    return { id, center, extent: [radius, 0, radius], values: [radius] };
  },

  distance({ x, z, value }: ItemFields): Field {
    return length(x, z).sub(value(0));
  },
};

/** A box along the axes, with rounded edges. */
export const block = {
  item(id: number, center: Vec3, extent: Vec3, rounding: number): ListItem {
    return { id, center, extent, values: [...extent.map((half) => half - rounding), rounding] };
  },

  distance({ x, y, z, value }: ItemFields): Field {
    return boxDistance([x, y, z], [0, 1, 2].map(value)).sub(value(3));
  },
};

// Builds the meshes of a house from flat faces.
import type { Range } from '../../../math/schema.ts';
import { lerp, type Vec3 } from '../../../math/space.ts';
import { headingOf } from '../../../math/turns.ts';
import { cross, dot, lengthOf, minus } from '../../../math/vectors.ts';
import { Frame, faced } from '../frame.ts';

/** What a face is made of. A renderer chooses the colours, by a house's `style`. */
export const FINISHES = [
  'plaster',
  'limewash',
  'stone',
  'dressed',
  'flags',
  'timber',
  'wood',
  'planks',
  'staves',
  'sawn',
  'boards',
  'paint',
  'tiles',
  'thatch',
  'cloth',
  'linen',
  'sacking',
  'clay',
  'iron',
  'leaves',
  'petals',
  'pane',
  'glow',
] as const;
/** One of `FINISHES`. */
export type Finish = (typeof FINISHES)[number];

/** Triangles that run counter-clockwise as seen from their only side. */
export interface HouseMesh {
  /** Three numbers a vertex: metres in the plan's frame. */
  readonly positions: Float32Array;
  /** Three numbers a vertex: a unit vector. */
  readonly normals: Float32Array;
  /** For each vertex, the direction along its face in which grain and courses run. */
  readonly grains: Float32Array;
  /** For each vertex, metres along the grain and across it. */
  readonly uvs: Float32Array;
  /** For each vertex, an index into `FINISHES`. */
  readonly finishes: Uint8Array;
  /** Three vertices a triangle. */
  readonly indices: Uint16Array;
}

export type Point2 = readonly [number, number];
type Lists = Record<keyof HouseMesh, number[]>;

const WOODEN: readonly Finish[] = ['timber', 'wood', 'planks', 'staves', 'paint'];
/** A box indoors is cut into lengths of at most this many metres, because light is found for each vertex. */
const LIT_LENGTH = 1.1;

/** `idle` builds nothing, `rough` leaves out the edges of reliefs, and `lit` adds vertices along boxes. */
export type Care = 'idle' | 'rough' | 'plain' | 'lit';

export class Mason {
  readonly care: Care;
  readonly frame: Frame;
  readonly #lists: Lists;

  constructor(
    care: Care,
    frame = Frame.PLAN,
    lists: Lists = { positions: [], normals: [], grains: [], uvs: [], finishes: [], indices: [] },
  ) {
    this.care = care;
    this.frame = frame;
    this.#lists = lists;
  }

  /** A mason who adds to the same mesh, and measures in another frame. */
  in(frame: Frame): Mason {
    return new Mason(this.care, frame, this.#lists);
  }

  moved(x: number, y: number, z: number): Mason {
    return this.in(this.frame.moved(x, y, z));
  }

  /** A convex polygon. Its grain lies level unless one is given that runs along it. `rounded` bends its normals. */
  face(corners: readonly Vec3[], finish: Finish, grain?: Vec3, rounded?: readonly Vec3[]): void {
    if (this.care === 'idle') return;
    const points = corners.map((corner) => this.frame.at(corner[0], corner[1], corner[2]));
    const normal = normalOf(points[0], points[1], points[2]);
    if (!normal) return;
    const { positions, normals, grains, uvs, finishes, indices } = this.#lists;
    const along = (grain && flattened(faced(grain, this.frame.facing), normal)) ?? levelOn(normal);
    const aside = cross(normal, along);
    const first = finishes.length;
    const code = FINISHES.indexOf(finish);
    for (let index = 0; index < points.length; index++) {
      const point = points[index];
      const shaded = rounded ? faced(rounded[index], this.frame.facing) : normal;
      positions.push(point[0], point[1], point[2]);
      normals.push(shaded[0], shaded[1], shaded[2]);
      uvs.push(dot(point, along), dot(point, aside));
      grains.push(along[0], along[1], along[2]);
      finishes.push(code);
      if (index > 1) indices.push(first, first + index - 1, first + index);
    }
  }

  /** Wood's grain follows the longest side. */
  box(x: Range, y: Range, z: Range, finish: Finish): void {
    if (this.care === 'idle') return;
    const ranges = [x, y, z];
    const sizes = ranges.map(([low, high]) => high - low);
    const long = sizes.indexOf(Math.max(...sizes));
    const [u, v] = [ranges[(long + 1) % 3], ranges[(long + 2) % 3]];
    const pieces = this.care === 'lit' ? Math.ceil(sizes[long] / LIT_LENGTH) : 1;
    const turned = (point: Vec3): Vec3 => [
      point[(3 - long) % 3],
      point[(4 - long) % 3],
      point[(5 - long) % 3],
    ];
    const rings = Array.from({ length: pieces + 1 }, (_, ring) =>
      rectangle(u, v).map((corner) => turned([lerp(...ranges[long], ring / pieces), ...corner])),
    );
    this.#loft(rings, finish, WOODEN.includes(finish) ? turned([1, 0, 0]) : undefined);
  }

  /** A rectangle that stands `depth` proud of the wall at z = 0. */
  relief(x: Range, y: Range, depth: number, finish: Finish): void {
    const isUpright = WOODEN.includes(finish) && y[1] - y[0] > x[1] - x[0];
    this.#raise(rectangle(x, y), depth, finish, isUpright ? [0, 1, 0] : [1, 0, 0]);
  }

  /** A slanting timber on the wall at z = 0. */
  brace([x0, y0]: Point2, [x1, y1]: Point2, width: number, depth: number, finish: Finish): void {
    const length = lengthOf(x1 - x0, y1 - y0);
    const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
    const outline = rectangle([0, length], [-width / 2, width / 2]).map(
      ([along, aside]): Point2 => [x0 + along * dx - aside * dy, y0 + along * dy + aside * dx],
    );
    this.#raise(outline, depth, finish, [dx, dy, 0]);
  }

  /** Draws a convex profile of [z, y] points, clockwise with Z to the right, along X. */
  extrude(profile: readonly Point2[], x: Range, finish: Finish, grain?: Vec3): void {
    const rings = x.map((at) => profile.map(([z, y]): Vec3 => [at, y, z]));
    this.#loft(rings, finish, grain);
  }

  /** Turns a profile of [radius, y] points, from the bottom up, about Y. */
  lathe(profile: readonly Point2[], sides: number, finish: Finish): void {
    const headings = Array.from({ length: sides }, (_, side) => headingOf(-(side + 0.5) / sides));
    const rings = profile.map(([radius, y]) => headings.map(([x, z]): Vec3 => [radius * x, y, radius * z]));
    const grain: Vec3 | undefined = WOODEN.includes(finish) ? [0, 1, 0] : undefined;
    const slopes = profile
      .slice(1)
      .map(([radius, y], band) => unitOf(y - profile[band][1], profile[band][0] - radius, 0, 0) as Vec3);
    this.face(rings[0].toReversed(), finish);
    slopes.forEach((own, band) => {
      // Bands that meet at a gentle angle share a normal there.
      const [low, high] = [slopes[band - 1], slopes[band + 1]].map((other = own) =>
        dot(own, other) > 0.6 ? (unitOf(own[0] + other[0], own[1] + other[1], 0, 0) as Vec3) : own,
      );
      const around = ([out, up]: Vec3, side: number): Vec3 => [
        out * headings[side][0],
        up,
        out * headings[side][1],
      ];
      for (let side = 0; side < sides; side++) {
        const next = (side + 1) % sides;
        const corners = [rings[band][side], rings[band][next], rings[band + 1][next], rings[band + 1][side]];
        this.face(corners, finish, grain, [
          around(low, side),
          around(low, next),
          around(high, next),
          around(high, side),
        ]);
      }
    });
    this.face(rings[rings.length - 1], finish);
  }

  finish(): HouseMesh {
    const { positions, normals, grains, uvs, finishes, indices } = this.#lists;
    return {
      positions: new Float32Array(positions),
      normals: new Float32Array(normals),
      grains: new Float32Array(grains),
      uvs: new Float32Array(uvs),
      finishes: new Uint8Array(finishes),
      indices: new Uint16Array(indices),
    };
  }

  #raise(outline: readonly Point2[], depth: number, finish: Finish, grain: Vec3): void {
    const [foot, top] = [0, depth].map((z) => outline.map(([x, y]): Vec3 => [x, y, z]));
    this.face(top, finish, grain);
    if (this.care !== 'rough') this.#band(foot, top, finish, grain);
  }

  /** Each ring runs counter-clockwise as seen from the next. */
  #loft(rings: readonly Vec3[][], finish: Finish, grain?: Vec3): void {
    this.face(rings[0].toReversed(), finish, grain);
    for (let ring = 1; ring < rings.length; ring++) this.#band(rings[ring - 1], rings[ring], finish, grain);
    this.face(rings[rings.length - 1], finish, grain);
  }

  #band(from: readonly Vec3[], to: readonly Vec3[], finish: Finish, grain?: Vec3): void {
    for (let corner = 0; corner < from.length; corner++) {
      const next = (corner + 1) % from.length;
      this.face([from[corner], from[next], to[next], to[corner]], finish, grain);
    }
  }
}

export function rectangle([left, right]: Range, [low, high]: Range): Point2[] {
  return [
    [left, low],
    [right, low],
    [right, high],
    [left, high],
  ];
}

function unitOf(x: number, y: number, z: number, shortest: number): Vec3 | undefined {
  const length = lengthOf(x, y, z);
  return length > shortest ? [x / length, y / length, z / length] : undefined;
}

function normalOf(a: Vec3, b: Vec3, c: Vec3): Vec3 | undefined {
  return unitOf(...cross(minus(b, a), minus(c, a)), 1e-9);
}

/** A direction laid into a face, unless it stands nearly square to it. */
function flattened(grain: Vec3, normal: Vec3): Vec3 | undefined {
  const rise = dot(grain, normal);
  return unitOf(grain[0] - rise * normal[0], grain[1] - rise * normal[1], grain[2] - rise * normal[2], 0.1);
}

const levelOn = (normal: Vec3): Vec3 => unitOf(normal[2], 0, -normal[0], 0.1) ?? [1, 0, 0];

// Each shape is a metre high, and reaches a little under its foot, so that it sits on a slope.

import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import {
  type BufferGeometry,
  Float32BufferAttribute,
  InstancedBufferGeometry,
  LatheGeometry,
  Vector2,
} from 'three/webgpu';
import { GOLDEN_ANGLE } from '../../math/turns.ts';
import type { PropKind } from '../../world/strata/ambience.ts';
import { Random } from '../plants/models/random.ts';

/** A point of an outline, with a factor on the prop's colour there, and how much it glows. */
type Ring = readonly [radius: number, height: number, tone: number, glow: number];

const DRIPSTONE: Ring[] = [
  [0.44, -0.25, 0.55, 0],
  [0.27, 0, 0.6, 0],
  [0.17, 0.1, 0.7, 0],
  [0.16, 0.24, 0.8, 0],
  [0.11, 0.33, 0.6, 0],
  [0.115, 0.48, 0.85, 0],
  [0.075, 0.58, 0.65, 0],
  [0.075, 0.74, 0.9, 0],
  [0.045, 0.84, 0.75, 0],
  [0.035, 0.96, 1, 0],
  [0, 1, 1.1, 0],
];
const PRISM: Ring[] = [
  [0.075, -0.2, 0.5, 0.2],
  [0.11, 0.78, 1, 0.9],
  [0, 1, 1.5, 2],
];
const TOADSTOOL: Ring[] = [
  [0.07, -0.2, 0.5, 0],
  [0.04, 0.45, 0.7, 0.08],
  [0.045, 0.8, 1, 0.5],
  [0.34, 0.74, 1, 0.5],
  [0.29, 0.87, 0.55, 0.25],
  [0.15, 0.97, 0.35, 0.15],
  [0, 1, 0.3, 0.1],
];

function turned(rings: readonly Ring[], sides: number): BufferGeometry {
  const geometry = new LatheGeometry(
    rings.map(([radius, height]) => new Vector2(radius, height)),
    sides,
  );
  const looks = Array.from({ length: sides + 1 }, () => rings.flatMap(([, , tone, glow]) => [tone, glow]));
  return geometry.deleteAttribute('uv').setAttribute('look', new Float32BufferAttribute(looks.flat(), 2));
}

/** One of full size, and smaller ones around it that lean outwards. */
function tuft(one: BufferGeometry, count: number, spread: number, lean: number): BufferGeometry {
  const random = new Random('tuft');
  const members = Array.from({ length: count }, (_, index) => {
    const size = index === 0 ? 1 : random.between(0.35, 0.75);
    return one
      .clone()
      .scale(size, size, size)
      .rotateZ(-lean * (index === 0 ? 0.25 : random.between(0.6, 1.2)))
      .translate(index === 0 ? 0 : spread * random.between(0.6, 1.2), 0, 0)
      .rotateY(index * GOLDEN_ANGLE);
  });
  return mergeGeometries(members);
}

function faceted(geometry: BufferGeometry): BufferGeometry {
  const apart = geometry.toNonIndexed();
  apart.computeVertexNormals();
  return apart.setIndex([...Array(apart.getAttribute('position').count).keys()]);
}

const SHAPES: Record<PropKind, () => BufferGeometry> = {
  stalagmites: () => tuft(turned(DRIPSTONE, 7), 2, 0.24, 0),
  crystals: () => tuft(faceted(turned(PRISM, 6)), 5, 0.08, 0.7),
  mushrooms: () => tuft(turned(TOADSTOOL, 8), 3, 0.38, 0.3),
};

export function shapeOf(kind: PropKind): InstancedBufferGeometry {
  const { index, attributes } = SHAPES[kind]();
  return Object.assign(new InstancedBufferGeometry(), { index, attributes });
}

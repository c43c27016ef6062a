// Gives a `PatchMesh` its shape, normals and cover from the atlas. As a patch nears the distance at which its
// parent takes over, all three turn into the parent's, so that neighbours meet and the change can't be seen.
import {
  attribute,
  Fn,
  float,
  mix,
  normalLocal,
  positionGeometry,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { GroundInputs } from '../materials/ground-surface.ts';
import type { TileAtlas } from './tile-atlas.ts';
import type { TileVertex } from './tile-format.ts';

/** In cells. Edges that morphing matches differ only by rounding, which this much skirt covers. */
const SKIRT = { depth: 1 / 8, flare: 1 / 16 };

export interface PatchShapeOptions {
  /** The eye's X and Z from the mesh's position, with the tree's clearance as its Y. */
  readonly eye: Node<'vec3'>;
  /** The height of the mesh's position. */
  readonly datum: Node<'float'>;
  /** The tree's `morphRange`. */
  readonly morphRange: readonly [start: number, end: number];
}

export interface PatchShape extends GroundInputs {
  readonly position: Node<'vec3'>;
  /** The bits of the sets that the patch is in. */
  readonly sets: Node<'float'>;
}

export function patchShape(
  atlas: TileAtlas,
  { eye, datum, morphRange: [start, end] }: PatchShapeOptions,
): PatchShape {
  const [placement, cells, tiles, sets] = ['placement', 'cells', 'tiles', 'sets'].map((name) =>
    attribute<'vec4'>(name, 'vec4'),
  );
  const [tile, parentTile] = [tiles.x, tiles.y.max(0)].map((slot) => atlas.placeOf(slot));
  const quarter = vec2(tiles.z.mod(2), tiles.z.div(2).floor());
  // Vertices outside the part to be drawn collapse onto its edge.
  const vertex = positionGeometry.xz.clamp(cells.xy, cells.zw);
  const level = placement.xy.add(vertex.mul(placement.z));

  const widthsAway = vec3(level.x, 0, level.y).distance(eye).div(placement.z.mul(CHUNK_CELLS));
  const hasParent = tiles.y.add(1).min(1);
  const morph = widthsAway
    .sub(start)
    .div(end - start)
    .saturate()
    .mul(hasParent);

  // The parent has every other vertex. Its surface at any other lies halfway between two of those.
  const odd = vertex.mod(2);
  const [own, before, after] = [vertex, vertex.sub(odd), vertex.add(odd)].map((at) =>
    atlas.vertexAt(tile, at),
  );
  const morphed = <Name extends keyof TileVertex>(name: Name): TileVertex[Name] => {
    const [fine, a, b] = [own, before, after].map((each) => each[name] as Node<'vec4'>);
    return mix(fine, a.add(b).mul(0.5), morph) as TileVertex[Name];
  };

  const ownUv = atlas.normalUv(tile, vertex);
  const parentUv = atlas.normalUv(parentTile, quarter.mul(CHUNK_CELLS).add(vertex).mul(0.5));
  const normalAt = (fine: Node<'vec2'>, coarse: Node<'vec2'>, share: Node<'float'>): Node<'vec3'> =>
    mix(atlas.normalAt(fine), atlas.normalAt(coarse), share);
  // With multisampling, a pixel's centre can lie outside its triangle, and would read the next tile.
  const inside = <Type extends 'float' | 'vec2' | 'vec4'>(value: Node<Type>): Node<Type> =>
    varying(value).setInterpolation('perspective', 'centroid') as Node<Type>;

  // A skirt flares a little. An upright one is often seen edge-on, where its depth is wrong enough to show.
  const outwards = positionGeometry.xz
    .div(CHUNK_CELLS / 2)
    .sub(1)
    .trunc();
  const flared = level.sub(outwards.mul(positionGeometry.y).mul(placement.z.mul(SKIRT.flare)));
  const isLoose = vec4(tiles.w)
    .mul(vec4(1, 1 / 2, 1 / 4, 1 / 8))
    .floor()
    .mod(2);
  const isOnSide = outwards.xxyy.mul(vec4(-1, 1, -1, 1)).max(0);
  const skirt = placement.w.mul(isLoose.dot(isOnSide).min(1)).max(placement.z.mul(SKIRT.depth));
  const position = Fn(() => {
    normalLocal.assign(normalAt(ownUv, parentUv, morph));
    return vec3(flared.x, morphed('height').sub(datum).add(positionGeometry.y.mul(skirt)), flared.y);
  })();
  return {
    position,
    sets: sets.x,
    normal: normalAt(inside(ownUv), inside(parentUv), inside(morph)),
    cover: inside(morphed('cover')),
    stone: inside(morphed('stone')),
    canopy: inside(morphed('canopy')),
    daylight: float(1),
  };
}

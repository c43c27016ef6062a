// A tile is what a patch reads: a texel for each vertex, and a finer grid of normals.
import { mod, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { clamp } from '../../math/space.ts';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';

/** Texels along the side of a tile. Those on its edge repeat its neighbour's, so that filtering never leaves it. */
export const VERTEX_TEXELS = CHUNK_CELLS + 1;
export const normalTexels = (normalsPerCell: number): number => CHUNK_CELLS * normalsPerCell + 1;

export const MOST_NORMALS_PER_CELL = 4;

/**
 * Normals along the side of a cell, for a picture this many pixels high. They draw gullies that are too narrow
 * for the vertices. This puts them two to four pixels apart: finer ones would shimmer, and cost more to make.
 */
export function normalsPerCellFor(pictureHeight: number): number {
  return clamp(Math.ceil(pictureHeight / 270), 1, MOST_NORMALS_PER_CELL);
}

export interface TileVertex {
  /** In world metres. */
  readonly height: Node<'float'>;
  /** The weights of `MATERIALS`, four and four. */
  readonly cover: Node<'vec4'>;
  readonly stone: Node<'vec4'>;
  readonly canopy: Node<'float'>;
}

/** A float32 holds three bytes exactly. */
const BYTE_PLACES = vec3(1, 0x100, 0x1_0000);

const packBytes = (shares: Node<'vec3'>): Node<'float'> =>
  shares.saturate().mul(255).round().dot(BYTE_PLACES);
const unpackBytes = (packed: Node<'float'>): Node<'vec3'> =>
  mod(
    vec3(packed)
      .mul(vec3(1, 1 / 0x100, 1 / 0x1_0000))
      .floor(),
    0x100,
  ).div(255);

export function packVertex({ height, cover, stone, canopy }: TileVertex): Node<'vec4'> {
  return vec4(height, packBytes(cover.xyz), packBytes(stone.xyz), packBytes(vec3(cover.w, stone.w, canopy)));
}

export function unpackVertex(texel: Node<'vec4'>): TileVertex {
  const last = unpackBytes(texel.w);
  return {
    height: texel.x,
    cover: vec4(unpackBytes(texel.y), last.x),
    stone: vec4(unpackBytes(texel.z), last.y),
    canopy: last.z,
  };
}

/** Ground that is a height always faces up, so X and Z are enough. Level ground is stored exactly. */
export function packNormal(normal: Node<'vec3'>): Node<'vec4'> {
  return vec4(normal.xz.mul(127).add(127).div(255), 0, 1);
}

export function unpackNormal(texel: Node<'vec2'>): Node<'vec3'> {
  const level = texel.mul(255).sub(127).div(127).toVar();
  return vec3(level.x, level.dot(level).oneMinus().max(0).sqrt(), level.y);
}

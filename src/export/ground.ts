// The ground as glTF. Vertices carry its colour, which blends smoothly. Each triangle takes its detail from the picture
// of its main material, which averages grey, and is projected along the axis that the triangle faces most.

import type { Material } from '@gltf-transform/core';
import { type Axis, boxOfPoints, type Vec3 } from '../math/space.ts';
import { CHUNK_CELLS, chunkSize, type Surface } from '../mesh/chunk.ts';
import type { BuiltInName } from '../three/materials/built-in-sets.ts';
import type { ChunkMesh } from '../world/chunks/chunks.ts';
import { MATERIALS } from '../world/materials.ts';
import type { World } from '../world/world.ts';
import type { Block, Meshed } from './blocks.ts';
import { cached } from './cached.ts';
import { type Clip, Clipped } from './clip.ts';
import { colorGround, GROUND_LAYERS } from './ground-colors.ts';
import { groundPicture } from './pictures.ts';
import type { Scene } from './scene.ts';
import { Triangles } from './triangles.ts';

export type GroundMesh = Surface & Pick<ChunkMesh, 'materials' | 'daylight'>;

const SNOW = MATERIALS.indexOf('snow');
/** The grey of a layer's picture. Neither it nor a vertex's colour may pass 1, so it is also the brightest albedo. */
const greyOf = (layer: number): number => (layer === SNOW ? 0.88 : 0.42);

/** Ground whose cells are this many metres wide is too far off for trees, and takes their colour. */
const WOODED_CELL = 8;
/** The share of a material's glow that is left, on average, once its set has said where it shines. */
const MEAN_GLOW = 0.25;

export function addGround(
  scene: Scene,
  world: World,
  block: Block<Meshed<GroundMesh>>,
  clip: Clip | undefined,
): void {
  const byLayer = new Map<number, Triangles>();
  for (const { mesh } of block.items) addChunk(byLayer, world, block, mesh, clip, scene.hasTextures);
  if (byLayer.size === 0) return;

  const name = `ground ${block.name}`;
  const primitives = [...byLayer].map(([layer, triangles]) => {
    scene.counts.triangles += triangles.indices.length / 3;
    scene.cover(boxOfPoints(triangles.positions, 0, triangles.positions.length / 3), block.middle);
    return scene.primitive(triangles, materialOf(scene, layer));
  });
  scene.node('ground', name, block.middle).setMesh(scene.mesh(name, () => primitives));
}

function addChunk(
  byLayer: Map<number, Triangles>,
  world: World,
  { level, middle }: Block<unknown>,
  mesh: GroundMesh,
  clip: Clip | undefined,
  hasTextures: boolean,
): void {
  const clipped = new Clipped(mesh, clip);
  const { points, indices } = clipped;
  const normals = clipped.carry(mesh.normals, 3);
  const daylight = clipped.carry(mesh.daylight, 1);
  const { colors, layers } = colorGround({
    points,
    normals,
    daylight,
    materials: clipped.carry(mesh.materials, MATERIALS.length),
    canopies:
      chunkSize(level, world.voxelSize) < WOODED_CELL * CHUNK_CELLS ? undefined : canopiesAt(world, points),
  });

  const brightnessOf = (vertex: number): number => colors[3 * vertex + 1];
  const layerOf = (a: number, b: number, c: number): number => {
    const layer = layers[b] === layers[c] ? layers[b] : layers[a];
    return Math.max(brightnessOf(a), brightnessOf(b), brightnessOf(c)) > 1.2 * greyOf(layer) ? SNOW : layer;
  };
  const axisOf = (a: number, b: number, c: number): Axis => {
    const facing = (axis: Axis): number =>
      Math.abs(normals[3 * a + axis] + normals[3 * b + axis] + normals[3 * c + axis]);
    return facing(1) >= Math.max(facing(0), facing(2)) ? 1 : facing(0) > facing(2) ? 0 : 2;
  };

  const copy = (vertex: number, triangles: Triangles, layer: number, axis: Axis): number => {
    const at = 3 * vertex;
    const grey = hasTextures ? greyOf(layer) : 1;
    triangles.normal(normals[at], normals[at + 1], normals[at + 2]);
    triangles.color(colors[at] / grey, colors[at + 1] / grey, colors[at + 2] / grey);
    if (hasTextures) {
      // Coarse ground is seen from afar, where a picture at its true size would be lost. Tiles count from near the block.
      const metres = GROUND_LAYERS[layer].metres * (1 << level);
      const tilesAlong = (along: Axis): number =>
        points[at + along] / metres - Math.round(middle[along] / metres);
      triangles.uvs.push(tilesAlong(axis === 0 ? 2 : 0), axis === 1 ? tilesAlong(2) : -tilesAlong(1));
    }
    return triangles.position(points[at] - middle[0], points[at + 1] - middle[1], points[at + 2] - middle[2]);
  };

  // For each layer and axis, the index that each vertex has there.
  const copiesByKind = new Map<number, Int32Array>();
  for (let at = 0; at < indices.length; at += 3) {
    const layer = hasTextures ? layerOf(indices[at], indices[at + 1], indices[at + 2]) : 0;
    const axis = hasTextures ? axisOf(indices[at], indices[at + 1], indices[at + 2]) : 0;
    const triangles = cached(byLayer, layer, () => new Triangles());
    const copies = cached(copiesByKind, 3 * layer + axis, () => new Int32Array(layers.length).fill(-1));
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = indices[corner];
      if (copies[vertex] < 0) copies[vertex] = copy(vertex, triangles, layer, axis);
      triangles.indices.push(copies[vertex]);
    }
  }
}

function canopiesAt({ ground }: World, points: readonly number[]): Float32Array | undefined {
  const placeOf = (_: unknown, vertex: number): Vec3 => [
    points[3 * vertex],
    points[3 * vertex + 1],
    points[3 * vertex + 2],
  ];
  return ground?.canopiesAt(Array.from({ length: points.length / 3 }, placeOf));
}

function materialOf(scene: Scene, layer: number): Material {
  if (!scene.hasTextures) return scene.material('ground', (material) => material.setRoughnessFactor(0.95));
  const { set, color, glow, leastRoughness } = GROUND_LAYERS[layer];
  const name = set as BuiltInName;
  return scene.material(`ground ${name}`, (material) => {
    const texture = scene.texture(groundPicture(name, greyOf(layer)));
    material.setBaseColorTexture(texture).setRoughnessFactor(glow > 0 ? 0.3 : Math.max(leastRoughness, 0.85));
    if (glow === 0) return;
    const { r, g, b } = color.clone().multiplyScalar((glow * MEAN_GLOW) / greyOf(layer));
    material.setEmissiveTexture(texture).setEmissiveFactor([r, g, b]);
  });
}

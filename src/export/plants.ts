// Plants as glTF: one mesh for each model, and a node that instances it for each species in each square.
import type { Material, Mesh, Node } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { Triangle, Vector3 } from 'three/webgpu';
import { boxOfPoints, lerp, perAxis } from '../math/space.ts';
import { headingOf } from '../math/turns.ts';
import { BUILT_IN_MODELS, builtInShape } from '../three/plants/models/built-in.ts';
import { modelOf } from '../three/plants/models/model.ts';
import { radiusOf, type Shape } from '../three/plants/models/shape.ts';
import { SHEETS } from '../three/plants/models/sheets.ts';
import { layerOf, type PlantLayer } from '../world/plants/layers.ts';
import type { Plant } from '../world/plants/plants.ts';
import type { Species } from '../world/plants/recipe.ts';
import type { World } from '../world/world.ts';
import { cached } from './cached.ts';
import { barkPicture, leafPicture, meansOfSheet } from './pictures.ts';
import type { Scene } from './scene.ts';
import { splitByKind, type Triangles } from './triangles.ts';

export interface PlantOptions {
  /** Whether to leave out small sprays and twigs, as a view does from afar. */
  readonly coarse?: boolean;
  /** Without it, each plant is a node of its own, for programs that lack `EXT_mesh_gpu_instancing`. True by default. */
  readonly instancing?: boolean;
}

/** For species whose models only the user's own view has. */
const STAND_INS: Readonly<Record<PlantLayer, string>> = { tree: 'oak', shrub: 'hazel', herb: 'fern' };
/** A leaf's normal takes this many parts of its card's own to one of the crown's. */
const CARD_SHARE = 1.5;
/** The leaves of a model with so few triangles get backs of their own. */
const FEW_TRIANGLES = 100;
/** How far a back lies behind its front, in plant heights. Path tracers cull nothing, and need the two apart. */
const LEAF_THICKNESS = 0.002;

/** Each model's triangles by their surface: twice their sheet, and one more for leaves. */
const shapes = new Map<string, Map<number, Triangles>>();

/** Adds plants that stand near one another, since their places are float32s measured from the first. */
export function addPlants(
  scene: Scene,
  world: World,
  plants: readonly Plant[],
  { coarse = false, instancing = true }: PlantOptions,
): void {
  for (const species of world.plants?.species ?? []) {
    const own = plants.filter((plant) => plant.species === species.name);
    if (own.length === 0) continue;
    const model = builtInModelOf(species);
    const mesh = meshOf(scene, model, coarse);
    if (instancing) addInstances(scene, own).setMesh(mesh);
    else for (const plant of own) addSingle(scene, plant).setMesh(mesh);

    const shape = builtInShape(model);
    const radius = radiusOf(shape);
    const root = boxOfPoints(shape.position, 0, shape.position.length / 3).min[1];
    for (const { position, height } of own) {
      const reach = radius * height;
      scene.cover({ min: [-reach, root * height, -reach], max: [reach, height, reach] }, position);
    }
    scene.counts.plants += own.length;
  }
}

function builtInModelOf(species: Species): string {
  return BUILT_IN_MODELS.includes(modelOf(species)) ? modelOf(species) : STAND_INS[layerOf(species)];
}

function rotationOf({ turn }: Plant): [number, number, number, number] {
  const [cosine, sine] = headingOf(turn / 2);
  const length = Math.sqrt(sine * sine + cosine * cosine);
  return [0, sine / length, 0, cosine / length];
}

function addSingle(scene: Scene, plant: Plant): Node {
  const { species, position, height } = plant;
  return scene
    .node('plants', species, position)
    .setRotation(rotationOf(plant))
    .setScale([height, height, height]);
}

function addInstances(scene: Scene, plants: readonly Plant[]): Node {
  const [{ species, position: first }] = plants;
  const packed = (type: 'VEC3' | 'VEC4', numbersOf: (plant: Plant) => readonly number[]) =>
    scene.accessor(type, new Float32Array(plants.flatMap(numbersOf)));
  const instances = scene.document
    .createExtension(EXTMeshGPUInstancing)
    .createInstancedMesh()
    .setAttribute(
      'TRANSLATION',
      packed('VEC3', ({ position }) => perAxis((axis) => position[axis] - first[axis])),
    )
    .setAttribute('ROTATION', packed('VEC4', rotationOf))
    .setAttribute(
      'SCALE',
      packed('VEC3', ({ height }) => [height, height, height]),
    );
  return scene.node('plants', species, first).setExtension(EXTMeshGPUInstancing.EXTENSION_NAME, instances);
}

function meshOf(scene: Scene, model: string, isCoarse: boolean): Mesh {
  const name = isCoarse ? `coarse ${model}` : model;
  return scene.mesh(name, () =>
    [...cached(shapes, name, () => splitBySurface(model, isCoarse))].map(([surface, triangles]) =>
      scene.primitive(triangles, materialOf(scene, surface, hasBacks(builtInShape(model)))),
    ),
  );
}

const hasBacks = ({ indices }: Shape): boolean => indices.length <= 3 * FEW_TRIANGLES;
const isLeaf = (surface: number): boolean => surface % 2 === 1;

function splitBySurface(model: string, isCoarse: boolean): Map<number, Triangles> {
  const shape = builtInShape(model);
  const { uv, look } = shape;
  const position = isCoarse ? shape.coarse : shape.position;
  const indices = shape.indices.slice(0, isCoarse ? shape.coarseCount : undefined);
  const leant = faceOutwards(indices, position, shape);
  const normal = hasBacks(shape) ? shape.normal : leant;
  const surfaces = splitByKind(
    indices,
    position.length / 3,
    (vertex) => 2 * look[4 * vertex] + Math.sign(look[4 * vertex + 2]),
    (vertex, triangles) => {
      // A plain viewer has no shadows to darken the inside of a crown.
      const shade = look[4 * vertex + 3] * lerp(0.7, 1.3, look[4 * vertex + 1]);
      triangles.normal(normal[3 * vertex], normal[3 * vertex + 1], normal[3 * vertex + 2]);
      triangles.color(shade, shade, shade);
      triangles.uvs.push(uv[2 * vertex], uv[2 * vertex + 1]);
      return triangles.position(position[3 * vertex], position[3 * vertex + 1], position[3 * vertex + 2]);
    },
  );
  for (const [surface, triangles] of surfaces) if (isLeaf(surface) && hasBacks(shape)) addBacks(triangles);
  return surfaces;
}

/** A herb's normals point at the sky, so the back of a double-sided leaf would be black. These keep their front's. */
function addBacks({ positions, normals, colors, uvs, indices }: Triangles): void {
  indices.push(...indices.map((vertex) => vertex + positions.length / 3).reverse());
  positions.push(...positions.map((along, at) => along - LEAF_THICKNESS * normals[at]));
  for (const values of [normals, colors, uvs]) values.push(...values);
}

/**
 * A view gives both faces of a leaf one normal, which points out of its crown. glTF turns it round on the back face.
 * So each card's front is made the outer face, and its normals are leant towards its own, lest its back be black.
 */
function faceOutwards(indices: Uint32Array, positions: Float32Array, { normal, look }: Shape): Float32Array {
  const leant = normal.slice();
  const [triangle, own, outwards] = [new Triangle(), new Vector3(), new Vector3()];
  for (let at = 0; at < indices.length; at += 3) {
    const corners = indices.subarray(at, at + 3);
    [triangle.a, triangle.b, triangle.c].forEach((corner, index) => {
      corner.fromArray(positions, 3 * corners[index]);
    });
    if (look[4 * corners[0] + 2] === 0) continue;
    if (triangle.getNormal(own).dot(outwards.fromArray(normal, 3 * corners[0])) < 0) {
      corners.reverse();
      own.negate();
    }
    for (const vertex of corners)
      outwards
        .fromArray(normal, 3 * vertex)
        .addScaledVector(own, CARD_SHARE)
        .toArray(leant, 3 * vertex);
  }
  return leant;
}

function materialOf(scene: Scene, surface: number, isBacked: boolean): Material {
  const sheet = SHEETS[surface >> 1];
  const name = isLeaf(surface) ? `${sheet} ${isBacked ? 'leaf faces' : 'leaves'}` : sheet;
  return scene.material(name, (material) => {
    if (isLeaf(surface)) {
      // The smallest mipmaps are all of the mean alpha. A higher cut would strip distant trees bare.
      material
        .setAlphaMode('MASK')
        .setAlphaCutoff(0.8 * meansOfSheet(sheet).alpha)
        .setDoubleSided(!isBacked);
      material.setBaseColorTexture(scene.texture(leafPicture(sheet, !scene.hasTextures)));
    } else if (scene.hasTextures) {
      material.setBaseColorTexture(scene.texture(barkPicture(sheet)));
    } else {
      const { r, g, b } = meansOfSheet(sheet).color;
      material.setBaseColorFactor([r, g, b, 1]);
    }
  });
}

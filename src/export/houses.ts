// Houses as glTF. All those of a plan share its triangles, and each has the materials of its style.
import type { Material, Mesh } from '@gltf-transform/core';
import { Color, Quaternion, Vector3 } from 'three/webgpu';
import { TAU } from '../math/turns.ts';
import { bake, indoors, type Lighting, onLeaf, outdoors } from '../three/houses/baked-light.ts';
import { lookOf, PALETTE_COUNT } from '../three/houses/palettes.ts';
import { PATTERNS } from '../three/houses/patterns.ts';
import { FINISHES, type Finish, type HouseMesh } from '../world/houses/craft/mason.ts';
import type { House } from '../world/houses/house.ts';
import { closedShell, housePlan, planOfHouse } from '../world/houses/plan.ts';
import type { World } from '../world/world.ts';
import { cached } from './cached.ts';
import { finishPicture } from './pictures.ts';
import type { Scene } from './scene.ts';
import { splitByKind, type Triangles } from './triangles.ts';

type LitMesh = readonly [HouseMesh, Lighting];

/** A plain viewer lights a room as it does a street, so its colours are dimmed by its baked light, down to this share. */
const DIMMEST = 0.3;

/** By the plan, shell or door that they were made from. */
const shapes = new WeakMap<object, Map<Finish, Triangles>>();

/** @param isCoarse Whether to give the closed shell alone, with no rooms or doors. */
export function addHouse(scene: Scene, world: World, house: House, isCoarse: boolean): void {
  const { id, plan: name, position, facing, style, bounds } = house;
  const palette = Math.floor(style * PALETTE_COUNT);
  const node = scene
    .node('buildings', id, position)
    .setRotation(turnAbout([0, 1, 0], Math.atan2(facing[0], facing[1])));
  scene.cover(bounds);
  scene.counts.houses++;
  const meshOf = (label: string, source: object, parts: () => LitMesh[]): Mesh =>
    scene.mesh(`${label} ${palette}`, () =>
      [...cached(shapes, source, () => splitByFinish(parts()))].map(([finish, triangles]) =>
        scene.primitive(triangles, materialOf(scene, finish, palette)),
      ),
    );
  if (isCoarse) {
    node.setMesh(meshOf(`closed ${name}`, closedShell(name), () => [[closedShell(name), outdoors]]));
    return;
  }

  // A house whose cellar has been dug has a plan of its own.
  const [plan, own] = [housePlan(name), planOfHouse(house, world.cellars)];
  node.setMesh(
    meshOf(own === plan ? name : id, own, () => [
      [own.shell, outdoors],
      ...own.rooms.map((room): LitMesh => [room.mesh, indoors(own, room)]),
    ]),
  );
  for (const door of plan.doors) {
    const leaf = scene.document
      .createNode(`${door.name} door`)
      .setTranslation([...door.hinge])
      .setRotation(turnAbout(door.axis, world.doors.isOpen(house, door.name) ? TAU * door.swing : 0))
      .setMesh(meshOf(`${name} ${door.name} door`, door, () => [[door.mesh, onLeaf(plan, door)]]));
    node.addChild(leaf);
  }
}

function turnAbout(axis: readonly number[], radians: number): [number, number, number, number] {
  return new Quaternion().setFromAxisAngle(new Vector3(...axis), radians).toArray();
}

/** Its UVs are metres, over the width of the pattern that the finish has in the first palette. */
function splitByFinish(parts: readonly LitMesh[]): Map<Finish, Triangles> {
  const vertices = parts.flatMap(([mesh, lighting]) => {
    const baked = bake(mesh, lighting);
    return Array.from(mesh.finishes, (finish, at) => ({ mesh, at, baked, finish: FINISHES[finish] }));
  });
  let first = 0;
  const indices = parts.flatMap(([{ indices, finishes }]) => {
    first += finishes.length;
    return Array.from(indices, (index) => first - finishes.length + index);
  });

  return splitByKind(
    indices,
    vertices.length,
    (vertex) => vertices[vertex].finish,
    (vertex, triangles) => {
      const { mesh, at, baked, finish } = vertices[vertex];
      const { positions, normals, uvs } = mesh;
      const { metres } = PATTERNS[lookOf(finish, 0).pattern];
      const light =
        finish === 'pane' ? baked[4 * at] : DIMMEST + baked[4 * at] + baked[4 * at + 1] + baked[4 * at + 2];
      triangles.normal(normals[3 * at], normals[3 * at + 1], normals[3 * at + 2]);
      triangles.color(light, light, light);
      triangles.uvs.push(uvs[2 * at] / metres, uvs[2 * at + 1] / metres);
      return triangles.position(positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]);
    },
  );
}

function materialOf(scene: Scene, finish: Finish, palette: number): Material {
  const look = lookOf(finish, palette);
  const { first, second, roughness, glow } = look;
  const name = `${finish} ${[first, second].map((hex) => new Color(hex).getHexString()).join('-')}`;
  return scene.material(name, (material) => {
    const { r, g, b } = new Color(first).lerp(new Color(second), 0.5);
    material.setRoughnessFactor(roughness);
    if (glow > 0) material.setEmissiveFactor([r, g, b]);
    if (scene.hasTextures) material.setBaseColorTexture(scene.texture(finishPicture(name, look)));
    else material.setBaseColorFactor([r, g, b, 1]);
  });
}

// Meshes, houses and plants as a glTF document, and that as a file's bytes. Both are pure, and need no GPU.
import { type Document, VertexLayout, WebIO } from '@gltf-transform/core';
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import type { Box } from '../math/space.ts';
import type { WaterSheet } from '../world/chunks/water-sheet.ts';
import type { House } from '../world/houses/house.ts';
import type { Plant } from '../world/plants/plants.ts';
import type { World } from '../world/world.ts';
import { blocksOfMeshes, type Meshed, quantumAt } from './blocks.ts';
import { addGround, type GroundMesh } from './ground.ts';
import type { Host } from './host.ts';
import { addHouse } from './houses.ts';
import { addPlants, type PlantOptions } from './plants.ts';
import { type FilledDocument, Scene, type SceneOptions } from './scene.ts';
import { addWater } from './water.ts';

export interface Contents {
  readonly ground?: readonly Meshed<GroundMesh>[];
  readonly water?: readonly Meshed<WaterSheet>[];
  readonly houses?: readonly House[];
  readonly plants?: readonly Plant[];
}

export interface DocumentOptions extends SceneOptions, PlantOptions {
  /** Where ground and water are cut off. Houses and plants stay whole. */
  readonly box?: Box;
  /** Whether houses are closed shells, and plants lack their detail. False by default. */
  readonly coarse?: boolean;
}

export function documentOf(
  world: World,
  { ground = [], water = [], houses = [], plants = [] }: Contents,
  options: DocumentOptions,
  host: Host,
): Promise<FilledDocument> {
  const { box, coarse = false } = options;
  const { voxelSize } = world;
  const coarsest = [...ground, ...water].reduce((most, { level }) => Math.max(most, level), 0);
  const clip = box && { box, quantum: quantumAt(coarsest, voxelSize) };
  const scene = new Scene(options);
  for (const block of blocksOfMeshes(ground, voxelSize)) addGround(scene, world, block, clip);
  for (const block of blocksOfMeshes(water, voxelSize)) addWater(scene, block, clip);
  for (const house of houses) addHouse(scene, world, house, coarse);
  addPlants(scene, world, plants, options);
  return scene.finish(host);
}

/** With `meshopt`, normals are rounded to 8 bits. Positions lose nothing, so the ground stays closed. */
export async function glbOf(document: Document, { meshopt = false } = {}): Promise<Uint8Array<ArrayBuffer>> {
  // three.js uses packed attributes as they are, where many of its tools stumble on interleaved ones.
  const io = new WebIO().setVertexLayout(VertexLayout.SEPARATE).registerExtensions([EXTMeshGPUInstancing]);
  if (meshopt) {
    const { MeshoptEncoder } = await import('meshoptimizer/encoder');
    await MeshoptEncoder.ready;
    io.registerExtensions([EXTMeshoptCompression, KHRMeshQuantization]);
    io.registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
    document.createExtension(KHRMeshQuantization).setRequired(true);
    document
      .createExtension(EXTMeshoptCompression)
      .setRequired(true)
      .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.FILTER });
  }
  return io.writeBinary(document);
}

// The ground and water of a tile, as the meshes of its chunks.

import { quantumAt } from '../../export/blocks.ts';
import type { ExportPart } from '../../export/parts.ts';
import { chunksIn, spanOf } from '../../export/spans.ts';
import { type Box, boxContains } from '../../math/space.ts';
import { type ChunkKey, chunkBox, chunkSize } from '../../mesh/chunk.ts';
import type { ChunkMesh } from '../../world/chunks/chunks.ts';
import type { WaterSheet } from '../../world/chunks/water-sheet.ts';
import type { World } from '../../world/world.ts';
import { clip, type Mesh } from './meshes.ts';
import type { Plan, Tile } from './plan.ts';

export interface Column {
  readonly tile: Tile;
  readonly ground: ChunkMesh[];
  readonly water: WaterSheet[];
}

/** A column is cut across once it has this many triangles. */
const MOST_TRIANGLES = 100_000;

/** Meshes a tile. Returns it whole, or if it `mayCut` and is crowded, as a stack of tiles. */
export function meshColumn(
  world: World,
  plan: Plan,
  tile: Tile,
  parts: readonly ExportPart[],
  mayCut = false,
): Column[] {
  const stack: Column[] = [{ tile, ground: [], water: [] }];
  if (!plan.hasSurfaces(tile) || !(parts.includes('ground') || parts.includes('water'))) return stack;

  const box = plan.boxOf(tile);
  const size = chunkSize(tile.level, world.voxelSize);
  let triangles = 0;
  for (const [y, keys] of layersOf(chunksIn(world, spanOf(box, tile.level, world.voxelSize)))) {
    const layer = meshLayer(world, box, keys, parts);
    const added = layer.ground.reduce((sum, { indices }) => sum + indices.length / 3, 0);
    if (mayCut && triangles > 0 && triangles + added > MOST_TRIANGLES) {
      const below = stack.pop() as Column;
      stack.push({ ...below, tile: { ...below.tile, top: y * size } });
      stack.push({ tile: { ...tile, bottom: y * size }, ground: [], water: [] });
      triangles = 0;
    }
    triangles += added;
    stack[stack.length - 1].ground.push(...layer.ground);
    stack[stack.length - 1].water.push(...layer.water);
  }
  return stack;
}

/** From the bottom up. */
function layersOf(keys: Iterable<ChunkKey>): [y: number, keys: ChunkKey[]][] {
  const layers = new Map<number, ChunkKey[]>();
  for (const key of keys) layers.set(key.y, [...(layers.get(key.y) ?? []), key]);
  return [...layers].sort(([a], [b]) => a - b);
}

function meshLayer(
  world: World,
  box: Box,
  keys: readonly ChunkKey[],
  parts: readonly ExportPart[],
): Omit<Column, 'tile'> {
  const layer: Omit<Column, 'tile'> = { ground: [], water: [] };
  for (const key of keys) {
    const request = { ...key, simplified: key.level > 0 };
    const { min, max } = chunkBox(key, world.voxelSize);
    const isInside = boxContains(box, ...min) && boxContains(box, ...max);
    const keep = <M extends Mesh>(meshes: M[], mesh: M | null): void => {
      const kept =
        mesh && !isInside ? clip(mesh, { box, quantum: quantumAt(key.level, world.voxelSize) }) : mesh;
      if (kept) meshes.push(kept);
    };
    // `meshChunk` tries no proof of its own on a simplified chunk.
    if (parts.includes('ground') && (!request.simplified || world.surveyChunk(request).ground))
      keep(layer.ground, world.meshChunk(request));
    if (parts.includes('water')) keep(layer.water, world.meshWater(request));
  }
  return layer;
}

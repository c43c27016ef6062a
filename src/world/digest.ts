import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { checkBox } from '../math/check.ts';
import { KarstError } from '../math/error.ts';
import { checkWorld } from '../math/options.ts';
import { type Box, boxAround, perAxis } from '../math/space.ts';
import { CHUNK_CELLS, chunkSize } from '../mesh/chunk.ts';
import type { World } from './world.ts';

/** At the default voxel size, a cube a kilometre wide. */
const MOST_CHUNKS = 262_144;

/**
 * The SHA-256, in hex, of the densities and meshes of the level-0 chunks that `box` overlaps: by default,
 * those around the spawn. It is the same on every machine.
 */
export function hashWorld(world: World, box?: Box): string {
  checkWorld(world);
  const side = chunkSize(0, world.voxelSize);
  const region = box ?? boxAround(world.spawn(), [1.5 * side, side, 1.5 * side]);
  checkBox(region, 'box');
  const first = perAxis((axis) => Math.floor(region.min[axis] / side) + 0);
  const counts = perAxis((axis) => Math.max(Math.ceil(region.max[axis] / side) - first[axis], 1));
  const total = counts[0] * counts[1] * counts[2];
  if (total > MOST_CHUNKS)
    throw new KarstError(`the box overlaps ${total} chunks; the limit is ${MOST_CHUNKS}`);

  const hash = sha256.create();
  const add = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
    hash.update(new Uint8Array(buffer, byteOffset, byteLength));
  const samples = new Float32Array(CHUNK_CELLS * CHUNK_CELLS * CHUNK_CELLS);
  for (let z = first[2]; z < first[2] + counts[2]; z++) {
    for (let y = first[1]; y < first[1] + counts[1]; y++) {
      for (let x = first[0]; x < first[0] + counts[0]; x++) {
        const origin = [x * side, y * side, z * side] as const;
        add(world.sampleGrid({ origin, step: world.voxelSize, size: perAxis(() => CHUNK_CELLS) }, samples));
        const mesh = world.meshChunk({ x, y, z, level: 0 });
        if (mesh) [mesh.positions, mesh.normals, mesh.indices, mesh.materials, mesh.daylight].forEach(add);
      }
    }
  }
  return bytesToHex(hash.digest());
}

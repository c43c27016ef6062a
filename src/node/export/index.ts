// The GLB writer is loaded when it is first used, since it brings large libraries that other commands do not need.

import { type Estimate, estimateOf } from '../../export/estimate.ts';
import type { GlbResult } from '../../export/glb.ts';
import { checkAhead } from '../../export/limits.ts';
import { GLB_DEFAULTS, type GlbOptions, orderOf } from '../../export/order.ts';
import { snapshotOf } from '../../export/snapshot.ts';
import type { World } from '../../world/world.ts';
import { checkReplaceable, replaceFiles } from '../files/replace-files.ts';
import { NODE } from './host.ts';

export type { ExportOptions } from '../../export/order.ts';
export { EXPORT_PARTS, type ExportPart } from '../../export/parts.ts';
export {
  exportHeightmap,
  type HeightmapOptions,
  type HeightmapResult,
  type HeightmapScale,
} from './heightmap.ts';
export { type Estimate, GLB_DEFAULTS, type GlbOptions, type GlbResult };

/** Writes a box of a world, as it is now, as a GLB, with no GPU. If it fails, the file is left as it was. */
export async function exportGlb(world: World, file: string, options: GlbOptions): Promise<GlbResult> {
  const order = orderOf(world, options, NODE);
  const snapshot = snapshotOf(world);
  await checkReplaceable(file);
  checkAhead(snapshot, order);
  const { makeGlb } = await import('../../export/glb.ts');
  const { data, ...result } = await makeGlb(snapshot, file, order, options);
  await replaceFiles(new Map([[file, data]]));
  options.onProgress?.(1);
  return result;
}

/** About how large `exportGlb` would make the file, from a sample of the box. */
export function estimateGlb(world: World, options: GlbOptions): Estimate {
  return estimateOf(world, orderOf(world, options, NODE));
}

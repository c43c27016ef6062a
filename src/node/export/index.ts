// The GLB writer is loaded when it is first used, since it brings large libraries that other commands do not need.
import type { World } from '../../world/world.ts';
import { checkReplaceable } from '../replace-files.ts';
import { type Estimate, estimateOf } from './estimate.ts';
import type { GlbResult } from './glb.ts';
import { checkAhead, SAMPLES } from './limits.ts';
import { GLB_DEFAULTS, type GlbOptions, orderOf } from './order.ts';
import { snapshotOf } from './snapshot.ts';

export {
  exportHeightmap,
  type HeightmapOptions,
  type HeightmapResult,
  type HeightmapScale,
} from './heightmap.ts';
export type { ExportOptions } from './order.ts';
export { EXPORT_PARTS, type ExportPart } from './parts.ts';
export { type Estimate, GLB_DEFAULTS, type GlbOptions, type GlbResult };

/** Writes a box of a world, as it is now, as a GLB, with no GPU. If it fails, the file is left as it was. */
export async function exportGlb(world: World, file: string, options: GlbOptions): Promise<GlbResult> {
  const order = orderOf(world, options);
  const snapshot = snapshotOf(world);
  await checkReplaceable(file);
  checkAhead(snapshot, order);
  return (await import('./glb.ts')).writeGlb(snapshot, file, order, options);
}

/** About how large `exportGlb` would make the file, from a sample of the box. */
export function estimateGlb(world: World, options: GlbOptions): Estimate {
  return estimateOf(world, orderOf(world, options), SAMPLES.close);
}

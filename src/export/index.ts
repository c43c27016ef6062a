// `karst/export`: a GLB made in a browser, on its page or in a worker.
import { KarstError } from '../math/error.ts';
import type { World } from '../world/world.ts';
import { type Glb, makeGlb } from './glb.ts';
import { BROWSER } from './host.ts';
import { checkAhead } from './limits.ts';
import { type GlbOptions, orderOf } from './order.ts';
import { snapshotOf } from './snapshot.ts';

export type { Glb, GlbResult } from './glb.ts';
export { type ExportOptions, GLB_DEFAULTS, type GlbOptions } from './order.ts';
export { EXPORT_PARTS, type ExportPart } from './parts.ts';

/**
 * Makes a box of a world, as it is now, into a GLB. It needs no GPU, and no DOM but `OffscreenCanvas`.
 *
 * @example
 * const { data } = await encodeGlb(world, { box: { min: [0, -50, 0], max: [100, 200, 100] } });
 * const url = URL.createObjectURL(new Blob([data], { type: 'model/gltf-binary' }));
 */
export async function encodeGlb(world: World, options: GlbOptions): Promise<Glb> {
  if (typeof OffscreenCanvas === 'undefined')
    throw new KarstError("encodeGlb needs a browser's OffscreenCanvas; in Node, use exportGlb of karst/node");
  const order = orderOf(world, options, BROWSER);
  const snapshot = snapshotOf(world);
  checkAhead(snapshot, order);
  const glb = await makeGlb(snapshot, 'the GLB', order, options);
  options.onProgress?.(1);
  return glb;
}

import { expose } from 'comlink';
import { type HouseDoor, readSave } from 'karst';
import { encodeGlb, type GlbOptions } from 'karst/export';
import type { Job } from '../run-job.ts';

export interface GlbOrder {
  /** The world with its edits, from `exportSave`. */
  readonly save: Uint8Array;
  /** A save does not hold them. */
  readonly doors: readonly (HouseDoor & { readonly isOpen: boolean })[];
  readonly options: GlbOptions;
}

const exportGlb: Job<GlbOrder, Blob> = async ({ save, doors, options }, onProgress) => {
  const world = readSave(save);
  for (const { house, name, isOpen } of doors) world.doors.setOpen(house, name, isOpen);
  // The other cores are the game's.
  const { data } = await encodeGlb(world, { ...options, workers: 0, onProgress });
  return new Blob([data], { type: 'model/gltf-binary' });
};

expose(exportGlb);

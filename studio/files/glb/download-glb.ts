import { type Box, exportSave, housePlan, type Vec3, type World } from 'karst';
import { downloadBlob } from '../../ui/download.ts';
import { showNotice } from '../../ui/messages.ts';
import { runJob } from '../run-job.ts';
import type { GlbOrder } from './glb.worker.ts';

/** Metres across the widest box that has full detail throughout. */
const WIDEST_IN_FULL = 128;
/** Metres over and under the land that a box takes in, for overhangs and dug pits. */
const MARGIN = 32;
/** Metres from the player within which an export gives houses their doors. */
const DOOR_REACH = 160;

/** Downloads the world around the player's feet, `side` metres across, with those feet at its origin. */
export async function downloadGlb(world: World, feet: Vec3, side: number): Promise<void> {
  const [x, y, z] = feet.map(Math.round);
  const origin: Vec3 = [x, y, z];
  const options = {
    box: boxAround(world, origin, side),
    origin,
    focus: side > WIDEST_IN_FULL ? feet : undefined,
  };
  const doors = world.houses({ near: feet, radius: DOOR_REACH }).flatMap((house) =>
    housePlan(house.plan).doors.map(({ name }) => ({
      house,
      name,
      isOpen: world.doors.isOpen(house, name),
    })),
  );
  const order: GlbOrder = { save: exportSave(world), doors, options };
  const worker = new Worker(new URL('./glb.worker.ts', import.meta.url), { type: 'module' });
  const glb = await runJob<GlbOrder, Blob>(worker, order, 'Exporting a GLB');
  if (!glb) return;
  const name = `world-${world.seed}.glb`;
  downloadBlob(glb, name);
  showNotice(`${name}: ${(glb.size / 1e6).toFixed(1)} MB`);
}

/** A cube, drawn out to hold the land over or under it, so that no hill is cut off and a flier gets the ground. */
function boxAround({ ground }: World, [x, y, z]: Vec3, side: number): Box {
  const half = side / 2;
  const [low, high] = ground?.bounds(x - half, z - half, x + half, z + half) ?? [y, y];
  return {
    min: [x - half, Math.min(y - half, Math.floor(low) - MARGIN), z - half],
    max: [x + half, Math.max(y + half, Math.ceil(high) + MARGIN), z + half],
  };
}

// Saves as files on the player's own disk.
import { exportSave, importBrowserSave, listBrowserSaves, type World } from 'karst';
import { downloadBlob } from '../ui/download.ts';
import { nextIn, seriesOf } from './save-names.ts';

export function download(world: World): void {
  downloadBlob(new Blob([exportSave(world)]), `world-${world.seed}.karst`);
}

/** Stores a copy under a name that is free, and returns that name. */
export async function upload(file: File): Promise<string> {
  const name = nextIn(seriesOf(file.name), await listBrowserSaves());
  await importBrowserSave(name, file);
  return name;
}

// Saves as files on the player's own disk.
import { exportSave, importBrowserSave, listBrowserSaves, type World } from 'karst';
import { create } from '../ui/page.ts';
import { nextIn, seriesOf } from './save-names.ts';

/** Long enough for the browser to have started reading it. */
const LINK_LIFE_MS = 60_000;

export function download(world: World): void {
  const href = URL.createObjectURL(new Blob([exportSave(world)]));
  create('a', { href, download: `world-${world.seed}.karst` }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

/** Stores a copy under a name that is free, and returns that name. */
export async function upload(file: File): Promise<string> {
  const name = nextIn(seriesOf(file.name), await listBrowserSaves());
  await importBrowserSave(name, file);
  return name;
}

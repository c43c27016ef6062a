import { create } from './page.ts';

/** Long enough for the browser to have started reading it. */
const LINK_LIFE_MS = 60_000;

/** Has the browser put a file on the player's disk. */
export function downloadBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

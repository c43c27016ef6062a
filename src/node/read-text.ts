import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** What stands for bytes that are no text. */
export const UNREADABLE = '\uFFFD';

/** Decodes as a browser does: UTF-8, or the UTF-16 that a byte order mark announces. */
export async function readText(file: string): Promise<string> {
  return legacyHookDecode(await readFile(file));
}

import { readFile } from 'node:fs/promises';
import type { Sharp, SharpOptions } from 'sharp';

/** Given a path, sharp would cache the file by its name, and read brackets in that as options. */
export async function openPicture(file: string, options: SharpOptions): Promise<Sharp> {
  const [bytes, { default: sharp }] = await Promise.all([readFile(file), import('sharp')]);
  return sharp(bytes, { failOn: 'error', ...options });
}

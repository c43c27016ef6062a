import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { encode } from 'fast-png';
import { folderWith } from './command.ts';

/** A PNG whose every pixel is `shade(u, v)`: one to four numbers from 0 to 1. V runs down. */
export function png(shade, { width = 32, height = 32, depth = 8 } = {}) {
  const values = Array.from({ length: width * height }, (_, i) =>
    shade(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height),
  );
  const data = (depth === 8 ? Uint8Array : Uint16Array).from(values.flat(), (value) =>
    Math.round(value * (2 ** depth - 1)),
  );
  return encode({ width, height, depth, channels: values[0].length, data });
}

export const plain = (...color) => png(() => color);

/** A folder with these files, at any depth, until the test ends. */
export async function folderOfScans(files) {
  const folder = await folderWith();
  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), bytes);
  }
  return folder;
}

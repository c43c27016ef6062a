import { readFile } from 'node:fs/promises';
import { KarstError } from '../../index.ts';
import type { Hdri } from '../../three/index.ts';
import { reasonFor } from '../files/reason.ts';

/** Reads a `.hdr` or `.exr` panorama, for a view's `hdri`. */
export async function loadHdri(file: string): Promise<Hdri> {
  const bytes = await readFile(file).catch((cause) => {
    throw new KarstError(`cannot load ${file}: ${reasonFor(cause)}`, { cause });
  });
  // Loaded on use, so that the rest of `karst/node` starts quickly.
  const { readHdri } = await import('../../three/light/read-hdri.ts');
  return readHdri(bytes, file);
}

import { FloatType } from 'three/webgpu';
import { KarstError, show } from '../../math/error.ts';
import { Hdri } from './hdri.ts';
import type { Panorama } from './panorama.ts';

/** `HDRLoader` reads a file that is cut short as if it ended in black, but throws if it runs into zeros. */
const PADDING = 256;

/**
 * Reads a Radiance `.hdr` or an OpenEXR file that holds an equirectangular panorama.
 *
 * @param name What errors call the file.
 * @example
 * const hdri = await readHdri(await (await fetch('sky.hdr')).arrayBuffer());
 */
export async function readHdri(bytes: ArrayBuffer | Uint8Array, name = 'the HDRI'): Promise<Hdri> {
  if (!(bytes instanceof ArrayBuffer || bytes instanceof Uint8Array)) {
    throw new KarstError(
      `readHdri takes a file's bytes, as an ArrayBuffer or a Uint8Array, not ${show(bytes)}`,
    );
  }
  try {
    return new Hdri(await decode(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes)));
  } catch (cause) {
    const { message } = cause as Error;
    const reason =
      cause instanceof KarstError
        ? message
        : `it is damaged or cut short (${message.replace(/^THREE\.\w+: /, '')})`;
    throw new KarstError(`cannot load ${name}: ${reason}`, { cause });
  }
}

async function decode(bytes: Uint8Array): Promise<Panorama> {
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if (magic === 'v/1\u0001') {
    const { EXRLoader } = await import('three/addons/loaders/EXRLoader.js');
    return new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer) as Panorama;
  }
  if (!magic.startsWith('#?')) throw new KarstError('it is neither a Radiance .hdr file nor an OpenEXR file');

  const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
  const padded = new Uint8Array(bytes.length + PADDING);
  padded.set(bytes);
  const { width, height, data } = new HDRLoader().setDataType(FloatType).parse(padded.buffer) as Panorama;
  const [row, length] = [4 * width, 4 * width * height];
  // Rows that are not compressed are handed on as they lie, padding and all.
  if (data.length !== length && data.length < length + PADDING) throw new Error('rows are missing');
  for (let low = 0, high = length - row; low < high; low += row, high -= row) {
    const held = data.slice(low, low + row);
    data.copyWithin(low, high, high + row).set(held, high);
  }
  return { width, height, data: data.subarray(0, length) };
}

// The pictures of an export. They are the view's own, painted on the CPU, and each is encoded once in a thread.
import { encode as encodePng } from 'fast-png';
import { Color } from 'three/webgpu';
import { lerp } from '../math/space.ts';
import type { FinishLook } from '../three/houses/palettes.ts';
import { createPatternTexture, PATTERN_NAMES } from '../three/houses/patterns.ts';
import { type BuiltInName, builtInSet } from '../three/materials/built-in-sets.ts';
import { SPAN } from '../three/materials/sheet.ts';
import { decodeSrgb, encodeSrgb, meansOf } from '../three/materials/texture-set.ts';
import { paintSheets, SHEETS, type Sheet } from '../three/plants/models/sheets.ts';
import { cached } from './cached.ts';
import type { Host, Texels } from './host.ts';

export interface Picture {
  readonly name: string;
  readonly mimeType: 'image/jpeg' | 'image/png';
  encode(host: Host): Promise<Uint8Array>;
}

const JPEG_QUALITY = 0.85;

const encoded = new Map<string, Promise<Uint8Array>>();

function opaque(name: string, paint: () => Texels): Picture {
  const encode = (host: Host): Promise<Uint8Array> =>
    cached(encoded, name, () => host.encodeJpeg(paint(), JPEG_QUALITY));
  return { name, mimeType: 'image/jpeg', encode };
}

function cutOut(name: string, paint: () => Texels): Picture {
  const encode = async (): Promise<Uint8Array> => {
    const { side, data } = paint();
    return encodePng({ width: side, height: side, data });
  };
  return { name, mimeType: 'image/png', encode: () => cached(encoded, name, encode) };
}

/** A set of the ground's, tinted so that it averages a grey of this linear brightness. Vertices give it its colour. */
export function groundPicture(name: BuiltInName, grey: number): Picture {
  return opaque(name, () => {
    const set = builtInSet(name, SPAN);
    const tints = [...meansOf(set).color].map((mean) =>
      new Uint8Array(256).map((_, byte) => encodeSrgb((decodeSrgb(byte) * grey) / mean)),
    );
    const data = new Uint8Array(set.color.length);
    for (let at = 0; at < data.length; at += 4) {
      for (let channel = 0; channel < 3; channel++)
        data[at + channel] = tints[channel][set.color[at + channel]];
    }
    return { side: set.side, data };
  });
}

export function finishPicture(name: string, { pattern, first, second }: FinishLook): Picture {
  return opaque(name, () => {
    const { side, data: texels } = layerOf(createPatternTexture().image, PATTERN_NAMES.indexOf(pattern));
    const [from, to] = [first, second].map((hex) => [...new Color(hex)]);
    const data = new Uint8Array(texels.length);
    for (let at = 0; at < data.length; at += 4) {
      const shade = texels[at + 2] / 127.5;
      const blend = texels[at + 3] / 255;
      for (let channel = 0; channel < 3; channel++)
        data[at + channel] = encodeSrgb(shade * lerp(from[channel], to[channel], blend));
    }
    return { side, data };
  });
}

export const barkPicture = (sheet: Sheet): Picture => opaque(sheet, () => texelsOf(sheet));

export function leafPicture(sheet: Sheet, isSmall: boolean): Picture {
  return isSmall
    ? cutOut(`${sheet} leaves, small`, () => halved(texelsOf(sheet)))
    : cutOut(`${sheet} leaves`, () => texelsOf(sheet));
}

/** What a sheet comes to from afar. The colour is linear. */
export function meansOfSheet(sheet: Sheet): { color: Color; alpha: number } {
  const { side, data } = texelsOf(sheet);
  const color = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  const means = meansOf({ side, aspect: 1, color, surface: color });
  return { color: means.color, alpha: means.height };
}

const texelsOf = (sheet: Sheet): Texels => layerOf(paintSheets().image, SHEETS.indexOf(sheet));

function layerOf({ width, data }: { width: number; data: unknown }, layer: number): Texels {
  const bytes = 4 * width * width;
  return { side: width, data: (data as Uint8Array).subarray(layer * bytes, (layer + 1) * bytes) };
}

/** Image libraries weigh colours by their alphas, which would blacken the clear texels that filtering blends in. */
function halved({ side, data }: Texels): Texels {
  const half = side / 2;
  const meanAt = (_: number, at: number): number => {
    const first = 8 * (Math.floor(at / (4 * half)) * side + ((at >> 2) % half)) + (at % 4);
    return (data[first] + data[first + 4] + data[first + 4 * side] + data[first + 4 * side + 4] + 2) >> 2;
  };
  return { side: half, data: new Uint8Array(4 * half * half).map(meanAt) };
}

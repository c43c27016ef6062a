// Reads scanned sets. Only the decoding of a picture differs between Node and browsers.
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { checkKeys } from '../../math/options.ts';
import { list, object, text } from '../../math/schema.ts';
import { MATERIAL_SETTINGS, type MaterialOptions, type Materials, parseMaterials } from './catalogue.ts';
import { type MapKind, mapNameOf } from './map-names.ts';
import { type Maps, packMaps } from './pack-maps.ts';
import type { TextureSet } from './texture-set.ts';

/** A material whose pictures are still files. It is plain data. */
export interface MaterialSource extends Omit<MaterialOptions, 'set'> {
  /** The maps of one set, which their names tell apart. Only the colour map is needed. */
  readonly files?: readonly string[];
}

/** By name, as for `Materials`. */
export type MaterialSources = Readonly<Record<string, MaterialSource>>;

/** How scanned sets are decoded. */
export interface LoadOptions {
  /** The texels along a side that every map is scaled to: a power of two, 16 to 2048. The default is 1024. */
  readonly resolution?: number;
}

/** Decodes a file to a square of RGBA bytes, with no colour management, and gives its own width over its height. */
export type Decoder = (file: string, side: number) => Promise<{ texels: ArrayLike<number>; aspect: number }>;

const RESOLUTIONS = [16, 32, 64, 128, 256, 512, 1024, 2048];
const sourceSchema = object({ ...MATERIAL_SETTINGS, files: z.optional(list(text(8192), 1, 100)) });

/** A map that is not worth reading if the set has any of these. */
const BETTER: { [Kind in MapKind]?: MapKind[] } = {
  normalDx: ['normalGl'],
  normal: ['normalGl', 'normalDx'],
  roughness: ['arm'],
  occlusion: ['arm'],
};

/**
 * Fetches scanned sets in a browser, for a view's `materials`.
 *
 * @example
 * const materials = await loadMaterials({
 *   rock: { files: ['/scans/Rock023_1K-JPG_Color.jpg', '/scans/Rock023_1K-JPG_NormalGL.jpg'], metres: 4 },
 * });
 */
export function loadMaterials(sources: MaterialSources, options?: LoadOptions): Promise<Materials> {
  return decodeMaterials(sources, fetchPicture, options);
}

async function fetchPicture(url: string, side: number): ReturnType<Decoder> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bitmap = await createImageBitmap(await response.blob(), { colorSpaceConversion: 'none' });
  const context = new OffscreenCanvas(side, side).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, side, side);
  const aspect = bitmap.width / bitmap.height;
  bitmap.close();
  return { texels: context.getImageData(0, 0, side, side).data, aspect };
}

export async function decodeMaterials(
  sources: MaterialSources,
  decode: Decoder,
  options: LoadOptions = {},
): Promise<Materials> {
  checkKeys(options, ['resolution']);
  const { resolution = 1024 } = options;
  if (!RESOLUTIONS.includes(resolution))
    throw new KarstError(`resolution is ${show(resolution)}; it must be a power of two from 16 to 2048`);

  const materials: [string, MaterialOptions][] = [];
  const sets = new Map<string, TextureSet>();
  // One set at a time, since a large map takes hundreds of megabytes to decode.
  for (const [name, { files, ...settings }] of Object.entries(
    parseMaterials(sourceSchema, sources, 'materials'),
  )) {
    const set = files && (sets.get(files.join()) ?? (await decodeSet(files, decode, resolution)));
    if (set) sets.set(files.join(), set);
    materials.push([name, { ...settings, set }]);
  }
  return Object.fromEntries(materials);
}

async function decodeSet(files: readonly string[], decode: Decoder, side: number): Promise<TextureSet> {
  const decoded = await Promise.all(
    chooseMaps(files).map(async ([kind, file]) => {
      const picture = await decode(file, side).catch((cause: Error) => {
        throw new KarstError(`cannot read ${file}: ${cause.message.split('\n')[0]}`, { cause });
      });
      return { kind, file, ...picture };
    }),
  );
  const color = decoded.find(({ kind }) => kind === 'color') as (typeof decoded)[number];
  const odd = decoded.find(({ aspect }) => Math.abs(aspect / color.aspect - 1) > 0.02);
  if (odd)
    throw new KarstError(`${odd.file} is not the same shape as ${color.file}, so they are not of one set`);
  return packMaps(
    Object.fromEntries(decoded.map(({ kind, texels }) => [kind, texels])) as Maps,
    side,
    color.aspect,
  );
}

function chooseMaps(files: readonly string[]): [MapKind, string][] {
  const named = files.map((file) => {
    const name = mapNameOf(file);
    if (name) return { file, ...name };
    throw new KarstError(
      `the name of ${file} does not say what it shows; it must end as in _diff.jpg, _Color.png or _nor_gl_2k.jpg`,
    );
  });
  const has = (kind: MapKind): boolean => named.some((map) => map.kind === kind && map.isReadable);
  const needed = named.filter(({ kind }) => !BETTER[kind]?.some(has));
  const unreadable = needed.find(({ kind }) => !has(kind) && !(kind.startsWith('normal') && has('normalDx')));
  if (unreadable)
    throw new KarstError(`cannot read ${unreadable.file}: a map must be a JPEG, a PNG or a WebP`);
  if (!has('color'))
    throw new KarstError(
      `${files[0]} has no colour map beside it, such as albedo.jpg, _diff.jpg or _Color.jpg`,
    );
  return [...new Map(needed.filter(({ isReadable }) => isReadable).map(({ kind, file }) => [kind, file]))];
}

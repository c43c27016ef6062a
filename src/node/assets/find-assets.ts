// Finds the scanned sets in a folder, and decides which material each is for.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { object, text } from '../../math/schema.ts';
import { suggest } from '../../math/suggest.ts';
import type { Materials } from '../../three/materials/catalogue.ts';
import type {
  Decoder,
  LoadOptions,
  MaterialSource,
  MaterialSources,
} from '../../three/materials/load-materials.ts';
import { mapNameOf } from '../../three/materials/map-names.ts';
import { readJson } from '../files/read-json.ts';
import { reasonFor } from '../files/reason.ts';

/** The file in which a folder may say more than its names do. */
export const SETTINGS_FILE = 'materials.json';
/** The most folders that are searched, so that a mistaken `/` is refused quickly. */
const MOST_FOLDERS = 5000;

/** In this order, each word gives its material the first set that has the word, unless either is taken. */
const CLUES = [
  ['snow', 'snow'],
  ['sand', 'sand'],
  ['grass', 'meadow grass lawn'],
  ['limestone', 'limestone'],
  ['basalt', 'basalt volcanic lava'],
  ['crystal', 'crystal'],
  ['scree', 'scree gravel rubble pebbles rocks'],
  ['rock', 'cliff rock granite'],
  ['soil', 'soil forest leaves dirt mud ground'],
  ['sand', 'beach'],
  ['basalt', 'rock'],
].flatMap(([material, words]) => words.split(' ').map((word) => ({ material, word })));

interface FoundSet {
  /** What `materials.json` may call it: its folder, if it has that to itself, and its files' common name. */
  readonly names: readonly string[];
  readonly files: readonly string[];
}

/**
 * Reads a folder of scanned sets, for a view's `materials`.
 *
 * @example
 * await renderWorld(world, { width: 640, height: 360, materials: await loadAssets('assets') });
 */
export async function loadAssets(folder: string, options?: LoadOptions): Promise<Materials> {
  const { decodeMaterials } = await import('../../three/materials/load-materials.ts');
  return decodeMaterials(await findAssets(folder), decodeFile, options);
}

/** Says which files under a folder are for which material, and reads none of the pictures. */
export async function findAssets(folder: string): Promise<MaterialSources> {
  const sets = await findSets(folder);
  const sources = new Map<string, MaterialSource>();
  const free = new Set(sets);

  const settingsFile = path.join(folder, SETTINGS_FILE);
  for (const [material, { set: name, ...settings }] of Object.entries(await readSettings(settingsFile))) {
    const set = sets.find(({ names }) => names.some((each) => each.toLowerCase() === name?.toLowerCase()));
    if (name !== undefined && !set) {
      const hint =
        sets.length > 0
          ? suggest(
              name,
              sets.flatMap(({ names }) => names),
            )
          : 'the folder holds none';
      throw new KarstError(`${settingsFile}: there is no set ${show(name)} for ${material}; ${hint}`);
    }
    sources.set(material, set ? { ...settings, files: set.files } : settings);
    if (set) free.delete(set);
  }

  for (const { material, word } of CLUES) {
    const set = [...free].find((each) => clueIn(each) === word);
    if (!set || sources.get(material)?.files) continue;
    sources.set(material, { ...sources.get(material), files: set.files });
    free.delete(set);
  }
  if (sources.size > 0) return Object.fromEntries(sources);
  throw new KarstError(
    sets.length > 0
      ? `nothing says what ${sets[0].files[0]} is for; put its set in a folder named after a material, such as rock or grass`
      : `${folder} holds no scanned sets; unzip them there, with names such as rock/albedo.jpg, snow_02_diff_1k.jpg or Grass001_1K-JPG_Color.jpg`,
  );
}

/** The best clue in the first of a set's names that has any. It has only one, so spare `grass_rock` is no rock. */
function clueIn({ names }: FoundSet): string | undefined {
  const clues = names.map((name) => {
    const words = path
      .basename(name)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[^a-z]+/);
    return CLUES.find(({ word }) => words.includes(word))?.word;
  });
  return clues.find(Boolean);
}

/** Whole sets come first, so that a stray map never takes the place of one. */
async function findSets(root: string): Promise<FoundSet[]> {
  const sets: FoundSet[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (folders.length > MOST_FOLDERS)
      throw new KarstError(`${root} holds over ${MOST_FOLDERS} folders; name the one with the sets`);
    const entries = await readdir(folder, { withFileTypes: true }).catch((cause) => {
      throw new KarstError(`cannot read the folder ${folder}: ${reasonFor(cause)}`, { cause });
    });
    const filesBySet = new Map<string, string[]>();
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))) {
      const file = path.join(folder, entry.name);
      const set = mapNameOf(entry.name)?.set;
      if (entry.name.startsWith('.')) continue;
      if (set !== undefined) filesBySet.set(set, [...(filesBySet.get(set) ?? []), file]);
      // A path with a slash on its end exists only if it leads to a folder.
      else if (entry.isDirectory() || (entry.isSymbolicLink() && existsSync(file + path.sep)))
        folders.push(file);
    }
    const place = path.relative(root, folder).replaceAll(path.sep, '/') || path.basename(path.resolve(root));
    for (const [name, files] of filesBySet) {
      const places = filesBySet.size === 1 || !name ? [place, path.basename(place)] : [];
      sets.push({ names: [...new Set([...places, name])].filter(Boolean), files });
    }
  }
  const lacksColor = ({ files }: FoundSet): number =>
    Number(!files.some((file) => mapNameOf(file)?.kind === 'color'));
  return sets.sort((a, b) => lacksColor(a) - lacksColor(b));
}

async function readSettings(
  file: string,
): Promise<Record<string, Omit<MaterialSource, 'files'> & { set?: string }>> {
  if (!existsSync(file)) return {};
  const { MATERIAL_SETTINGS, parseMaterials } = await import('../../three/materials/catalogue.ts');
  return parseMaterials(
    object({ ...MATERIAL_SETTINGS, set: z.optional(text(1000)) }),
    await readJson(file),
    file,
  );
}

async function decodeFile(file: string, side: number): ReturnType<Decoder> {
  const { default: sharp } = await import('sharp');
  const picture = sharp(file, { ignoreIcc: true });
  const { width, height } = await picture.metadata();
  const texels = await picture
    .resize(side, side, { fit: 'fill' })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer();
  return { texels, aspect: width / height };
}

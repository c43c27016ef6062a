import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { object, parse, text } from '../../math/schema.ts';
import { readJson } from '../files/read-json.ts';
import { reasonFor } from '../files/reason.ts';
import { replaceFiles } from '../files/replace-files.ts';
import { SETTINGS_FILE } from './find-assets.ts';

/** Where `downloadAssets` fetches from. */
export interface DownloadOptions {
  /** A manifest's file. The default is the package's own, `assets.json`. */
  readonly manifest?: string;
  /** The address of a mirror, to use in place of the manifest's `base`. */
  readonly base?: string;
  /** Called after each file, with the share that is done, 0 to 1. */
  readonly onProgress?: (progress: number) => void;
}

/** What `downloadAssets` did, by paths inside the folder. */
export interface Downloads {
  /** The files that it fetched. */
  readonly downloaded: string[];
  /** Those that were there already. */
  readonly skipped: string[];
}

const OWN_MANIFEST = fileURLToPath(new URL('../../../assets.json', import.meta.url));

const manifestSchema = object({
  credit: z.optional(text(1000)),
  base: text(2000),
  files: z.record(z.string(), text(2000), {
    error: 'it must be an object of addresses, by the paths to save them at',
  }),
  materials: z.optional(z.unknown()),
});

/** Downloads the files of a manifest that a folder lacks. Each appears whole or not at all. */
export async function downloadAssets(folder: string, options: DownloadOptions = {}): Promise<Downloads> {
  const { manifest: source = OWN_MANIFEST, onProgress } = options;
  const manifest = parse(manifestSchema, await readJson(source), source);
  const { base = manifest.base } = options;
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base))
    throw new KarstError(`${show(base)} is not an address; it must start with http:// or https://`);
  const files = Object.entries(manifest.files);
  for (const [name, address] of files) {
    if (!URL.canParse(address, base)) throw new KarstError(`${source}: ${show(address)} is not an address`);
    if (!path.resolve(folder, name).startsWith(path.join(path.resolve(folder), path.sep)))
      throw new KarstError(`${source} would write ${show(name)}, which is outside ${folder}`);
  }

  const result: Downloads = { downloaded: [], skipped: [] };
  for (const [index, [name, address]] of files.entries()) {
    const file = path.resolve(folder, name);
    const isThere = existsSync(file) && statSync(file).isFile() && statSync(file).size > 0;
    if (!isThere) await writeWhole(file, await fetchFile(new URL(address, base.replace(/\/?$/, '/'))));
    result[isThere ? 'skipped' : 'downloaded'].push(name);
    onProgress?.((index + 1) / files.length);
  }
  const settingsFile = path.join(folder, SETTINGS_FILE);
  if (manifest.materials && !existsSync(settingsFile))
    await writeWhole(settingsFile, `${JSON.stringify(manifest.materials, null, 2)}\n`);
  return result;
}

async function fetchFile(url: URL): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status !== 200) throw new Error(`the server answered ${response.status}`);
    // A network's sign-in page answers for any address, and once saved it would never be fetched again.
    if (response.headers.get('content-type')?.startsWith('text/html'))
      throw new Error('the answer is a web page');
    if (bytes.length === 0) throw new Error('the answer is empty');
    return bytes;
  } catch (cause) {
    const reason = reasonFor((cause as Error).cause ?? cause);
    throw new KarstError(`cannot download ${url}: ${reason}; another try goes on from this file`, { cause });
  }
}

async function writeWhole(file: string, data: Uint8Array | string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true }).catch((cause) => {
    throw new KarstError(`cannot write ${file}: ${reasonFor(cause)}`, { cause });
  });
  await replaceFiles(new Map([[file, data]]));
}

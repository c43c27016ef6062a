// The folder beside the output in which a bake grows, and from which it resumes.
//
//   OUTPUT.partial/bake-lock            held by the bake that is running
//   OUTPUT.partial/DIGEST/tileset/      the files so far, of the order with that digest
//   OUTPUT.partial/DIGEST/reports/      one for each finished job, with the digests of its files
//   OUTPUT.partial/previous/            the old output, for the moment of the swap
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, opendir, readdir, readFile, realpath, rename, rm, rmdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { KarstError } from '../../math/error.ts';
import { readJson } from '../files/read-json.ts';
import { reasonFor } from '../files/reason.ts';
import { lockSave } from '../save/lock.ts';
import { digestOf } from './order.ts';
import { type Parcel, type Report, withContent } from './parcel.ts';
import type { Plan, Tile } from './plan.ts';
import { isOurTileset, ROOT_FILE } from './tileset.ts';

const STAGED = /^(bake-lock|previous|[0-9a-f]{64})$/;
const BAKED = /^(tileset\.json|(land|plants|caves\d+)(\/\d+(\/-?\d+(\/-?\d+_-?\d+\.(glb|json))?)?)?)$/;
/** What file browsers leave in the folders that they show. */
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/;

export class Staging {
  readonly #output: string;
  readonly #folder: string;
  readonly #own: string;
  readonly #plan: Plan;
  readonly #unlock: () => void;

  private constructor(output: string, folder: string, digest: string, plan: Plan, unlock: () => void) {
    this.#output = output;
    this.#folder = folder;
    this.#own = path.join(folder, digest);
    this.#plan = plan;
    this.#unlock = unlock;
  }

  /** Throws if the output may not be replaced, or another bake is at work on it. */
  static async open(given: string, digest: string, plan: Plan): Promise<Staging> {
    const output = existsSync(given) ? await realpath(given) : path.resolve(given);
    await checkReplaceable(output);
    const folder = `${output}.partial`;
    await mkdir(folder, { recursive: true });
    const stranger = (await readdir(folder)).find((name) => !STAGED.test(name) && !LITTER.test(name));
    if (stranger)
      throw new KarstError(`the bake needs ${folder}, which holds ${stranger}; move that folder away`);

    const unlock = await lockSave(path.join(folder, 'bake')).catch((error) => {
      if (error.code !== 'SQLITE_BUSY')
        throw new KarstError(`cannot write ${folder}: ${reasonFor(error)}`, { cause: error });
      throw new KarstError(`another bake is writing ${output}; let it end, or give another folder`);
    });
    const previous = path.join(folder, 'previous');
    if (existsSync(previous) && !existsSync(output)) await rename(previous, output);
    return new Staging(output, folder, digest, plan, unlock);
  }

  /** The report of a job that an earlier run finished, if it and all its files are whole. */
  async recall(tile: Tile): Promise<Report | undefined> {
    if (!existsSync(this.#reportOf(tile))) return undefined;
    try {
      const report: Report = JSON.parse(await readFile(this.#reportOf(tile), 'utf8'));
      for (const { tile, content } of withContent(report)) {
        if (digestOf(await readFile(this.#pathOf(this.#plan.fileOf(tile)))) !== content.digest)
          return undefined;
      }
      return report;
    } catch {
      return undefined;
    }
  }

  keep({ report, files }: Parcel): void {
    for (const [index, { tile }] of withContent(report).entries())
      this.write(this.#plan.fileOf(tile), files[index]);
    writeWithFolders(this.#reportOf(report.tile), JSON.stringify(report));
  }

  write(file: string, data: Uint8Array | string): void {
    // Workers name the tiles, and must not be able to name anything else.
    if (!BAKED.test(file)) throw new KarstError(`${file} is not the name of a tile`);
    writeWithFolders(this.#pathOf(file), data);
  }

  remove(file: string): Promise<void> {
    return rm(this.#pathOf(file));
  }

  /** Puts the tileset in place of the output. */
  async publish(): Promise<void> {
    await checkReplaceable(this.#output);
    const previous = path.join(this.#folder, 'previous');
    await rm(previous, { recursive: true, force: true });
    const existed = existsSync(this.#output);
    if (existed) await rename(this.#output, previous);
    await rename(this.#pathOf(''), this.#output).catch(async (error) => {
      if (existed) await rename(previous, this.#output);
      throw error;
    });
    for (const name of await readdir(this.#folder))
      if (name !== 'bake-lock') await rm(path.join(this.#folder, name), { recursive: true, force: true });
  }

  /** Forgets this order's tiles. */
  discard(): Promise<void> {
    return rm(this.#own, { recursive: true, force: true });
  }

  /** Lets go of the folder, and removes it unless it has work to resume. */
  async close(): Promise<void> {
    this.#unlock();
    await rmdir(this.#folder).catch(() => {});
  }

  #pathOf(file: string): string {
    return path.join(this.#own, 'tileset', file);
  }

  #reportOf(tile: Tile): string {
    return path.join(this.#own, 'reports', `${this.#plan.nameOf(tile)}.json`);
  }
}

/** Writing through Node's thread pool costs several times the CPU, which workers on this machine need. */
function writeWithFolders(file: string, data: Uint8Array | string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, data);
}

/** Only nothing, an empty folder, or a tileset of ours with nothing added may be replaced. */
async function checkReplaceable(output: string): Promise<void> {
  if (!existsSync(output)) return;
  const refuse = (reason: string): never => {
    throw new KarstError(`${output} ${reason}, so it is left as it is; give a new or empty folder`);
  };
  const [own, parent] = await Promise.all([stat(output), stat(path.dirname(output))]);
  if (!own.isDirectory()) refuse('is a file');
  const stranger = await strangerIn(output, '');
  if (stranger) refuse(`holds ${stranger}, which is no part of a tileset that Karst baked`);
  const isEmpty = (await readdir(output)).every((name) => LITTER.test(name));
  if (!isEmpty && !(await readJson(path.join(output, ROOT_FILE)).then(isOurTileset, () => false)))
    refuse('is not a tileset that Karst baked');
  if (own.dev !== parent.dev)
    throw new KarstError(`${output} is a mount point, which cannot be replaced; give a folder inside it`);
}

async function strangerIn(root: string, folder: string): Promise<string | undefined> {
  for await (const entry of await opendir(path.join(root, folder))) {
    const name = path.posix.join(folder, entry.name);
    if (LITTER.test(entry.name)) continue;
    const stranger = BAKED.test(name) ? entry.isDirectory() && (await strangerIn(root, name)) : name;
    if (stranger) return stranger;
  }
  return undefined;
}

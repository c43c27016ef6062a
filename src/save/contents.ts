// What a save holds, wherever it is kept, and the world that it stands for.
import { KarstError, show } from '../math/error.ts';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import { integer, parse } from '../math/schema.ts';
import { GENERATOR_VERSION } from '../world/version.ts';
import { openWorld, type World } from '../world/world.ts';
import { orDamaged, SaveError } from './error.ts';

/** How saves are laid out. It goes up when an older Karst could no longer read them. */
export const SAVE_FORMAT_VERSION = 1;

/** A save's JSON, unread. */
export interface Contents {
  /** The generator's version, the seed and the recipe. */
  readonly origin: string;
  /** The edits, oldest first, with commas between them. */
  readonly edits: string;
}

export function originOf({ seed, recipe }: World): string {
  return JSON.stringify({ generator: GENERATOR_VERSION, seed, recipe });
}

/** `label` names the save in messages. With a `seed`, a save of any other is refused. */
export function worldOf(contents: Contents, label: string, seed?: Seed): World {
  const wanted = seed === undefined ? undefined : normalizeSeed(seed);
  return orDamaged(label, () => {
    const origin = JSON.parse(contents.origin);
    checkVersion(
      label,
      'generator',
      parse(integer(0, 2 ** 31), origin.generator, 'its generator'),
      GENERATOR_VERSION,
    );
    if (typeof origin.seed !== 'string') throw new KarstError('it has no seed');
    if (wanted !== undefined && wanted !== origin.seed) {
      throw new SaveError(
        'SAVE_OTHER_SEED',
        `${label} has the seed ${show(origin.seed)}, not ${show(wanted)}; leave the seed out, or use another save`,
      );
    }
    const world = openWorld(origin.recipe, { seed: origin.seed });
    world.restoreEdits(JSON.parse(`[${contents.edits}]`));
    return world;
  });
}

export function checkVersion(label: string, kind: string, found: number, own: number): void {
  if (found === own) return;
  const versions = `its ${kind} is version ${found}, and this one's is ${own}`;
  throw found > own
    ? new SaveError('SAVE_NEWER', `${label} is from a newer Karst: ${versions}; upgrade Karst to open it`)
    : new SaveError('SAVE_OLDER', `${label} is from an older Karst: ${versions}; open it with that Karst`);
}

/** Records are numbered from 0, with no gap. */
export function checkNumbering(count: number, last: number): void {
  if (last !== count - 1) throw new KarstError('some of its records are missing');
}

// What a save holds, wherever it is kept, and the world that it stands for.
import { KarstError, show } from '../math/error.ts';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import { integer, parse } from '../math/schema.ts';
import { GENERATOR_VERSION } from '../world/version.ts';
import { openWorld, type World } from '../world/world.ts';
import { checksumOf, runningChecksums } from './checksum.ts';
import { orDamaged, SaveError } from './error.ts';

/** How saves are laid out. It goes up when an older Karst could no longer read them. */
export const SAVE_FORMAT_VERSION = 1;

/** A save's JSON, unread. */
export interface Contents {
  /** The generator's version, the seed and the recipe. */
  readonly origin: string;
  /** Oldest first. */
  readonly edits: readonly string[];
  /** Of the origin and the edits, end to end. */
  readonly checksum: number;
}

/** A world that was read from a save. */
export interface Restored {
  readonly world: World;
  /** By a number of its edits, the checksum of a save that ends after so many. */
  readonly checksums: number[];
}

export function contentsOf({ seed, recipe, edits }: World): Contents {
  const origin = JSON.stringify({ generator: GENERATOR_VERSION, seed, recipe });
  const texts = edits.map((edit) => JSON.stringify(edit));
  return { origin, edits: texts, checksum: runningChecksums(checksumOf(origin), texts)[texts.length] };
}

/** `label` names the save in messages. With a `seed`, a save of any other is refused. */
export function restore(contents: Contents, label: string, seed?: Seed): Restored {
  const wanted = seed === undefined ? undefined : normalizeSeed(seed);
  return orDamaged(label, () => {
    const origin = JSON.parse(contents.origin);
    checkVersion(
      label,
      'generator',
      parse(integer(0, 2 ** 31), origin.generator, 'its generator'),
      GENERATOR_VERSION,
    );
    const checksums = runningChecksums(checksumOf(contents.origin), contents.edits);
    if (checksums.at(-1) !== contents.checksum) throw new KarstError('it does not match its checksum');
    if (typeof origin.seed !== 'string') throw new KarstError('it has no seed');
    if (wanted !== undefined && wanted !== origin.seed) {
      throw new SaveError(
        'SAVE_OTHER_SEED',
        `${label} has the seed ${show(origin.seed)}, not ${show(wanted)}; leave the seed out, or use another save`,
      );
    }
    const world = openWorld(origin.recipe, { seed: origin.seed });
    world.restoreEdits(contents.edits.map((text) => JSON.parse(text)));
    return { world, checksums };
  });
}

export function checkVersion(label: string, kind: string, found: number, own: number): void {
  if (found === own) return;
  const versions = `its ${kind} is version ${found}, and this one's is ${own}`;
  throw found > own
    ? new SaveError('SAVE_NEWER', `${label} is from a newer Karst: ${versions}; upgrade Karst to open it`)
    : new SaveError('SAVE_OLDER', `${label} is from an older Karst: ${versions}; open it with that Karst`);
}

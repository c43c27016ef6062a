import { KarstError, presets, type Recipe, type World } from 'karst';
import { type Address, queryOf } from '../address.ts';
import { isSameRecipe } from '../shelf.ts';
import { fragmentOf, MAX_FRAGMENT_LENGTH } from './fragment.ts';

/** What a link shows of a world. */
export type Sight = Pick<Address, 'hour' | 'weather' | 'place'>;

/** A recipe goes by a preset's name, or else in a fragment, unless it is too large. */
interface Packed {
  readonly preset?: string;
  readonly fragment?: string;
}

/** A link is made again as the player moves, and a heightmap has megabytes to go through. */
const packed = new WeakMap<Recipe, Packed>();

/** A link that opens a world, without its edits, in any studio. It takes nothing from this page's own query. */
export async function linkTo(
  site: string,
  { recipe, seed }: World,
  label: string,
  sight: Sight,
): Promise<string> {
  if (!packed.has(recipe)) packed.set(recipe, await pack(recipe));
  const { preset, fragment } = packed.get(recipe) as Packed;
  if (fragment === undefined) {
    const limit = MAX_FRAGMENT_LENGTH.toLocaleString('en');
    throw new KarstError(
      `This recipe is too large for a link, which holds ${limit} characters. Send the save, from Files.`,
    );
  }
  return pageOf(site) + queryOf({ world: preset ?? label, seed, ...sight }) + fragment;
}

/** A link into the shared world of this page's host. */
export function invitationTo(sight: Sight, token: string | undefined): string {
  return pageOf(location.href) + queryOf(sight, token && `${new URLSearchParams({ token })}`);
}

async function pack(recipe: Recipe): Promise<Packed> {
  const [preset] = Object.entries(presets).find(([, each]) => isSameRecipe(each, recipe)) ?? [];
  return { preset, fragment: preset ? '' : await fragmentOf(recipe) };
}

function pageOf(site: string): string {
  const url = URL.canParse(site) ? new URL(site) : undefined;
  if (!url?.protocol.startsWith('http'))
    throw new KarstError('The site must begin with https:// or http://.');
  return url.origin + url.pathname;
}

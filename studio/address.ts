// The page's URL is the studio's state, so that a reload or a shared link shows the same view.
import { KarstError, type RecipeInput, type Vec3 } from 'karst';
import type { Quality, WeatherKind } from 'karst/three';
import type { Place } from './play/player.ts';
import { recipeIn } from './share/fragment.ts';
import { USUAL_QUALITY } from './stage/device.ts';

/** Which world to open: a stored save by its name, or else a recipe by its label, and a seed. */
export interface Choice {
  world?: string;
  seed?: string;
  save?: string;
}

/** The names and forms match the flags of `karst render`. */
export interface Address extends Choice {
  hour?: number;
  /** The view checks these two. */
  weather?: WeatherKind;
  quality?: Quality;
  place?: Place;
  /** From the fragment. `world` is then only a name for it. */
  recipe?: RecipeInput;
}

export async function readAddress(): Promise<Address> {
  const query = new URLSearchParams(location.search);
  const numbers = (name: string, form: string): number[] | undefined => {
    const values = query.get(name)?.split(',').map(Number);
    if (!values || (values.length === form.split(',').length && values.every(Number.isFinite))) return values;
    throw new KarstError(`In the address, "${name}" must be ${form}, not "${query.get(name)}".`);
  };
  const [from, to] = ['from', 'to'].map((name) => numbers(name, 'x,y,z') as Vec3 | undefined);
  if (!from !== !to) throw new KarstError('In the address, give both "from" and "to", or neither.');
  return {
    world: query.get('world') ?? undefined,
    seed: query.get('seed') ?? undefined,
    save: query.get('save') ?? undefined,
    hour: numbers('hour', 'a number')?.[0],
    weather: (query.get('weather') ?? undefined) as Address['weather'],
    quality: (query.get('quality') ?? undefined) as Address['quality'],
    place: from && to && { from, to, isFlying: !query.has('walk') },
    recipe: await recipeIn(location.hash),
  };
}

/** Settings for a slow machine, which the studio reads but never writes. */
export function readLimits(): { forceWebGL: boolean; viewDistance?: number } {
  const query = new URLSearchParams(location.search);
  const distance = query.get('distance');
  return { forceWebGL: query.has('webgl'), viewDistance: distance ? Number(distance) : undefined };
}

/** Whatever else the address holds, such as a host's token, stays. */
export function writeAddress(address: Address, fragment = location.hash): void {
  const ending = queryOf(address, location.search) + fragment;
  if (ending !== location.search + location.hash) history.replaceState(null, '', ending);
}

/** Writes an address over another query. */
export function queryOf(address: Address, base = ''): string {
  const { world, seed, save, hour, weather, place } = address;
  const toText = (point?: Vec3): string | undefined => point?.map((value) => Number(value.toFixed(2))).join();
  const [from, to] = [toText(place?.from), toText(place?.to)];
  // A link from a desktop must not set a phone's quality.
  const quality = address.quality === USUAL_QUALITY ? undefined : address.quality;
  const walk = place?.isFlying === false ? '1' : undefined;
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries({ world, seed, save, hour, weather, quality, from, to, walk })) {
    if (value === undefined) query.delete(name);
    else query.set(name, String(value));
  }

  // Commas are legal in a query, and left bare a pose can be pasted into a command.
  return `?${query}`.replaceAll('%2C', ',');
}

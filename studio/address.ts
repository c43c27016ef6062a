// The page's URL is the studio's state, so that a reload or a shared link shows the same view.
import { KarstError, type Pose, type Vec3 } from 'karst';
import type { Quality, WeatherKind } from 'karst/three';

/** The names and forms match the flags of `karst render`. */
export interface Address {
  world?: string;
  seed?: string;
  hour?: number;
  /** The view checks these two. */
  weather?: WeatherKind;
  quality?: Quality;
  pose?: Pose;
}

export function readAddress(): Address {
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
    hour: numbers('hour', 'a number')?.[0],
    weather: (query.get('weather') ?? undefined) as Address['weather'],
    quality: (query.get('quality') ?? undefined) as Address['quality'],
    pose: from && to && { from, to },
  };
}

/** Settings for a slow machine, which the studio reads but never writes. */
export function readLimits(): { forceWebGL: boolean; viewDistance?: number } {
  const query = new URLSearchParams(location.search);
  const distance = query.get('distance');
  return { forceWebGL: query.has('webgl'), viewDistance: distance ? Number(distance) : undefined };
}

export function writeAddress({ hour, pose, ...names }: Required<Address>): void {
  const toText = (point: Vec3): string => point.map((value) => Number(value.toFixed(2))).join();
  const query = new URLSearchParams(location.search);
  const fields = { ...names, hour: String(hour), from: toText(pose.from), to: toText(pose.to) };
  for (const [name, text] of Object.entries(fields)) query.set(name, text);

  // Commas are legal in a query, and left bare a pose can be pasted into a command.
  const search = `?${query}`.replaceAll('%2C', ',');
  if (search !== location.search) history.replaceState(null, '', search);
}

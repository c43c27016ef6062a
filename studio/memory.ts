// Small things that are kept in localStorage, which can still be written as a page closes.
import type { Place } from './play/player.ts';

interface Visit {
  readonly place: Place;
  readonly editCount: number;
}

interface Memories {
  name: string;
  hidesKeys: boolean;
  /** Where share links open. */
  site: string;
  [key: `visit ${string}`]: Visit;
}

export function recall<Key extends keyof Memories>(key: Key): Memories[Key] | undefined {
  try {
    return JSON.parse(localStorage.getItem(`karst/${key}`) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember<Key extends keyof Memories>(key: Key, value: Memories[Key] | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(`karst/${key}`);
    else localStorage.setItem(`karst/${key}`, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The save tells of that, and the address holds the place too.
  }
}

import { KarstError, show } from './error.ts';

/** Any string or safe integer. `7` and `'7'` are one seed, as are the Unicode spellings of one word. */
export type Seed = string | number;

export function normalizeSeed(seed: Seed = 0): string {
  if (typeof seed === 'string') return seed.normalize('NFC');
  if (Number.isSafeInteger(seed)) return String(seed);
  throw new KarstError(`seed is ${show(seed)}; it must be a string or a safe integer`);
}

/** Chris Wellons's lowbias32 multipliers. */
export const MIX_1 = 0x7feb352d;
export const MIX_2 = 0x846ca68b | 0;

/** Stirs the low 32 bits of `value` into `hash`. */
export function stir(hash: number, value: number): number {
  let bits = (Math.imul(hash, 0x9e3779b1) + 0x3c6ef372) ^ value;
  bits = Math.imul(bits ^ (bits >>> 16), MIX_1);
  bits = Math.imul(bits ^ (bits >>> 15), MIX_2);
  return bits ^ (bits >>> 16);
}

export function hashText(text: string, start = 0): number {
  let hash = stir(start, text.length);
  for (let i = 0; i < text.length; i++) hash = stir(hash, text.charCodeAt(i));
  return hash;
}

/** The salt of one use of randomness. The site goes in first, so seeds that collide at one differ at the rest. */
export function saltOf(seed: string, site: string): number {
  return hashText(seed, hashText(site.normalize('NFC')));
}

/** Maps a hash to [0, 1). */
export function toUnit(hash: number): number {
  return (hash >>> 0) / 0x1_0000_0000;
}

import { closest, distance } from 'fastest-levenshtein';

/** Says what to write in place of `word`: the nearest of `options` if one is near, then all of them. */
export function suggest(word: unknown, options: readonly string[]): string {
  const typed = String(word).slice(0, 64);
  const nearest = closest(typed, options);
  const isNear = nearest !== undefined && distance(typed, nearest) <= 1 + nearest.length / 3;
  return `${isNear ? `did you mean "${nearest}"? A` : 'a'}llowed: ${options.join(', ') || 'none'}`;
}

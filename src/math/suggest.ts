import { closest, distance } from 'fastest-levenshtein';

/** Case and full-width letters make no word less like another. */
const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Says what to write in place of `word`: the nearest of `options` if one is near, then all of them. */
export function suggest(word: unknown, options: readonly string[]): string {
  const typed = folded(String(word).slice(0, 64));
  const plain = options.map(folded);
  const nearest = options[plain.indexOf(closest(typed, plain))];
  const isNear = nearest !== undefined && distance(typed, folded(nearest)) <= 1 + nearest.length / 3;
  return `${isNear ? `did you mean "${nearest}"? A` : 'a'}llowed: ${options.join(', ') || 'none'}`;
}

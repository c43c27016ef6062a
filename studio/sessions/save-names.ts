// Saves come in series: "x", "x (2)" and so on. Starting afresh adds to the series, and so destroys nothing.
import { GENERATOR_VERSION, type Recipe } from 'karst';

const NUMBERED = / \((\d+)\)$/;
const DIGEST = / #[\da-f]{8}$/;

/** Whatever would move the ground makes another series. */
export async function seriesFor(label: string, seed: string, recipe: Recipe): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify([GENERATOR_VERSION, recipe]));
  const digest = new DataView(await crypto.subtle.digest('SHA-256', bytes));
  return `${label}, seed ${seed} #${digest.getUint32(0).toString(16).padStart(8, '0')}`;
}

export const seriesOf = (name: string): string => name.replace(NUMBERED, '');

/** Whether a save is the first of a world's series, and so came of neither a fresh start nor a file. */
export const isMadeUnasked = (name: string): boolean => DIGEST.test(name);

/** Whether two saves are of one world and seed, but of different recipes. */
export function isOtherVersion(a: string, b: string): boolean {
  const [first, second] = [seriesOf(a), seriesOf(b)];
  return first !== second && first.replace(DIGEST, '') === second.replace(DIGEST, '');
}

/** The name of the newest save of a series, or of its first if it has none. */
export const newestIn = (series: string, names: readonly string[]): string =>
  nameIn(series, lastNumberIn(series, names));

export const nextIn = (series: string, names: readonly string[]): string =>
  nameIn(series, lastNumberIn(series, names) + 1);

const nameIn = (series: string, number: number): string => (number > 1 ? `${series} (${number})` : series);

function lastNumberIn(series: string, names: readonly string[]): number {
  const members = names.filter((name) => seriesOf(name) === series);
  return Math.max(0, ...members.map((name) => Number(NUMBERED.exec(name)?.[1] ?? 1)));
}

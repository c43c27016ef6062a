// Picks among places and views.
import type { Vec3 } from '../../math/space.ts';
import type { Ground } from '../assembly/ground.ts';

/** The choices that lie on the ground's map, or all of them if none does. */
export function chartedOf<T>(ground: Ground | undefined, choices: T[], placeOf: (choice: T) => Vec3): T[] {
  const charted = choices.filter((choice) => ground?.isCharted(placeOf(choice)));
  return charted.length > 0 ? charted : choices;
}

export function bestOf<T>(choices: readonly T[], score: (choice: T) => number): T | undefined {
  const scores = choices.map(score);
  return choices[scores.indexOf(Math.max(...scores))];
}

/** Best first. */
export function rankedBy<T>(choices: readonly T[], score: (choice: T, index: number) => number): T[] {
  const scores = choices.map(score);
  return [...scores.keys()].sort((a, b) => scores[b] - scores[a]).map((index) => choices[index]);
}

import { hashText, stir, toUnit } from '../../math/hash.ts';
import type { Range } from '../../math/schema.ts';
import { lerp } from '../../math/space.ts';
import { type Heading, headingOf } from '../../math/turns.ts';

/** Random draws that depend on what they are for, and never on how many came before. */
export class Dice {
  /** Also serves as the id of whatever these dice describe. */
  readonly hash: number;

  constructor(hash: number) {
    this.hash = hash;
  }

  /** Other dice, for the part with this number, or the cell with these two. */
  at(first: number, second = 0): Dice {
    return new Dice(stir(stir(this.hash, first), second));
  }

  /** Other dice, for the part with this name. */
  for(name: string): Dice {
    return new Dice(hashText(name, this.hash));
  }

  /** In [0, 1). */
  unit(name: string): number {
    return toUnit(hashText(name, this.hash));
  }

  between(name: string, [low, high]: Range): number {
    return lerp(low, high, this.unit(name));
  }

  /** In [-1, 1). */
  signed(name: string): number {
    return 2 * this.unit(name) - 1;
  }

  chance(name: string, probability: number): boolean {
    return this.unit(name) < probability;
  }

  heading(name: string): Heading {
    return headingOf(this.unit(name));
  }

  /** The index of one of `weights`, drawn in proportion; -1 if all are 0. */
  pick(name: string, weights: readonly number[]): number {
    let left = this.unit(name) * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [index, weight] of weights.entries()) {
      left -= weight;
      if (left < 0) return index;
    }
    return -1;
  }
}

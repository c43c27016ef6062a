import { type House, pointOfHouse } from '../../world/houses/house.ts';
import { emittersOf } from '../../world/houses/plan.ts';
import type { Emitter, Emitters } from '../particles/emitters.ts';

/** Each emitter is a draw, so they are lit only within these many metres. */
export const HEARTH_RANGE = { fire: 10, smoke: 120 };
const SIZES = { fire: 0.6, smoke: 0.8 };
/** The share of houses whose fire smokes. */
const SMOKING = 0.35;

/** The fires and the chimney smoke of the houses near the eye. */
export class Hearths {
  readonly #emitters: Emitters;
  readonly #lit = { fire: new Map<string, Burning>(), smoke: new Map<string, Burning>() };
  #hasNew = false;

  constructor(emitters: Emitters) {
    this.#emitters = emitters;
  }

  /** Keeps a house's emitters until the `sweep` after next. `gap` is its distance from the eye. */
  tend(house: House, gap: number): void {
    if (gap <= HEARTH_RANGE.fire) this.#keep(house, 'fire');
    if (gap <= HEARTH_RANGE.smoke && (house.style * 97) % 1 < SMOKING) this.#keep(house, 'smoke');
  }

  /** Puts out what has not been tended since the last call. */
  sweep(): void {
    for (const lit of [this.#lit.fire, this.#lit.smoke]) {
      lit.forEach((burning, id) => {
        if (!burning.isTended && lit.delete(id)) for (const emitter of burning.emitters) emitter.remove();
        burning.isTended = false;
      });
    }
    if (this.#hasNew) this.#emitters.update();
    this.#hasNew = false;
  }

  #keep(house: House, kind: keyof typeof SIZES): void {
    const burning = this.#lit[kind].get(house.id);
    if (burning) {
      burning.isTended = true;
      return;
    }
    const emitters = emittersOf(house.plan)
      .filter((each) => each.kind === kind)
      .map(({ position }) =>
        this.#emitters.add({ kind, position: pointOfHouse(house, position), size: SIZES[kind] }),
      );
    this.#lit[kind].set(house.id, { emitters, isTended: true });
    this.#hasNew = true;
  }
}

interface Burning {
  readonly emitters: readonly Emitter[];
  isTended: boolean;
}

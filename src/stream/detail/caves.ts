// Caves fill the rock everywhere, and little of them can be seen from any one place. This finds that part.
import type { World } from '../../world/world.ts';

/** What `Caves` needs of a world. */
type CavernousWorld = Pick<World, 'recipe' | 'strata'>;

/** The caves that an eye may see: those within `radius` metres of it, and between two heights. */
export interface CaveSight {
  readonly radius: number;
  readonly bottom: number;
  readonly top: number;
}

/** Passages fall by at most one metre in this many, so an eye above the caves is that much farther from them. */
const PASSAGE_RUN = 4;
/** Metres above and below the eye that a passage may show of the next stratum. */
const PASSAGE_RISE = 22;
/** A whole stratum is wanted once the eye is within this many metres of it, in height. */
const APPROACH = 14;

/** Where a world's strata lie, and how far into them the eye sees. */
export class Caves {
  /**
   * The height under which there are only caves, and no landscape. It is `Infinity` in a world with no sky, and
   * `-Infinity` in one with no strata.
   */
  readonly ceiling: number;
  /** Metres from the eye within which caves are meshed. */
  readonly distance: number;

  /** The heights of each run of strata that has no seal inside it. */
  readonly #storeys: { bottom: number; top: number }[] = [];

  /** @internal */
  constructor(world: CavernousWorld, distance: number) {
    this.ceiling = ceilingOf(world);
    this.distance = distance;
    const { layers = [], blend = 0 } = world.recipe.strata ?? {};
    let above: string | undefined;
    for (const { name, top, bottom } of world.strata) {
      const below = layers.find((layer) => layer.name === name)?.transition;
      const overlap = (transition?: string): number => (transition === 'interleaved' ? blend / 2 : 0);
      const upper = above === 'gradient' ? this.#storeys.pop() : undefined;
      this.#storeys.push({ top: upper?.top ?? top + overlap(above), bottom: bottom - overlap(below) });
      above = below;
    }
  }

  /** @internal What may be seen from a height, with `APPROACH` and `PASSAGE_RISE` to spare. */
  sightFrom(height: number): CaveSight {
    const near = this.#storeys.filter(
      ({ bottom, top }) => height > bottom - APPROACH && height < top + APPROACH,
    );
    return {
      radius: this.distance - PASSAGE_RUN * Math.max(height - this.ceiling, 0),
      bottom: Math.min(height - PASSAGE_RISE, ...near.map(({ bottom }) => bottom)),
      top: Math.max(height + PASSAGE_RISE, ...near.map(({ top }) => top)),
    };
  }
}

function ceilingOf({ recipe, strata }: CavernousWorld): number {
  if (strata.length === 0) return -Infinity;
  return recipe.density || recipe.ops.length > 0 ? strata[0].top : Infinity;
}

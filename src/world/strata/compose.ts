// Stacks the strata under the open world, with their seals, transitions and rim. Every join is a `mix` on
// height, so a chunk evaluates only the strata that it touches.
import { field } from '../../field/builders.ts';
import { Field } from '../../field/field.ts';
import { Workshop } from '../assembly/workshop.ts';
import { runOps } from '../ops/catalogue.ts';
import { type Coat, limited } from '../ops/op.ts';
import { ROCK } from '../ops/shape.ts';
import type { PlacedStratum, StrataRecipe } from './layout.ts';

/** The height of the water where there is none: below all else. */
export const DRY = -1e7;

/** The fields of a world that change from one stratum to the next. */
export interface Section {
  readonly density: Field;
  readonly coats: readonly Coat[];
  /** The height of the water's surface. */
  readonly water: Field;
}

/** Rock takes over inside a seal, between these metres from its boundary: past a chunk's halo, short of any wall. */
const HANDOVER = [0.75, 1.5] as const;

/** Ends a section at a boundary, given the height above that, and leaves rock below. */
export function restingOnRock(section: Section, above: Field): Section {
  const below = above.smoothstep(HANDOVER[1], HANDOVER[0]);
  return { ...section, density: section.density.mix(ROCK, below), water: section.water.mix(DRY, below) };
}

/** `open` already rests on rock at the top of the strata. */
export function withStrata(
  open: Section,
  strata: readonly PlacedStratum[],
  recipe: StrataRecipe,
  parent: Workshop,
): Section {
  const { seal, blend, rim } = recipe;
  const shiftBelow = (stratum: PlacedStratum | undefined): Field | number => {
    if (stratum?.recipe.transition !== 'interleaved' || stratum === strata.at(-1)) return 0;
    const folds = field.fbm2({
      wavelength: 6 * blend,
      octaves: 2,
      salt: parent.salt(`under ${stratum.name}`),
    });
    return folds
      .mul(2)
      .clamp(-1, 1)
      .mul(blend / 2);
  };
  const insideRim = rim && field.length(field.x, field.z).neg().add(rim);

  return strata.reduce((section, stratum, slot): Section => {
    const upper = strata[slot - 1] as PlacedStratum | undefined;
    const isOpenAbove = upper?.recipe.transition === 'gradient';
    const isOpenBelow = stratum.recipe.transition === 'gradient' && slot < strata.length - 1;
    const belowTop = field.y.sub(stratum.top).sub(shiftBelow(upper)).neg();
    const aboveBottom = field.y.sub(stratum.bottom).sub(shiftBelow(stratum));

    const workshop = new Workshop(
      parent.yard,
      stratum.layer,
      `${parent.path}.layers[${stratum.index}].ops`,
      stratum.name,
    );
    const own = runOps(stratum.recipe.ops, { density: ROCK, coats: [] }, workshop);
    const walls = [
      isOpenAbove ? [] : belowTop.sub(seal),
      isOpenBelow ? [] : aboveBottom.sub(seal),
      insideRim || [],
    ].flat();
    const sealed =
      walls.length > 0
        ? own.density.smoothMin(
            walls.reduce((a, b) => a.min(b)),
            1.5,
          )
        : own.density;

    const share = isOpenAbove ? belowTop.smoothstep(-blend / 2, blend / 2) : belowTop.smoothstep(...HANDOVER);
    const coats = [{ material: stratum.recipe.material, share: Field.of(1) }, ...own.coats];
    const joined = {
      density: section.density.mix(sealed, share),
      coats: [...section.coats, ...limited(coats, share)],
      water: section.water.mix(stratum.water ?? DRY, share),
    };
    return isOpenBelow ? joined : restingOnRock(joined, aboveBottom);
  }, open);
}

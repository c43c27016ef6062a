// The strata as a recipe asks for them, and the heights at which they come to lie.
import * as z from 'zod/mini';
import { saltOf } from '../../math/hash.ts';
import { described, flag, list, number, object, oneOf, setting, text } from '../../math/schema.ts';
import { clamp } from '../../math/space.ts';
import { type Layer, OPEN_SITE, type Workshop } from '../assembly/workshop.ts';
import { MATERIALS } from '../materials.ts';
import { stackSchema } from '../ops/catalogue.ts';
import { LANDING, PASSAGE_STYLES } from '../planners/passages.ts';
import { fogSchema, propsSchema } from './ambience.ts';

const stratumSchema = object({
  name: described(text(40), 'Names it in landmarks, and salts its randomness. No two may share one.'),
  ops: described(stackSchema, 'What is in it. The stack starts from solid rock.'),
  height: setting(number(16, 512), 48, 'Its thickness, in metres.'),
  footing: setting(
    number(0, 1),
    0.3,
    'The share of its height at which its main floor lies. It is kept clear of seals and water.',
  ),
  water: described(z.optional(number(0, 1)), 'The share of its height that is under water.'),
  material: setting(oneOf(MATERIALS), 'limestone', 'What its rock is made of.'),
  fog: setting(fogSchema, {}, 'What its air looks like.'),
  props: setting(
    propsSchema,
    {},
    'The small things that grow in it. They are drawn, and are not in the field.',
  ),
  passage: setting(oneOf(PASSAGE_STYLES), 'switchback', 'The form of the passage that leads down from it.'),
  transition: setting(
    oneOf(['hard', 'gradient', 'interleaved']),
    'hard',
    'How it meets the stratum below: at a level seal, by fading into it with no seal, or at a seal that rises and falls.',
  ),
  pinned: setting(flag(), true, 'Strata that are not pinned swap places by seed.'),
});

export const strataSchema = object({
  layers: described(list(stratumSchema, 1, 16), 'From the top down.'),
  top: setting(
    number(-100_000, 100_000),
    -16,
    'The height at which the first begins. Nothing else lies below it.',
  ),
  seal: setting(number(2, 16), 3, 'Metres of unbroken rock on each side of a boundary.'),
  gap: setting(number(0, 512), 0, 'Metres of bedrock between strata that are sealed from each other.'),
  blend: setting(number(1, 32), 8, 'The thickness of a gradient or interleaved transition, in metres.'),
  spacing: setting(number(700, 20_000), 1000, 'Metres between routes down.'),
  rim: described(
    z.optional(number(400, 1_000_000)),
    'Metres from the origin at which the strata end in rock.',
  ),
});

export type StrataRecipe = z.output<typeof strataSchema>;
type StratumRecipe = z.output<typeof stratumSchema>;

/** A stratum in its place. */
export interface Stratum {
  /** As the recipe gives it. */
  readonly name: string;
  /** The height of its upper boundary, in metres. */
  readonly top: number;
  /** The height of its lower boundary, in metres. */
  readonly bottom: number;
  /** The height of its landings, in metres. */
  readonly footing: number;
  /** The height of its water's surface, in metres, if it has any. */
  readonly water?: number;
}

export interface PlacedStratum extends Stratum {
  readonly recipe: StratumRecipe;
  /** Where it stands in the recipe's `layers`. */
  readonly index: number;
  readonly layer: Layer;
  /** Metres of room over its landings. */
  readonly headroom: number;
}

/** Landings stand this far above the water. */
const FREEBOARD = 1.5;

export function placeStrata(strata: StrataRecipe, voxelSize: number, workshop: Workshop): PlacedStratum[] {
  const { layers, seal, gap, blend } = strata;
  if (voxelSize > seal)
    workshop.refuse(
      `has seal ${seal}; it must be at least the voxelSize, ${voxelSize}, or meshes would miss it`,
    );
  const lot = (index: number): number => saltOf(workshop.yard.seed, `slot of ${layers[index].name}`);
  const shuffled = [...layers.keys()]
    .filter((index) => !layers[index].pinned)
    .sort((a, b) => lot(a) - lot(b));
  const order = layers.map(({ pinned }, index) => (pinned ? index : (shuffled.shift() as number)));

  const placed: PlacedStratum[] = [];
  for (const index of order) {
    const recipe = layers[index];
    const above = placed.at(-1);
    const top = above ? above.bottom - (above.recipe.transition === 'gradient' ? 0 : gap) : strata.top;
    const bottom = top - recipe.height;
    const own = workshop.within(`.layers[${index}]`, recipe.name);
    if (placed.some(({ name }) => name === recipe.name))
      own.refuse(`is a second stratum named "${recipe.name}"`);
    if (recipe.name === OPEN_SITE)
      own.refuse(`is named "${OPEN_SITE}", which is the name of the world above`);
    const { footing, headroom, water } = levelsOf(recipe, bottom, seal + blend / 2, own);

    // Features stay clear of a level seal, and run on into the other transitions.
    const inset = (transition = 'hard'): number => (transition === 'hard' ? seal : -blend / 2);
    const isLast = placed.length === layers.length - 1;
    const band = {
      top: top - inset(above?.recipe.transition),
      bottom: bottom + inset(isLast ? 'hard' : recipe.transition),
    };
    const { name } = recipe;
    placed.push({
      name,
      top,
      bottom,
      footing,
      water,
      headroom,
      recipe,
      index,
      layer: { name, ...band, footing, water, datum: bottom },
    });
  }
  return placed;
}

/** Landings keep `margin` from both boundaries, whatever the neighbours, so no order of strata is refused. */
function levelsOf(
  { height, footing, water, transition }: StratumRecipe,
  bottom: number,
  margin: number,
  workshop: Workshop,
): { footing: number; headroom: number; water?: number } {
  const lowest = margin + 2;
  const highest = height - margin - LANDING.leastHeadroom;
  if (highest < lowest) {
    workshop.refuse(
      `has height ${height}; with these seals it must be at least ${height + lowest - highest}`,
    );
  }
  if (water !== undefined && transition === 'gradient') {
    workshop.refuse('holds water, which a gradient transition would let out; use "hard" or "interleaved"');
  }
  const dryFrom = water === undefined ? 0 : water * height + FREEBOARD;
  if (dryFrom > highest) {
    const most = Math.floor((100 * (highest - FREEBOARD)) / height) / 100;
    workshop.refuse(`has water ${water}; to leave room for a dry landing it must be at most ${most}`);
  }
  const floor = clamp(footing * height, Math.max(lowest, dryFrom), highest);
  return {
    footing: bottom + floor,
    headroom: height - margin - floor,
    water: water === undefined ? undefined : bottom + water * height,
  };
}

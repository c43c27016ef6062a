// What grows in a world, as a recipe asks for it.
import * as z from 'zod/mini';
import { described, list, number, object, oneOf, range, setting, text } from '../../math/schema.ts';
import { MATERIALS } from '../materials.ts';

const altitude = number(-10_000, 10_000);
const perHectare = number(0, 40_000);

const speciesSchema = object({
  name: described(text(40), 'Names it in queries, and salts its randomness. No two may share one.'),
  model: described(z.optional(text(40)), 'What a view draws for it, if that is not called by its name.'),
  height: described(
    range(0.02, 60),
    'How tall it is, in metres. The high end sets its [layer](plants.md#layers).',
  ),
  forest: setting(perHectare, 0, 'How many stand on a hectare of forest.'),
  edge: setting(perHectare, 0, "How many stand on a hectare of a forest's edge."),
  open: setting(perHectare, 0, 'How many stand on a hectare of open land.'),
  altitude: setting(range(-10_000, 10_000), [-10_000, 10_000], 'The heights between which it stands.'),
  slope: setting(range(0, 10), [0, 0.9], 'The slopes that it stands on, as rise over run.'),
  ground: setting(list(oneOf(MATERIALS), 1, MATERIALS.length), ['grass', 'soil'], 'What it stands on.'),
  biomes: described(z.optional(list(text(40), 1, 16)), 'The names of its biomes, if it is not in all.'),
  drifts: described(
    z.optional(number(1, 10_000)),
    'The width of the patches that it keeps to, in metres. They cover about two fifths of the land.',
  ),
});

const forestSchema = object({
  share: setting(number(0, 1), 0.45, 'About how much of the grass and soil it covers.'),
  size: setting(number(20, 10_000), 520, 'The width of a wood, in metres.'),
  treeLine: described(z.optional(altitude), 'The height by which trees have dwindled to nothing.'),
  meadowLine: described(z.optional(altitude), 'The height below which most of it gives way to meadow.'),
});

export const plantsSchema = object({
  forest: setting(forestSchema, {}, 'Where the land is wooded.'),
  species: setting(list(speciesSchema, 0, 24), [], 'The trees, bushes, flowers and rocks.'),
  grass: setting(number(0, 1), 1, 'How thickly blades of grass stand on grassy ground.'),
});

export type PlantsInput = z.input<typeof plantsSchema>;
export type PlantsRecipe = z.output<typeof plantsSchema>;
/** One of a recipe's `plants.species`, with its defaults filled in. */
export type Species = z.output<typeof speciesSchema>;

// How a stratum looks, beyond its rock. None of this changes the field.
import * as z from 'zod/mini';
import { number, object, setting } from '../../math/schema.ts';

const HEX = 'it must be a colour in the form "#rrggbb"';
const count = (fallback: number, what: string): z.ZodMiniPrefault<z.ZodMiniNumber<number>> =>
  setting(number(0, 50), fallback, `${what} to 100 m², on average.`);

export const fogSchema = object({
  color: setting(
    z.string({ error: HEX }).check(z.regex(/^#[0-9a-fA-F]{6}$/, { error: HEX })),
    '#0e1014',
    'What the distance fades into. It also tints the faint light that is everywhere.',
  ),
  distance: setting(number(1, 10_000), 120, 'Metres at which it hides 63% of what is behind it.'),
});

export const propsSchema = object({
  stalagmites: count(4, 'Stalagmites on floors, and twice as many stalactites on ceilings,'),
  crystals: count(0, 'Glowing sprays of crystal'),
  mushrooms: count(0, 'Glowing tufts of mushrooms'),
});

type PropCounts = z.output<typeof propsSchema>;
export type PropKind = keyof PropCounts;

// Biomes: warped Voronoi cells, each of which takes a biome from the climate at its site.
import type * as z from 'zod/mini';
import { field } from '../../field/builders.ts';
import { type CompiledField, compileField } from '../../field/compile.ts';
import type { Field } from '../../field/field.ts';
import {
  described,
  list,
  number,
  object,
  oneOf,
  type Range,
  range,
  setting,
  text,
} from '../../math/schema.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { MATERIALS } from '../materials.ts';
import { cached, cellSource, type PerCell, type Spot, spots } from '../planners/cells.ts';
import { cylinder } from '../planners/primitives.ts';
import { defineHeightOp, type HeightChange, type HeightOp, type Heights } from './height-op.ts';

/** Climate changes over this many cells, so that like biomes gather. */
const CLIMATE_CELLS = 5;

interface Climate {
  readonly relief: Range;
  readonly moisture: Range;
}

/** Each cell's site, and the first of `climates` that its own lies in or nearest to. */
function sitesOf(
  climates: readonly Climate[],
  size: number,
  workshop: Workshop,
): PerCell<Spot & { biome: number }> {
  const spotAt = spots(workshop.dice, size, 1);
  const measure = (name: string): Field =>
    field
      .fbm2({ wavelength: CLIMATE_CELLS * size, octaves: 2, salt: workshop.salt(name) })
      .smoothstep(-0.6, 0.6);
  let weather: CompiledField | undefined;
  return cached((x, z) => {
    weather ??= compileField(
      { relief: measure('relief'), moisture: measure('moisture') },
      { seed: workshop.yard.seed },
    );
    const spot = spotAt(x, z) as Spot;
    const [relief, moisture] = [
      weather.density(...spot.position),
      weather.density(...spot.position, 'moisture'),
    ];
    const outside = (value: number, [low, high]: Range): number => Math.max(low - value, value - high, 0);
    const misfits = climates.map((each) => outside(relief, each.relief) + outside(moisture, each.moisture));
    return { ...spot, biome: misfits.indexOf(Math.min(...misfits)) };
  });
}

export function biomesOp(
  stack: z.ZodMiniType<HeightOp[], readonly HeightOp[]>,
  run: (ops: readonly HeightOp[], heights: Heights, workshop: Workshop) => Required<HeightChange>,
) {
  const biome = object({
    name: described(text(40), 'What `world.ground.biomeAt` calls it.'),
    relief: setting(range(0, 1), [0, 1], 'The ruggedness of climate that it takes.'),
    moisture: setting(range(0, 1), [0, 1], 'The moisture that it takes.'),
    ground: setting(oneOf(MATERIALS), 'grass', 'What covers it.'),
    height: setting(stack, [], 'Height ops that apply in it alone.'),
  });
  return defineHeightOp({
    about:
      'Divides the land into biomes, each with height ops of its own, and blends the heights that result.',
    settings: {
      biomes: described(
        list(biome, 1, 16),
        'A cell takes the first whose ranges hold its climate, or else the nearest.',
      ),
      size: setting(number(20, 3000), 400, 'The width of a cell, in metres.'),
      blend: setting(number(1, 1000), 60, 'Metres over which one biome gives way to the next.'),
    },
    apply(heights, { biomes, size, blend }, workshop) {
      if (blend > size) workshop.refuse(`has blend ${blend}; it must be at most its size, ${size}`);
      if (new Set(biomes.map(({ name }) => name)).size < biomes.length)
        workshop.refuse('has two biomes of one name');
      const siteAt = sitesOf(biomes, size, workshop);
      const [x, z] = ['warp x', 'warp z'].map((name) =>
        field.fbm2({ wavelength: 0.7 * size, octaves: 3, salt: workshop.salt(name) }).mul(0.3 * size),
      );
      const regions = biomes.map(({ name, ground, height }, index) => {
        const source = cellSource({ spacing: size, overhang: 0 }, (cellX, cellZ) => {
          const { biome, dice, position } = siteAt(cellX, cellZ);
          return biome === index ? [cylinder.item(dice.hash, position, 0)] : [];
        });
        // Some site is always within 1.25 cells, so a biome this far off has no share.
        const reach = 1.25 * size + 2 * blend;
        const distance = workshop.list(`sites ${index}`, source, {
          dimensions: 2,
          reach,
          distance: cylinder.distance,
        });
        const change = run(height, heights, workshop.within(`.biomes[${index}].height`, name));
        return { name, ground, distance: distance.warp({ x, z }), change };
      });

      // Each biome covers those before it where its own sites are nearer than theirs.
      const shares = regions.map(({ distance }, index) => {
        if (index === 0) return field.constant(1);
        const earlier = regions.slice(0, index).map((region) => region.distance);
        return earlier
          .reduce((a, b) => a.min(b))
          .sub(distance)
          .smoothstep(-blend, blend);
      });
      const blended = (channel: 'rise' | 'relief' | 'outline'): Field =>
        regions
          .map(({ change }) => change[channel])
          .reduce((under, over, index) => under.mix(over, shares[index]));
      return {
        rise: blended('rise'),
        relief: blended('relief'),
        outline: blended('outline'),
        biomes: regions.map(({ name, ground }, index) => ({ name, ground, share: shares[index] })),
        maxDisplacement: Math.max(...regions.map(({ change }) => change.maxDisplacement)),
      };
    },
  });
}

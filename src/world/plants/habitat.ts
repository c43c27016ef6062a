// Where forest lies and each species thrives, as fields to be read at the height of the ground.

import { field } from '../../field/builders.ts';
import { Field } from '../../field/field.ts';
import type { Range } from '../../math/schema.ts';
import { clamp } from '../../math/space.ts';
import { suggest } from '../../math/suggest.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { type BiomeShare, type Chart, overruled } from '../heights/height-op.ts';
import { type Material, weightsOf } from '../materials.ts';
import type { Channels, Coat } from '../ops/op.ts';
import { layerOf, sitesPerHectare } from './layers.ts';
import type { PlantsRecipe, Species } from './recipe.ts';

export interface Habitat {
  /** From 0 to 1: how far trees close over the ground. */
  readonly canopy: Field;
  /** From 0 to 1: how much of its height a tree reaches. */
  readonly vigour: Field;
  /** From 0 to 1: how thick and tall grass is, where the ground is grassy. */
  readonly lushness: Field;
  /** For each species, the share of its layer's sites that it takes. */
  readonly shares: readonly Field[];
}

/** In units of the forest's noise: where open land has ended, and where closed forest has begun. */
const EDGE = { outer: -0.11, inner: 0.05 };
/** Metres below the tree line over which forest breaks up. */
const DWINDLING = 150;

/** The open world with its forest floor, and the habitat. Both are as they were if nothing grows. */
export function withPlants<Open extends Channels>(
  open: Open,
  recipe: PlantsRecipe | undefined,
  workshop: Workshop,
): [Open, Habitat?] {
  if (!recipe) return [open];
  const habitat = habitatOf(recipe, open, workshop.within('.plants', 'plants'));
  const litter: Coat = { material: 'soil', share: habitat.canopy.mul(0.7) };
  return [{ ...open, coats: [...open.coats, litter] }, habitat];
}

function habitatOf(recipe: PlantsRecipe, open: Channels, workshop: Workshop): Habitat {
  const { biomes, charts, height } = open.terrain ?? workshop.refuse('needs a "terrain" op to grow on');
  const { treeLine } = recipe.forest;
  const { water } = workshop.layer;
  const cover = weightsOf(open.coats);
  const depth = depthInForest(recipe.forest, charts, workshop);
  const [inForest, inOpen] = [depth.smoothstep(0, EDGE.inner), depth.smoothstep(0, EDGE.outer)];
  const canopy = depth.smoothstep(EDGE.outer / 3, EDGE.inner).mul(cover.grass.add(cover.soil));
  const belowTreeLine = (metres: number): Field => {
    if (treeLine === undefined) return Field.of(1);
    const below = field.y.smoothstep(treeLine, treeLine - metres);
    return overruled(below, charts, ({ forest }) => below.max(forest.smoothstep(0, 0.4)));
  };

  const shares = recipe.species.map((species, index) => {
    const own = workshop.within(`.species[${index}]`, species.name);
    checkSpecies(species, recipe.species.slice(0, index), own);
    const gates = [
      between(species.altitude),
      coverShare(species.ground, cover).smoothstep(0.35, 0.75),
      water !== undefined && field.y.smoothstep(water + 0.1, water + 0.3),
      layerOf(species) === 'tree' && belowTreeLine(DWINDLING / 3),
      species.biomes && biomeShare(species.biomes, biomes, own),
      species.drifts !== undefined &&
        field.fbm2({ wavelength: species.drifts, octaves: 2, salt: own.site }).smoothstep(-0.1, 0.24),
    ];
    const count = Field.of(species.edge).mix(species.forest, inForest).mix(species.open, inOpen);
    return gates
      .reduce<Field>((share, gate) => (gate ? share.mul(gate) : share), count)
      .mul(1 / sitesPerHectare(layerOf(species)));
  });
  const vigour = belowTreeLine(1.5 * DWINDLING).mul(inForest.mul(0.25).add(0.75));
  const swathes = field.fbm2({ wavelength: 14, octaves: 4, gain: 0.8, salt: workshop.salt('swathes') });
  const isDry = water === undefined ? 1 : height.smoothstep(water, water + 0.2);
  const lushness = swathes.smoothstep(-0.5, 0.45).mul(0.55).add(0.45).mul(recipe.grass).mul(isDry);
  return { canopy, vigour, lushness, shares };
}

/** Positive in forest. */
function depthInForest(forest: PlantsRecipe['forest'], charts: readonly Chart[], workshop: Workshop): Field {
  const { share, size, treeLine, meadowLine } = forest;
  const noise = field.fbm2({ wavelength: size, octaves: 5, gain: 0.6, salt: workshop.salt('forest') });
  // About the noise's quantile, and beyond its range for a share of 0 or 1.
  const bias = 2 * share - 1;
  const cubed = bias * bias * bias;
  let depth = noise.add(0.36 * bias + 0.8 * cubed * cubed * cubed);
  if (meadowLine !== undefined)
    depth = depth.sub(field.y.smoothstep(meadowLine + 30, meadowLine - 15).mul(0.3));
  if (treeLine !== undefined)
    depth = depth.mix(-1, field.y.smoothstep(treeLine - DWINDLING, treeLine + DWINDLING / 2).square());
  // The noise frays a photograph's edges, and is too weak to undo what it shows plainly.
  return overruled(depth, charts, (cover) => cover.forest.sub(0.5).mul(0.7).add(noise.mul(0.23)));
}

function between([low, high]: Range): Field {
  const fade = clamp((high - low) / 4, 0.01, 60);
  return field.y.smoothstep(low, low + fade).mul(field.y.smoothstep(high, high - fade));
}

function coverShare(materials: readonly Material[], cover: Record<Material, Field>): Field {
  return [...new Set(materials)].reduce((sum, material) => sum.add(cover[material]), Field.of(0));
}

function biomeShare(names: readonly string[], biomes: readonly BiomeShare[], workshop: Workshop): Field {
  const known = biomes.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const advice = known.length > 0 ? suggest(unknown, known) : 'the terrain has no biomes';
    workshop.refuse(`has the unknown biome "${unknown}"; ${advice}`);
  }
  return biomes.reduce(
    (under, { name, share }) => under.mix(Number(names.includes(name)), share),
    Field.of(0),
  );
}

function checkSpecies(species: Species, earlier: readonly Species[], workshop: Workshop): void {
  if (earlier.some(({ name }) => name === species.name))
    workshop.refuse(`has the same name as another species: "${species.name}"`);
  const layer = layerOf(species);
  const [most, asked] = [sitesPerHectare(layer), Math.max(species.forest, species.edge, species.open)];
  if (asked > most)
    workshop.refuse(`has ${asked} to a hectare; there is room for ${Math.floor(most)} in the ${layer} layer`);
}

// Turns a recipe and a seed into graphs and planners. The order is fixed, and no recipe can change it: the open
// world's ops, the lakes' seal, hamlets, each stratum's ops, seals and rim, and last of all the routes.

import { field } from '../../field/builders.ts';
import { Field } from '../../field/field.ts';
import { lerp } from '../../math/space.ts';
import { Hamlets } from '../houses/hamlets.ts';
import { type Earthworks, earthworksOf } from '../houses/siting/earthworks.ts';
import { type Material, weightsOf } from '../materials.ts';
import { runOps } from '../ops/catalogue.ts';
import type { Channels } from '../ops/op.ts';
import { AIR, filled, ROCK } from '../ops/shape.ts';
import { cellOf } from '../planners/cells.ts';
import { lakeFinder } from '../planners/lakes.ts';
import { LAKE_SEAL } from '../planners/mouths.ts';
import { Routes } from '../planners/routes.ts';
import { type Habitat, withPlants } from '../plants/habitat.ts';
import type { Recipe } from '../recipes/recipe.ts';
import { DRY, restingOnRock, type Section, withStrata } from '../strata/compose.ts';
import { type PlacedStratum, placeStrata, type StrataRecipe } from '../strata/layout.ts';
import { outcropsOf, withClearings } from '../strata/mouth-ground.ts';
import { walkwaysOf, withWalkways } from '../strata/walkways.ts';
import { Ground } from './ground.ts';
import { OPEN_SITE, Workshop, type Yard } from './workshop.ts';

type Outputs = Record<Material | 'density' | 'aboveStrata' | 'water', Field>;

export type Landscape = Omit<Outputs, 'aboveStrata'>;

export interface Assembly {
  /** `aboveStrata` is the density with the strata left as rock, and `water` the height of the water's surface. */
  readonly outputs: Outputs;
  /** Where there are strata: the open world without them, their routes or hamlets, for distant ground. */
  readonly landscape?: Landscape;
  readonly yard: Yard;
  readonly ground?: Ground;
  readonly habitat?: Habitat;
  readonly strata: readonly PlacedStratum[];
  readonly routes?: Routes;
  readonly hamlets?: Hamlets;
  readonly earthworks?: Earthworks;
  readonly hasSky: boolean;
}

/** The open world. It is bare if no op came after its terrain. */
type Open = Channels & Section & { readonly isBare: boolean };

/** With no routes, networks still need hubs to grow from. */
const HUB_SPACING = 1000;

export function assemble(recipe: Recipe, seed: string): Assembly {
  let routes: Routes | undefined;
  const onLattice = (coordinate: number): number => cellOf(coordinate, HUB_SPACING) * HUB_SPACING;
  const yard: Yard = {
    seed,
    tables: {},
    finders: [],
    hubNear: (position) => routes?.hubNear(position) ?? [onLattice(position[0]), 0, onLattice(position[2])],
  };
  const [bottom, top] = recipe.band;
  const lowest = recipe.strata && recipe.strata.top + recipe.strata.seal + 1;
  const layer = { bottom, top, footing: lerp(bottom, top, 0.25), datum: 0, water: recipe.water, lowest };
  const workshop = new Workshop(yard, layer, 'recipe', OPEN_SITE);

  const [open, habitat] = withPlants(runOpenOps(recipe, workshop), recipe.plants, workshop);
  const ground = open.terrain && new Ground(open.terrain, open.coats, yard, habitat?.canopy);
  if (ground && recipe.water !== undefined) yard.finders.push(lakeFinder(ground, recipe.water));
  const { hamlets, earthworks } = settle(recipe, open, ground, () => routes, workshop);
  const settled = { ...open, ...earthworks?.channels };
  const shared = { yard, ground, habitat, hamlets, earthworks, hasSky: open.density !== ROCK };
  if (!recipe.strata) {
    const { coats, density, water } = settled;
    return { ...shared, outputs: { ...weightsOf(coats), density, aboveStrata: density, water }, strata: [] };
  }

  const underground = workshop.within('.strata', 'strata');
  const strata = placeStrata(recipe.strata, recipe.voxelSize, underground);
  const storeys = strata.map(({ name, footing, recipe }) => ({ name, footing, passage: recipe.passage }));
  const { spacing, rim } = recipe.strata;
  routes = new Routes({
    spacing,
    rim,
    top: recipe.strata.top,
    storeys,
    ground,
    water: recipe.water,
    dice: underground.dice,
  });
  yard.finders.push(...routes.finders());
  return {
    ...shared,
    outputs: overStrata(settled, recipe.strata, strata, routes, underground),
    landscape: landscapeOf(open, recipe.strata),
    strata,
    routes,
  };
}

function runOpenOps({ density, ops, water }: Recipe, workshop: Workshop): Open {
  const start = density ? Field.fromJSON(density) : ops.length > 0 ? AIR : ROCK;
  const channels = runOps(
    ops,
    { density: start, coats: [], lining: 'limestone' },
    new Workshop(workshop.yard, workshop.layer, 'recipe.ops', OPEN_SITE),
  );
  const isBare = ops.at(-1)?.op === 'terrain';
  if (water === undefined) return { ...channels, isBare, water: Field.of(DRY) };

  const { height } =
    channels.terrain ?? workshop.refuse('has water, and no "terrain" op for lakes to lie on');
  const aboveBed = field.y.sub(height);
  const seal = aboveBed.max(aboveBed.add(LAKE_SEAL).neg()).max(field.y.sub(water + 1));
  return {
    ...channels,
    isBare,
    density: channels.density.min(seal),
    // The water reaches into the seal, and no farther.
    water: Field.of(DRY).mix(water, aboveBed.smoothstep(-0.7 * LAKE_SEAL, -0.5 * LAKE_SEAL)),
  };
}

function settle(
  recipe: Recipe,
  open: Open,
  ground: Ground | undefined,
  routes: () => Routes | undefined,
  parent: Workshop,
): Pick<Assembly, 'hamlets' | 'earthworks'> {
  if (!recipe.hamlets) return {};
  const workshop = parent.within('.hamlets', 'hamlets');
  const land = ground ?? workshop.refuse('needs a "terrain" op for houses to stand on');
  const hamlets = new Hamlets(recipe.hamlets, land, routes, workshop);
  parent.yard.finders.push(...hamlets.finders());
  return { hamlets, earthworks: earthworksOf(open, land.graph, hamlets, workshop) };
}

function landscapeOf(open: Open, { top }: StrataRecipe): Landscape {
  const aboveTop = field.y.sub(top);
  const { water } = restingOnRock(open, aboveTop);
  // Unlike plain rock, a floor keeps the density a distance, which cells that span it need to find the surface.
  const density = open.density.min(aboveTop.sub(1));
  return { ...weightsOf(open.coats), density, water };
}

function overStrata(
  open: Open,
  recipe: StrataRecipe,
  strata: readonly PlacedStratum[],
  routes: Routes,
  workshop: Workshop,
): Outputs {
  const walkways = walkwaysOf(routes, strata, workshop);
  const aboveTop = field.y.sub(recipe.top);
  const resting = restingOnRock({ ...open, density: withMouthGround(open, routes, workshop) }, aboveTop);
  const outside = withWalkways({ ...open, density: resting.density }, walkways);
  const whole = withStrata({ ...resting, coats: outside.coats }, strata, recipe, workshop);
  return {
    ...weightsOf(whole.coats),
    density: withWalkways(whole, walkways).density,
    aboveStrata: outside.density,
    water: whole.water.mix(
      DRY,
      walkways.hollows.distance.smoothstep(1.2, 0.8).mul(aboveTop.smoothstep(0, -1)),
    ),
  };
}

function withMouthGround(open: Open, routes: Routes, workshop: Workshop): Field {
  if (!open.terrain) return open.density;
  const density = open.isBare
    ? open.density
    : withClearings(open.density, open.terrain.height, routes, workshop);
  return filled({ ...open, density }, outcropsOf(routes, open.terrain.charts, workshop), 3).density;
}

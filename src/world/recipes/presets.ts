import { KarstError, show } from '../../math/error.ts';
import { suggest } from '../../math/suggest.ts';
import { heightOps } from '../heights/catalogue.ts';
import { ops } from '../ops/catalogue.ts';
import { ALPINE } from '../plants/alpine.ts';
import { archetypes } from './archetypes.ts';
import { parseRecipe, type Recipe } from './recipe.ts';

const STRATA = {
  tunnels: {
    name: 'tunnels',
    ops: archetypes.tunnels(),
    footing: 0.4,
    props: { stalagmites: 6, mushrooms: 0.3 },
  },
  flooded: {
    name: 'flooded',
    ops: archetypes.flooded(),
    water: 0.4,
    passage: 'meander',
    fog: { color: '#0c1a1a', distance: 70 },
    props: { stalagmites: 3, mushrooms: 2 },
  },
  plain: {
    name: 'plain',
    ops: archetypes.plain(),
    height: 32,
    passage: 'steps',
    fog: { color: '#1a1510', distance: 60 },
    props: { stalagmites: 5 },
  },
  crystal: {
    name: 'crystal',
    ops: archetypes.crystal(),
    footing: 0.2,
    material: 'basalt',
    fog: { color: '#16172a', distance: 110 },
    props: { stalagmites: 0, crystals: 1 },
  },
  maze: {
    name: 'maze',
    ops: archetypes.maze(),
    material: 'rock',
    fog: { distance: 50 },
    props: { stalagmites: 0, mushrooms: 0.6 },
  },
  shafts: {
    name: 'shafts',
    ops: archetypes.shafts(),
    height: 96,
    footing: 0.5,
    passage: 'helix',
    fog: { color: '#10161f', distance: 80 },
    props: { stalagmites: 2, crystals: 0.8 },
  },
} as const;

const underground = (name: keyof typeof STRATA): Recipe =>
  parseRecipe({ strata: { layers: [STRATA[name]] } });

/** Ready-made recipes. Spread one into `defineWorld` to change a part of it. */
export const presets = {
  /** Eroded mountains, lakes, forests and hamlets, over five strata of caves. */
  valley: parseRecipe({
    water: 24,
    plants: ALPINE,
    ops: [
      ops.terrain({
        height: [
          heightOps.landform({
            base: 20,
            hills: 36,
            mountains: 960,
            wavelength: 2900,
            lowlands: 0.25,
            detail: 11,
          }),
          heightOps.erosion({ wavelength: 560, octaves: 5, strength: 1.1, fade: [55, 340] }),
          heightOps.bedrock({ level: 12 }),
          heightOps.beach(),
        ],
        rockLine: 450,
        snowLine: 560,
      }),
    ],
    hamlets: {},
    strata: {
      layers: [
        STRATA.tunnels,
        STRATA.flooded,
        STRATA.plain,
        { ...STRATA.shafts, height: 64 },
        STRATA.crystal,
      ],
    },
  }),
  /** A town of over 200 houses, on a plain among hills. */
  town: parseRecipe({
    ops: [
      ops.terrain({
        height: [heightOps.landform({ base: 20, hills: 22, mountains: 110, wavelength: 3600, detail: 3 })],
      }),
    ],
    plants: { ...ALPINE, forest: { share: 0.25 } },
    hamlets: { spacing: 2400, chance: 0.2, houses: [220, 260] },
  }),
  /** Terraced uplands, meadows and dunes, with lakes and overhangs. */
  surface: parseRecipe({ ops: archetypes.surface(), water: 11 }),
  /** Underground: chambers joined by winding tunnels. */
  tunnels: underground('tunnels'),
  /** Underground: wide chambers and channels, partly under water. */
  flooded: underground('flooded'),
  /** Underground: a low void without end, held up by pillars. */
  plain: underground('plain'),
  /** Underground: a tall hall, overgrown with crystals. */
  crystal: underground('crystal'),
  /** Underground: storeys of straight corridors. */
  maze: underground('maze'),
  /** Underground: deep wells, with ledges and cross-tunnels. */
  shafts: underground('shafts'),
  /** Islands that float in the air. */
  islands: parseRecipe({ ops: archetypes.islands(), band: [-60, 120] }),
} as const;

/** The preset of this name. A wrong name throws, and suggests the nearest. */
export function presetNamed(name: string): Recipe {
  if (Object.hasOwn(presets, name)) return presets[name as keyof typeof presets];
  throw new KarstError(`there is no preset ${show(name)}; ${suggest(name, Object.keys(presets))}`);
}

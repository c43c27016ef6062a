// The ground's materials: the built-in ones, and how users replace them and add their own.

import { Color } from 'three/webgpu';
import * as z from 'zod/mini';
import { KarstError, show } from '../../math/error.ts';
import { flag, list, number, object, oneOf, parse, type Range, range } from '../../math/schema.ts';
import { suggest } from '../../math/suggest.ts';
import { MATERIALS, type Material } from '../../world/materials.ts';
import { luminanceOf } from '../light/heavens.ts';
import type { BuiltInName } from './built-in-sets.ts';
import type { Tint } from './painting.ts';
import { isTextureSet, meansOf, type TextureSet } from './texture-set.ts';

/** Where a material lies that the world's vertices do not name. */
export interface Placement {
  /** The world's materials that it lies on, in their place. */
  readonly on: readonly Material[];
  /** The least and the most height, in metres. The default is any. */
  readonly height?: Range;
  /** The least and the most slope, in degrees: 0 is level, and 180 a ceiling. The default is any. */
  readonly slope?: Range;
  /** How much of all that it covers, in patches, 0 to 1. The default is 1. */
  readonly share?: number;
}

/** A change to a built-in material, or a new material. */
export interface MaterialOptions {
  /** Its pictures, from `loadMaterials` or `loadAssets`. */
  readonly set?: TextureSet;
  /** Its mean colour, as `#rrggbb`, to which the set is tinted. The default is the set's own. */
  readonly color?: string;
  /** The width of what the set shows, 0.1 to 100. The default is that of the material that it changes or lies on. */
  readonly metres?: number;
  /** Whether the set keeps its way up on walls, as beds of rock must. Otherwise it is turned at random. */
  readonly upright?: boolean;
  /** Its mean roughness, 0 to 1. The default is the set's own. */
  readonly roughness?: number;
  /** How brightly it shines by itself, as a factor on its colour, 0 to 100. By default only crystal does. */
  readonly glow?: number;
  /** Where it lies. A new material needs this. */
  readonly where?: Placement;
}

/** By name: a built-in's name changes that material, and any other adds one. */
export type Materials = Readonly<Record<string, MaterialOptions>>;

interface Character {
  /** The logarithms of the factors on its colour where land is dry, and where it is pale. */
  readonly dry: Tint;
  readonly pale: Tint;
  /** How much of a mountain's crags shows through it, 0 to 1. */
  readonly relief: number;
  /** Ground as a whole is rougher than the leaves and grains that a scan measures. */
  readonly leastRoughness: number;
}

interface BuiltIn extends Character, Omit<MaterialOptions, 'set'> {
  readonly set: BuiltInName;
  readonly color: string;
  readonly metres: number;
  /** The luminance of the real thing. Scans are often exposed to look well by themselves, and are brought to it. */
  readonly luminance?: Range;
}

/** A material with nothing left to a default. */
export interface GroundLayer
  extends Character,
    Required<Omit<MaterialOptions, 'set' | 'color' | 'roughness' | 'where'>> {
  readonly color: Color;
  readonly roughness?: number;
  readonly set: TextureSet | BuiltInName;
  readonly where: Placement | undefined;
}

const STONE = {
  dry: [0.13, 0.1, 0.055],
  pale: [0.17, 0.17, 0.16],
  relief: 1,
  leastRoughness: 0.6,
  upright: true,
} as const;
const LOOSE = {
  dry: [0.1, 0.09, 0.07],
  pale: [0.09, 0.09, 0.09],
  relief: 0.25,
  leastRoughness: 0.85,
} as const;

/** The first are `MATERIALS`, in their order. */
const BUILT_IN: Record<string, BuiltIn> = {
  grass: {
    set: 'grass',
    color: '#5c6a38',
    metres: 1.7,
    dry: [0.19, 0.09, 0.1],
    pale: [0.15, 0.13, 0.08],
    relief: 0.17,
    leastRoughness: 0.95,
    luminance: [0.07, 0.15],
  },
  soil: {
    ...LOOSE,
    set: 'soil',
    color: '#524633',
    luminance: [0.03, 0.09],
    metres: 2,
    where: { on: ['grass'], share: 0.012 },
  },
  sand: { ...LOOSE, set: 'sand', color: '#777263', pale: [0.16, 0.16, 0.15], metres: 2.2 },
  snow: {
    set: 'snow',
    color: '#e6e9ee',
    metres: 5,
    dry: [0, 0, 0],
    pale: [0.015, 0.015, 0.01],
    relief: 0.45,
    leastRoughness: 0.6,
    luminance: [0.72, 0.85],
  },
  rock: { ...STONE, set: 'rock', color: '#7b7872', luminance: [0.07, 0.19], metres: 4.2 },
  limestone: { ...STONE, set: 'limestone', color: '#a09783', metres: 4.5, relief: 0.7 },
  basalt: { ...STONE, set: 'basalt', color: '#58585c', metres: 4, relief: 0.7 },
  crystal: {
    ...STONE,
    set: 'crystal',
    color: '#4c5fc4',
    metres: 3,
    relief: 0.3,
    leastRoughness: 0,
    glow: 0.8,
  },
  scree: {
    ...LOOSE,
    set: 'scree',
    color: '#88847c',
    metres: 3.4,
    pale: [0.2, 0.2, 0.19],
    where: { on: ['rock'], slope: [0, 41], share: 0.8 },
  },
  silt: {
    ...LOOSE,
    set: 'sand',
    color: '#857a66',
    metres: 2.6,
    where: { on: ['limestone'], slope: [0, 22], share: 0.75 },
  },
};

const BUILT_IN_NAMES = Object.keys(BUILT_IN);

/** Each costs every pixel a few sums, and its set a layer of two textures. */
export const MOST_MATERIALS = 32;

const COLOR_ERROR = 'it must be a colour such as "#6b5b47"';

/** All of `MaterialOptions` that is plain data. */
export const MATERIAL_SETTINGS = {
  color: z.optional(
    z.string({ error: COLOR_ERROR }).check(z.regex(/^#[\da-f]{6}$/i, { error: COLOR_ERROR })),
  ),
  metres: z.optional(number(0.1, 100)),
  upright: z.optional(flag()),
  roughness: z.optional(number(0, 1)),
  glow: z.optional(number(0, 100)),
  where: z.optional(
    object({
      on: list(oneOf(MATERIALS), 1, MATERIALS.length),
      height: z.optional(range(-100_000, 100_000)),
      slope: z.optional(range(0, 180)),
      share: z.optional(number(0, 1)),
    }),
  ),
};

const optionsSchema = object({
  ...MATERIAL_SETTINGS,
  set: z.optional(z.custom<TextureSet>(isTextureSet, { error: 'it must be a set that loadMaterials made' })),
});

/** Checks materials by name against the schema of one. Messages call the whole `label`. */
export function parseMaterials<Schema extends z.ZodMiniType<Pick<MaterialOptions, 'where'>>>(
  schema: Schema,
  materials: unknown,
  label: string,
): Record<string, z.output<Schema>> {
  if (typeof materials !== 'object' || !materials || Array.isArray(materials) || 'then' in materials) {
    throw new KarstError(
      `${label} is ${show(materials)}; it must be an object of materials by name, not a list or a promise`,
    );
  }
  const entries = Object.entries(materials).map(([name, options]) => {
    const parsed = parse(schema, options, `${label}.${name}`);
    if (Object.hasOwn(BUILT_IN, name) || parsed.where) return [name, parsed] as const;
    throw new KarstError(
      `${label}.${name} needs "where", as any new material does. To change a built-in one: ${suggest(name, BUILT_IN_NAMES)}`,
    );
  });
  if (new Set([...BUILT_IN_NAMES, ...Object.keys(materials)]).size > MOST_MATERIALS)
    throw new KarstError(`${label} has too many; with the built-in ones, there may be ${MOST_MATERIALS}`);
  return Object.fromEntries(entries);
}

/** The built-in materials, as `materials` changes them, and then those that it adds. */
export function layersOf(materials: Materials): GroundLayer[] {
  const given = parseMaterials(optionsSchema, materials, 'materials');
  const layers = BUILT_IN_NAMES.map((name) => {
    const { luminance, ...builtIn } = BUILT_IN[name];
    const plain = { upright: false, glow: 0, where: undefined, ...builtIn };
    return changed({ ...plain, color: new Color(builtIn.color) }, given[name] ?? {}, luminance);
  });
  const added = Object.entries(given).filter(([name]) => !Object.hasOwn(BUILT_IN, name));
  return layers.concat(
    added.map(([, options]) => {
      const under = layers[MATERIALS.indexOf((options.where as Placement).on[0])];
      return changed(
        { ...under, dry: LOOSE.dry, glow: 0, leastRoughness: options.set ? 0 : under.leastRoughness },
        options,
      );
    }),
  );
}

function changed(
  layer: GroundLayer,
  options: MaterialOptions,
  [darkest, lightest]: Range = [0, 1],
): GroundLayer {
  const { set = layer.set, metres = layer.metres, upright = layer.upright, glow = layer.glow } = options;
  const color = options.color
    ? new Color(options.color)
    : (options.set ? meansOf(options.set) : layer).color.clone();
  const luminance = Math.max(luminanceOf(color.r, color.g, color.b), 1e-4);
  if (!options.color) color.multiplyScalar(Math.min(Math.max(luminance, darkest), lightest) / luminance);
  return {
    ...layer,
    set,
    color,
    metres,
    upright,
    glow,
    roughness: options.roughness ?? layer.roughness,
    where: options.where ?? layer.where,
  };
}

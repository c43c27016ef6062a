// What is drawn for each species: a built-in model, or the user's own.
import { attribute, texture, uv, vec4 } from 'three/tsl';
import type { DataArrayTexture, Node, Object3D } from 'three/webgpu';
import { KarstError, show } from '../../../math/error.ts';
import { suggest } from '../../../math/suggest.ts';
import type { Species } from '../../../world/plants/recipe.ts';
import { BUILT_IN_MODELS, builtInShape } from './built-in.ts';
import { partsOf } from './imported.ts';
import { SHEET_SIDE } from './painter.ts';
import { radiusOf, type Shape, thinnessOf } from './shape.ts';
import { paintSheets } from './sheets.ts';

/** Triangles and what covers them. Parts that share a surface share a shader. */
export interface Part {
  readonly shape: Shape;
  /** Its linear colour, with an alpha that cuts it out. */
  readonly surface: Node<'vec4'>;
}

export interface Model {
  readonly parts: readonly Part[];
  /** How far it reaches from its axis, as a share of its height. */
  readonly radius: number;
  /** That of its leaves. Only what has some sways, and differs in hue from its neighbours. */
  readonly thinness: number;
}

/** The user's own models by name, such as the `scene` of a loaded glTF. */
export type PlantModels = Readonly<Record<string, Object3D>>;

/** Averaging thins leaves away, so each smaller mipmap's alpha is raised by this share. */
const ALPHA_PER_MIPMAP = 0.05;

export const modelOf = ({ name, model = name }: Species): string => model;

/** Takes what the species need of the user's models. It throws if one is unusable, or if a species has none. */
export function checkPlantModels(
  own: PlantModels,
  species: readonly Species[] = [],
): ReadonlyMap<string, Part[]> {
  if (typeof own !== 'object' || !own || Array.isArray(own) || 'isObject3D' in own)
    throw new KarstError(`plantModels is ${show(own)}; it must be an object of models by name`);
  const names = [...new Set(species.map(modelOf))];
  const missing = names.find((name) => !Object.hasOwn(own, name) && !BUILT_IN_MODELS.includes(name));
  if (missing !== undefined) {
    const advice = suggest(missing, [...Object.keys(own), ...BUILT_IN_MODELS]);
    throw new KarstError(`there is no plant model ${show(missing)}, built in or in plantModels; ${advice}`);
  }
  const unused = Object.keys(own).find((name) => !names.includes(name));
  if (unused !== undefined && names.length > 0)
    throw new KarstError(`plantModels has ${show(unused)}, which no species uses; ${suggest(unused, names)}`);
  return new Map(
    names
      .filter((name) => Object.hasOwn(own, name))
      .map((name) => [name, partsOf(own[name], `plantModels.${name}`)]),
  );
}

/** Grows the built-in models that some species need, one at each step, so that `SpeciesModels` finds them made. */
export function* growModels(
  species: readonly Species[],
  own: ReadonlyMap<string, Part[]>,
): Generator<undefined> {
  for (const name of new Set(species.map(modelOf))) {
    if (own.has(name)) continue;
    builtInShape(name);
    yield;
  }
}

export class SpeciesModels {
  /** For each species. Those that name one model share it. */
  readonly ofSpecies: readonly Model[];

  #sheets: { readonly texture: DataArrayTexture; readonly surface: Node<'vec4'> } | undefined;

  /** @param own What `checkPlantModels` returned. */
  constructor(species: readonly Species[], own: ReadonlyMap<string, Part[]>) {
    const names = species.map(modelOf);
    const models = new Map(
      [...new Set(names)].map((name) => {
        const parts = own.get(name) ?? [this.#grow(name)];
        const thinness = Math.max(...parts.map(({ shape }) => thinnessOf(shape)));
        return [name, { parts, radius: Math.max(...parts.map(({ shape }) => radiusOf(shape))), thinness }];
      }),
    );
    this.ofSpecies = names.map((name) => models.get(name) as Model);
  }

  dispose(): void {
    this.#sheets?.texture.dispose();
  }

  #grow(name: string): Part {
    if (!this.#sheets) {
      const sheets = paintSheets();
      this.#sheets = { texture: sheets, surface: surfaceOf(sheets) };
    }
    return { shape: builtInShape(name), surface: this.#sheets.surface };
  }
}

function surfaceOf(sheets: DataArrayTexture): Node<'vec4'> {
  const look = attribute<'vec4'>('look', 'vec4');
  const texel = texture(sheets, uv()).depth(look.x.round().toInt());
  const texels = uv().mul(SHEET_SIDE);
  const mipmap = texels.dFdx().length().min(texels.dFdy().length()).max(1).log2();
  return vec4(texel.rgb.mul(look.w), texel.a.mul(mipmap.mul(ALPHA_PER_MIPMAP).add(1)));
}

import { uniformArray, vec3 } from 'three/tsl';
import {
  DataArrayTexture,
  DataTexture,
  type Node,
  SRGBColorSpace,
  type Texture,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import * as z from 'zod/mini';
import { checkRange, checkSwitch } from '../../math/options.ts';
import { oneOf, parse } from '../../math/schema.ts';
import type { Tier } from '../../stream/far/tiers.ts';
import { DEFAULT_QUALITY, type Quality } from '../post/quality.ts';
import { driverOf } from '../renderer/driver.ts';
import { tiling } from '../renderer/textures.ts';
import { builtInSet } from './built-in-sets.ts';
import { type GroundLayer, layersOf, type Materials } from './catalogue.ts';
import { landColor, mottleAt } from './land.ts';
import { hasLandMaps, landMaps } from './land-maps.ts';
import { SPAN } from './sheet.ts';
import { enlarged, type Means, meansOf, type TextureSet } from './texture-set.ts';

/** What the ground is made of, and how it is shaded. */
export interface GroundSettings {
  /** Materials to replace or add, by name. */
  readonly materials?: Materials;
  /** The most texels that a texture read takes along ground seen at a slant, 1 to 16. The quality sets the default. */
  readonly anisotropy?: number;
  /** Whether each tier of shading has a program of its own. It changes the cost, and not the picture. */
  readonly tiers?: boolean;
  /** Shades all ground as this tier, to measure its cost. */
  readonly tier?: 'near' | 'far';
  /** Whether what weighs nothing at a pixel is left unread. It changes the cost, and not the picture. */
  readonly weightSkip?: boolean;
}

export const GROUND_OPTIONS = ['materials', 'anisotropy', 'tiers', 'tier', 'weightSkip'];
const forcedTier = z.optional(oneOf(['near', 'far']));

/** A thumbnail could show little of full-sized textures, and small ones are painted much sooner. */
const THUMBNAIL = { mostHeight: 200, side: 128 };
const ANISOTROPY: Record<Quality, number> = { low: 1, medium: 2, high: 4, ultra: 16 };
/**
 * On Mesa 26's software driver, an anisotropic read depends on the neighbouring pixels even when it is given its
 * gradients, so it speckles wherever those read another tile or material.
 */
const SPECKLING_DRIVER = /llvmpipe/;

/** A layer with its pictures at hand. `depth` is their place in the textures. */
type Stocked = Omit<GroundLayer, 'set'> & {
  readonly set: TextureSet;
  readonly depth: number;
  readonly means: Means;
};

/** What a shader reads of a layer, four numbers to a name. */
const ROWS = {
  color: ({ color, relief }) => [color.r, color.g, color.b, relief],
  dry: ({ dry, roughness, leastRoughness, means }) => [
    ...dry,
    roughness ?? Math.max(means.surface[2], leastRoughness),
  ],
  pale: ({ pale, glow }) => [...pale, glow],
  /** Tiles to a metre, cells of random shifts to a metre, and one more than the depth, negative if upright. */
  tiling: ({ metres, set, upright, depth }) => [
    1 / metres,
    set.aspect / metres,
    2 ** -Math.round(Math.log2((0.6 * metres) / Math.sqrt(set.aspect))),
    (depth + 1) * (upright ? -1 : 1),
  ],
  meanColor: ({ means: { color, height } }) => [color.r, color.g, color.b, height],
  meanSurface: ({ means }) => means.surface,
} satisfies Record<string, (layer: Stocked) => readonly number[]>;

const ROW_NAMES = Object.keys(ROWS);

/** The textures and numbers that all of a view's ground shaders share. Call `fitTo` before each frame. */
export class GroundLook {
  readonly layers: readonly GroundLayer[];
  readonly weightSkip: boolean;
  /** The one program for all ground, if the settings call for that. */
  readonly onlyTier: Tier | undefined;
  /** The `color` and `surface` of every set. */
  readonly colors = Object.assign(tiling(new DataArrayTexture()), { colorSpace: SRGBColorSpace });
  readonly surfaces = tiling(new DataArrayTexture());
  readonly mottle = tiling(new DataTexture());
  readonly crags = tiling(new DataTexture());

  readonly #rows: Vector4[];
  readonly #table: ReturnType<typeof uniformArray<'vec4'>>;
  readonly #anisotropy: { readonly given: number | undefined; readonly usual: number };
  #builtInSide = 0;

  constructor(
    { materials = {}, anisotropy, tiers = true, tier, weightSkip = true }: GroundSettings = {},
    quality = DEFAULT_QUALITY,
  ) {
    if (anisotropy !== undefined) checkRange('anisotropy', anisotropy, 1, 16, true);
    this.#anisotropy = { given: anisotropy, usual: ANISOTROPY[quality] };
    this.weightSkip = checkSwitch('weightSkip', weightSkip);
    checkSwitch('tiers', tiers);
    this.onlyTier = parse(forcedTier, tier, 'tier') ?? (tiers ? undefined : 'both');
    this.layers = layersOf(materials);
    this.#rows = this.layers.flatMap(() => ROW_NAMES.map(() => new Vector4()));
    this.#table = uniformArray<'vec4'>(this.#rows, 'vec4');
  }

  /** Paints what `fitTo` will need for a picture this many pixels high, a set at each step. */
  *paintFor(pictureHeight: number): Generator<undefined> {
    const side = sideFor(pictureHeight);
    for (const { set } of this.layers) {
      if (typeof set === 'string') builtInSet(set, side);
      yield;
    }
    landMaps(side);
    yield;
  }

  /**
   * Fills the textures for a picture this many pixels high. It compiles nothing.
   *
   * @param isHurried Whether a thumbnail's textures may stand in for those that no view has painted yet.
   */
  fitTo(pictureHeight: number, renderer: WebGPURenderer, isHurried = false): void {
    // Beside sets of the user's, which all are enlarged to match, small ones would save nothing.
    const isSketch =
      isHurried && !hasLandMaps(SPAN) && this.layers.every(({ set }) => typeof set === 'string');
    const side = isSketch ? THUMBNAIL.side : sideFor(pictureHeight);
    const isThumbnail = side === THUMBNAIL.side;
    if (side === this.#builtInSide) return;
    this.#builtInSide = side;

    const own = this.layers.map(({ set }) => (typeof set === 'string' ? builtInSet(set, side) : set));
    const sets = [...new Set(own)];
    this.colors.image = stack(sets, 'color');
    this.surfaces.image = stack(sets, 'surface');
    for (const name of ['mottle', 'crags'] as const)
      this[name].image = { data: new Uint8Array(landMaps(side)[name].buffer), width: side, height: side };
    // A texture on the GPU cannot change its size.
    this.dispose();
    const { given, usual } = this.#anisotropy;
    const speckles = SPECKLING_DRIVER.test(driverOf(renderer));
    for (const texture of this.#textures) {
      // Only the mottle is read in one piece.
      const isPlain = isThumbnail || (speckles && texture !== this.mottle);
      Object.assign(texture, { anisotropy: given ?? (isPlain ? 1 : usual), needsUpdate: true });
    }

    const numbers = own.flatMap((set, index) => {
      const layer = { ...this.layers[index], set, depth: sets.indexOf(set), means: meansOf(set) };
      return Object.values(ROWS).flatMap((row) => row(layer));
    });
    this.#rows.forEach((row, index) => {
      row.fromArray(numbers, 4 * index);
    });
  }

  /** One of the rows of the layer with this index. */
  read(layer: Node<'int'>, row: keyof typeof ROWS): Node<'vec4'> {
    return this.#table.element(layer.mul(ROW_NAMES.length).add(ROW_NAMES.indexOf(row))) as Node<'vec4'>;
  }

  /**
   * The linear albedo of the meadow, at an offset from the position of the object being drawn, which must be
   * neither turned nor scaled. It reads two texels, in either stage of a shader.
   */
  meadowColor(local: Node<'vec3'>): Node<'vec3'> {
    const { color, dry, pale } = this.layers[0];
    return landColor(
      vec3(color.r, color.g, color.b),
      vec3(...dry),
      vec3(...pale),
      mottleAt(this.mottle, local),
    );
  }

  dispose(): void {
    for (const texture of this.#textures) texture.dispose();
  }

  get #textures(): Texture[] {
    return [this.colors, this.surfaces, this.mottle, this.crags];
  }
}

const sideFor = (pictureHeight: number): number =>
  pictureHeight <= THUMBNAIL.mostHeight ? THUMBNAIL.side : SPAN;

function stack(sets: readonly TextureSet[], picture: 'color' | 'surface'): DataArrayTexture['image'] {
  const side = Math.max(...sets.map((set) => set.side));
  const data = new Uint8Array(4 * side * side * sets.length);
  sets.forEach((set, depth) => {
    data.set(enlarged(set[picture], set.side, side), 4 * side * side * depth);
  });
  return { data, width: side, height: side, depth: sets.length };
}

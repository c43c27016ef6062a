// Height ops work on X and Z alone, so the compiler runs them once a column.
import { Field } from '../../field/field.ts';
import { length } from '../../field/shapes.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import type { Described, OpData, Settings, SettingsOf } from '../assembly/stack.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { Material } from '../materials.ts';

/** A height op, as a recipe holds it. */
export interface HeightOp extends OpData {
  /** Never set. It keeps the two families of op apart for the type checker. */
  readonly family?: 'height';
}

export interface BiomeShare {
  readonly name: string;
  readonly ground: Material;
  /** From 0 to 1: how far this biome covers those before it. */
  readonly share: Field;
}

/** What a photograph shows on the ground. Each runs from 0 to 1. */
export interface Cover {
  /** How far it has the say: wholly on its map, and not at all far beyond. */
  readonly share: Field;
  readonly forest: Field;
  readonly scree: Field;
  readonly snow: Field;
}

/** Where a map of real land lies in the world. */
export interface Chart {
  /** It has no top or bottom. */
  readonly area: Box;
  /** Where the spawn is looked for, at height 0. */
  readonly start: Vec3;
  readonly cover?: Cover;
}

/** A share as it is generated, except where a photograph says otherwise. */
export function overruled(generated: Field, charts: readonly Chart[], shown: (cover: Cover) => Field): Field {
  return charts.reduce(
    (under, { cover }) => (cover ? under.mix(shown(cover), cover.share) : under),
    generated,
  );
}

export interface Heights {
  /** Metres above the layer's datum. */
  readonly height: Field;
  /** From 0 on plains to 1 among mountains. */
  readonly relief: Field;
  /** The height without its fine detail, which is what slopes are measured on. */
  readonly outline: Field;
  readonly biomes: readonly BiomeShare[];
  readonly charts: readonly Chart[];
}

export const FLAT: Heights = {
  height: Field.of(0),
  relief: Field.of(1),
  outline: Field.of(0),
  biomes: [],
  charts: [],
};

/** What an op, or a stack of them, does to the heights. */
export interface HeightChange extends Partial<Omit<Heights, 'height'>> {
  /** Metres to add to the height. */
  readonly rise: Field;
  /** The most that it moves the ground, up or down. The stack clamps `rise` to this, so it always holds. */
  readonly maxDisplacement: number;
}

export interface HeightOpDefinition<Shape extends Settings = Settings> extends Described<Shape> {
  apply(heights: Heights, settings: SettingsOf<Shape>, workshop: Workshop): HeightChange;
}

export function defineHeightOp<Shape extends Settings>(
  definition: HeightOpDefinition<Shape>,
): HeightOpDefinition<Shape> {
  return definition;
}

/** Metres over which a slope is measured. Over fewer, its bounds would be too loose to prove anything. */
const SLOPE_SPAN = 80;

export function gradientOf({ outline }: Heights): { x: Field; z: Field; slope: Field } {
  const [x, z] = ['x', 'z'].map((axis) =>
    outline
      .warp({ [axis]: SLOPE_SPAN / 2 })
      .sub(outline.warp({ [axis]: -SLOPE_SPAN / 2 }))
      .mul(1 / SLOPE_SPAN),
  );
  return { x, z, slope: length(x, z) };
}

import * as z from 'zod/mini';
import { Field } from '../../field/field.ts';
import { buildersOf, channelsFrom, stackSchemaOf, withWorkshops } from '../assembly/stack.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { biomesOp } from './biomes.ts';
import { erosion } from './erosion.ts';
import type { HeightChange, HeightOp, HeightOpDefinition, Heights } from './height-op.ts';
import { heightmapOp } from './heightmap.ts';
import { landform } from './landform.ts';
import { beach, bedding, bedrock, cliff, custom, terrace } from './shaping.ts';

export const heightStackSchema: z.ZodMiniType<HeightOp[], readonly HeightOp[]> = z.lazy(() =>
  stackSchemaOf<HeightOp>(HEIGHT_OPS),
);

export const HEIGHT_OPS = {
  landform,
  heightmap: heightmapOp(heightStackSchema, runHeightOps),
  erosion,
  cliff,
  terrace,
  bedding,
  beach,
  bedrock,
  biomes: biomesOp(heightStackSchema, runHeightOps),
  custom,
};

/** Each makes a height op, for the `height` of `ops.terrain` or of a biome. */
export const heightOps = buildersOf<typeof HEIGHT_OPS, HeightOp>(HEIGHT_OPS, 'heightOps');

/** What a whole stack does to `start`. */
export function runHeightOps(
  ops: readonly HeightOp[],
  start: Heights,
  parent: Workshop,
): Required<HeightChange> {
  const { height, ...channels } = start;
  let total: Required<HeightChange> = { ...channels, rise: Field.of(0), maxDisplacement: 0 };
  for (const [op, workshop] of withWorkshops(ops, parent)) {
    const definition: HeightOpDefinition = HEIGHT_OPS[op.op as keyof typeof HEIGHT_OPS];
    const { rise, maxDisplacement, ...set } = definition.apply(
      { ...total, height: height.add(total.rise) },
      op,
      workshop,
    );
    total = {
      ...total,
      ...set,
      rise: total.rise.add(rise.clamp(-maxDisplacement, maxDisplacement)),
      maxDisplacement: total.maxDisplacement + maxDisplacement,
    };
  }
  return total;
}

/** The channels that a height op of your own may read. */
export interface HeightChannels {
  /** Metres. */
  readonly height: Field;
  /** From 0 on plains to 1 among mountains. */
  readonly relief: Field;
}

/** Makes a height op of your own. `write` runs once, now; the op is the graphs that it returns. */
export function heightOp(
  write: (channels: HeightChannels) => { rise: Field; relief?: Field; maxDisplacement?: number },
): HeightOp {
  const [height, relief] = ['height', 'relief'].map((name) => new Field({ op: 'input', name }));
  return heightOps.custom(channelsFrom(write, { height, relief }, 'rise'));
}

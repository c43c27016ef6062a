import * as z from 'zod/mini';
import { Field } from '../../field/field.ts';
import { buildersOf, channelsFrom, stackSchemaOf, withWorkshops } from '../assembly/stack.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { air, carve, custom, fill, paint, rock, roughen } from './basics.ts';
import { blades, bridges, chasms } from './disturbances.ts';
import { crystals, hall, pillars } from './hall.ts';
import { islands } from './islands.ts';
import { maze } from './maze.ts';
import { nestingOps } from './nesting.ts';
import type { Channels, Op, OpDefinition } from './op.ts';
import { arches, columns, domes, floorFill, pinches } from './room-details.ts';
import { chimneys, pits, rooms, worms } from './rooms.ts';
import { shafts } from './shafts.ts';
import { overhangs, terrain } from './terrain.ts';
import { cliffs, grooves, ribs, roughness, scallops, shelves, terraces } from './wall-details.ts';

export const stackSchema: z.ZodMiniType<Op[], readonly Op[]> = z.lazy(() => stackSchemaOf<Op>(OPS));

export const OPS = {
  ...{ rock, air, terrain, crystals, custom },
  ...{ rooms, pits, chimneys, worms, hall, pillars, maze, shafts, islands, roughen },
  ...{ carve, fill, paint, ...nestingOps(stackSchema, runOps) },
  ...{ overhangs, roughness, terraces, grooves, ribs, shelves, cliffs, scallops },
  ...{ arches, columns, domes, pinches, floorFill },
  ...{ chasms, bridges, blades },
};

/** Each makes an op, for the `ops` of a recipe or of a stratum. */
export const ops = buildersOf<typeof OPS, Op>(OPS, 'ops');

export function runOps(stack: readonly Op[], start: Channels, parent: Workshop): Channels {
  let channels = start;
  for (const [op, workshop] of withWorkshops(stack, parent)) {
    const definition: OpDefinition = OPS[op.op as keyof typeof OPS];
    channels = { ...channels, ...definition.apply(channels, op, workshop) };
  }
  if (channels.shape) parent.refuse('ends with shapes that are never used; add "carve" or "fill" after them');
  return channels;
}

/** The channels that an op of your own may read. */
export interface OpChannels {
  /** As the ops before it have left it: negative in rock. */
  readonly density: Field;
  /** The distance to the shapes that are waiting to be carved or filled; large if there are none. */
  readonly shape: Field;
  /** Metres above the layer's footing. */
  readonly altitude: Field;
}

/** Makes an op of your own. `write` runs once, now; the op is the graphs that it returns. */
export function op(write: (channels: OpChannels) => { density?: Field; shape?: Field }): Op {
  const [density, shape, altitude] = ['density', 'shape', 'altitude'].map(
    (name) => new Field({ op: 'input', name }),
  );
  return ops.custom(channelsFrom(write, { density, shape, altitude }, 'density'));
}

// Ops that hold stacks of other ops.
import type * as z from 'zod/mini';
import { Field, fieldSchema } from '../../field/field.ts';
import { described, list, number, object, oneOf, setting } from '../../math/schema.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { type Channels, defineOp, limited, type Op, required } from './op.ts';
import { nearRooms } from './rooms.ts';
import { AIR, REACH } from './shape.ts';

const MERGES = {
  union: (under: Field, over: Field, blend: number) => under.smoothMin(over, blend),
  subtract: (under: Field, over: Field, blend: number) => under.smoothMax(over.neg(), blend),
  intersect: (under: Field, over: Field, blend: number) => under.smoothMax(over, blend),
  add: (under: Field, over: Field) => under.add(over),
  replace: (_: Field, over: Field) => over,
};

export function nestingOps(
  stack: z.ZodMiniType<Op[], readonly Op[]>,
  run: (ops: readonly Op[], channels: Channels, workshop: Workshop) => Channels,
) {
  const merge = defineOp({
    role: 'combiner',
    about: 'Builds a second density, starting from air, and merges it with the first.',
    settings: {
      how: setting(
        oneOf(['union', 'subtract', 'intersect', 'add', 'replace']),
        'union',
        'How the rock of the two is combined.',
      ),
      blend: setting(number(0, 50), 0, 'Metres over which the crease between them is rounded.'),
      ops: described(stack, 'The second stack.'),
    },
    apply({ density, coats }, { how, blend, ops }, workshop) {
      const other = run(ops, { density: AIR, coats: [] }, workshop.within('.ops', 'ops'));
      const onOther = other.density.abs().smoothstep(2, 1);
      return {
        density: MERGES[how](density, other.density, blend),
        coats: [...coats, ...limited(other.coats, onOther)],
        wall: undefined,
      };
    },
  });

  const mask = defineOp({
    role: 'combiner',
    about: 'Applies ops only where a weight is above 0, and in full where it reaches 1.',
    settings: { weight: described(fieldSchema, 'The weight.'), ops: described(stack, 'The ops to apply.') },
    apply(channels, { weight, ops }, workshop) {
      const share = Field.fromJSON(weight).clamp(0, 1);
      const { density, coats } = run(
        ops,
        { ...channels, shape: undefined, coats: [] },
        workshop.within('.ops', 'ops'),
      );
      return {
        density: channels.density.mix(density, share),
        coats: [...channels.coats, ...limited(coats, share)],
        wall: undefined,
      };
    },
  });

  const choice = object({
    weight: setting(number(0, 1000), 1, 'How often it is drawn, beside the others.'),
    ops: described(stack, 'The wall details that a room gets if it draws this.'),
  });
  const perRoom = defineOp({
    role: 'combiner',
    about: 'Lets each room draw at most one entry from a pool of wall details.',
    settings: {
      chance: setting(number(0, 1), 0.5, 'The share of rooms that draw one.'),
      pool: described(list(choice, 1, 16), 'What they draw from.'),
    },
    apply(channels, { chance, pool }, workshop) {
      const rooms = required(channels, 'rooms', workshop);
      const weights = pool.map(({ weight }) => weight);
      let furnished = channels;
      for (const [index, { ops }] of pool.entries()) {
        const own = workshop.within(`.pool[${index}].ops`, String(index));
        const roomAt = (x: number, z: number) => {
          const room = rooms.roomAt(x, z);
          const dice = room?.dice.for(workshop.site);
          return dice?.chance('draws', chance) && dice.pick('entry', weights) === index ? room : undefined;
        };
        const chosen = { ...rooms, roomAt };
        const focus = nearRooms(chosen, REACH, own).smoothstep(REACH, REACH / 2);
        const after = run(ops, { ...furnished, shape: undefined, coats: [], rooms: chosen, focus }, own);
        furnished = { ...after, coats: [...furnished.coats, ...limited(after.coats, focus)] };
      }
      return { ...furnished, shape: channels.shape, rooms, focus: channels.focus };
    },
  });

  return { merge, mask, perRoom };
}

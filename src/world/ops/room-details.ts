// The wall details that are objects in rooms. They are planned, so they stand whole wherever rooms meet.
import type { ItemFields } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { length } from '../../field/shapes.ts';
import { integer, number, type Range, range, setting } from '../../math/schema.ts';
import { advance, type Vec3 } from '../../math/space.ts';
import type { Layer } from '../assembly/workshop.ts';
import type { Dice } from '../planners/dice.ts';
import { blob, rod } from '../planners/primitives.ts';
import type { Room } from '../planners/rooms.ts';
import { defineOp, required } from './op.ts';
import { inRooms } from './rooms.ts';
import { carved, filled, LUMPS, planned } from './shape.ts';

interface RoomDetail {
  readonly about: string;
  readonly effect: typeof filled;
  readonly most: number;
  readonly size: [about: string, range: Range];
  distance(item: ItemFields): Field;
  plan(room: Room, size: number, dice: Dice, layer: Layer): ListItem[];
}

/** How far lumps move a detail's surface, in metres. */
const ROUGHNESS = 0.5;

function roomDetail({ about, effect, most, size, distance, plan }: RoomDetail) {
  return defineOp({
    role: 'wall detail',
    about,
    settings: {
      most: setting(integer(1, 8), most, 'Each room has up to this many, and at least one.'),
      size: setting(range(0.3, 30), size[1], size[0]),
      blend: setting(number(0, 3), 1.5, 'Metres over which it merges with the walls.'),
    },
    apply(channels, settings, workshop) {
      const rooms = required(channels, 'rooms', workshop);
      const planAll = (room: Room): ListItem[] => {
        const dice = room.dice.for(workshop.site);
        return Array.from(
          { length: Math.ceil((0.3 + 0.7 * dice.unit('count')) * settings.most) },
          (_, index) =>
            plan(room, dice.at(index).between('size', settings.size), dice.at(index), workshop.layer),
        ).flat();
      };
      const rough = (item: ItemFields): Field => distance(item).add(LUMPS.mul(ROUGHNESS));
      const list = inRooms(
        rooms,
        { plan: planAll, overhang: 4 * settings.size[1], distance: rough },
        workshop,
      );
      return effect(channels, planned(rooms.bend(list)), settings.blend);
    },
  });
}

const smoothBlob = (item: ItemFields): Field => blob.distance(item, 0);

export const arches = roomDetail({
  about: 'Arches of rock that span rooms.',
  effect: filled,
  most: 2,
  size: ['The radius of an arch, in metres.', [0.9, 1.6]],
  distance: rod.round,
  plan({ position, radius, height }, size, dice) {
    const heading = dice.heading('heading');
    const middle = advance(position, [-heading[1], heading[0]], 0.3 * radius * dice.signed('aside'));
    const point = (along: number, up: number): Vec3 => advance(middle, heading, along * radius, up * height);
    const points = [point(-0.7, -0.05), point(-0.3, 0.5), point(0.3, 0.5), point(0.7, -0.05)];
    const widths = [1.4, 0.9, 0.9, 1.4].map((share) => share * size);
    return [0, 1, 2].map((i) =>
      rod.item(dice.at(i).hash, points[i], points[i + 1], widths[i], widths[i + 1], ROUGHNESS),
    );
  },
});

/** A column is this much wider at floor and roof than at its waist. */
const COLUMN_FLARE = 0.8;

export const columns = roomDetail({
  about: 'Columns from floor to roof, pinched at the waist.',
  effect: filled,
  most: 5,
  size: ['The radius of a waist, in metres.', [0.6, 1.4]],
  distance({ x, y, z, value }) {
    const flare = y.mul(value(1)).square().min(1).mul(COLUMN_FLARE).add(1);
    return length(x, z).sub(flare.mul(value(0)));
  },
  plan({ position, radius, height }, size, dice, { bottom, top }) {
    const center = advance(
      position,
      dice.heading('side'),
      radius * dice.between('out', [0.45, 0.8]),
      0.45 * height,
    );
    // It runs through the whole layer, so that no end hangs in a room that overlaps this one.
    const width = (1 + COLUMN_FLARE) * size + ROUGHNESS;
    return [{ id: dice.hash, center, extent: [width, top - bottom, width], values: [size, 2 / height] }];
  },
});

export const domes = roomDetail({
  about: 'Domes hollowed out of the roofs of rooms.',
  effect: carved,
  most: 2,
  size: ['The radius of a dome, in metres.', [3, 6]],
  distance: smoothBlob,
  plan({ position, radius, height }, size, dice) {
    const heading = dice.heading('side');
    const center = advance(position, heading, 0.4 * radius * dice.unit('out'), 0.8 * height);
    return [
      blob.item(
        dice.hash,
        { center, heading, radii: [size, 1.4 * size, size], floorDepth: size / 2 },
        ROUGHNESS,
      ),
    ];
  },
});

export const pinches = roomDetail({
  about: 'Fins of rock that reach in from the walls and narrow a room.',
  effect: filled,
  most: 3,
  size: ['Half the thickness of a fin, in metres.', [1, 1.8]],
  distance: smoothBlob,
  plan({ position, radius, height }, size, dice) {
    const heading = dice.heading('side');
    const center = advance(position, heading, 0.8 * radius, 0.5 * height);
    const reach = Math.min(3 * size, radius / 2);
    return [
      blob.item(
        dice.hash,
        { center, heading, radii: [reach, Math.min(0.6 * height, 5 * size), size] },
        ROUGHNESS,
      ),
    ];
  },
});

export const floorFill = roomDetail({
  about: 'Banks of sediment on the floors of rooms.',
  effect: filled,
  most: 2,
  size: ['The height of a bank, in metres.', [1, 2]],
  distance: smoothBlob,
  plan({ position, radius }, size, dice) {
    const heading = dice.heading('side');
    const center = advance(position, heading, 0.5 * radius);
    const width = Math.min(radius / 2, 4 * size);
    return [blob.item(dice.hash, { center, heading, radii: [0.7 * width, size, width] }, ROUGHNESS)];
  },
});

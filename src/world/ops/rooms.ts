// Rooms and tunnels, and the shapes that branch from them.
import { field, type ListOptions } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import type { ListItem } from '../../field/list.ts';
import { number, range, setting } from '../../math/schema.ts';
import { advance, type Box } from '../../math/space.ts';
import type { Workshop } from '../assembly/workshop.ts';
import type { Landmark } from '../places/landmarks.ts';
import { cellSource, gatherCells } from '../planners/cells.ts';
import { LINK_CELLS, linksFrom } from '../planners/network.ts';
import { blob, gallery, rod } from '../planners/primitives.ts';
import { blobOf, type Room, type Rooms, roomPlanner, tunnelPath } from '../planners/rooms.ts';
import { defineOp, required } from './op.ts';
import { checkFits, scatterSettings } from './scatter.ts';
import { LUMPS, planned, REACH, withShape } from './shape.ts';

export interface Furnishing extends Pick<ListOptions, 'distance'> {
  /** How far beyond a room's own bounds its items may extend, in metres. */
  readonly overhang?: number;
  readonly reach?: number;
  plan(room: Room): readonly ListItem[];
}

/** The distance to what is planned for each room. */
export function inRooms(
  rooms: Rooms,
  { plan, overhang = 0, ...list }: Furnishing,
  workshop: Workshop,
  name = 'features',
): Field {
  const source = cellSource({ spacing: rooms.spacing, overhang: rooms.overhang + overhang }, (x, z) => {
    const room = rooms.roomAt(x, z);
    return room ? plan(room) : [];
  });
  return workshop.list(name, source, { reach: REACH, ...list });
}

/** The distance to the rooms alone, as plain smooth shapes, out to `reach`. */
export function nearRooms(rooms: Rooms, reach: number, workshop: Workshop): Field {
  const plan = (room: Room): ListItem[] => [blob.item(room.dice.hash, blobOf(room), 0)];
  return rooms.bend(
    inRooms(rooms, { plan, reach, distance: (item) => blob.distance(item, 0) }, workshop, 'near'),
  );
}

export const rooms = defineOp({
  role: 'shape',
  about: 'Chambers with flat floors, joined by winding tunnels into a network that leads to the route down.',
  settings: {
    ...scatterSettings(40, 0.55),
    radius: setting(range(3, 100), [6, 15], 'The radius of a room, in metres.'),
    heightRatio: setting(number(0.3, 2), 0.75, "A room's height as a share of its radius."),
    variety: setting(number(0, 1), 0.5, 'The share of rooms that are long or square, and not round.'),
    hubRadius: setting(number(3, 100), 22, 'The radius of the room that the route passes through.'),
    sunken: setting(number(0, 100), 0, "Metres below the layer's footing at which floors gather."),
    tunnelRadius: setting(range(1.5, 10), [2.2, 3.2], 'The radius of a tunnel, in metres.'),
    wander: setting(number(0, 50), 7, 'How far a tunnel strays from the straight line, in metres.'),
    loops: setting(number(0, 1), 0.35, 'The chance of an extra tunnel between two close rooms.'),
    swell: setting(number(0, 3), 2, 'How far walls and roofs bulge, in metres. Floors stay flat.'),
    dripstone: setting(number(0, 6), 4, 'The length of the longest stalactites in rooms, in metres.'),
    warp: setting(number(0, 8), 3, 'How far the whole network is bent sideways, in metres.'),
  },
  apply(channels, settings, workshop) {
    const { spacing, tunnelRadius, wander, loops, swell, dripstone, warp } = settings;
    const widest = Math.max(settings.radius[1], settings.hubRadius);
    checkFits(widest, spacing, workshop);
    const [x, z, bumps] = ['warp x', 'warp z', 'floor'].map((name) =>
      field.fbm2({ wavelength: 22, octaves: 2, salt: workshop.salt(name) }),
    );
    const roomAt = roomPlanner(settings, workshop);
    const bend = (distance: Field): Field => distance.warp({ x: x.mul(warp), z: z.mul(warp) });
    // Swelling reaches farther along a room's long axes than along its shortest.
    const set: Rooms = { spacing, overhang: 1.3 * widest + 8 * swell, roomAt, bend };

    const bulges = field.fbm3({
      wavelength: 13,
      stretch: 0.5,
      octaves: 2,
      gain: 0.4,
      salt: workshop.salt('swell'),
    });
    const drips = dripsOf(workshop).mul(dripstone);
    const chambers = inRooms(
      set,
      {
        plan: (room) => [blob.item(room.dice.hash, blobOf(room), swell)],
        distance: (item) => {
          // Drips hang from the upper part of a room alone, and a shorter one stands under each.
          const hanging = drips.mul(item.y.smoothstep(0, 3));
          return blob.distance(item, bulges.mul(swell).sub(hanging), bumps.mul(0.7).add(drips.mul(0.45)));
        },
      },
      workshop,
    );

    const network = { spacing, nodeAt: roomAt, hubNear: workshop.yard.hubNear, loops };
    const overhang = LINK_CELLS * spacing + wander + tunnelRadius[1] + swell;
    const tunnelSource = cellSource({ spacing, overhang }, (cellX, cellZ) =>
      linksFrom(network, cellX, cellZ).flatMap((to) => {
        const from = roomAt(cellX, cellZ) as Room;
        const dice = from.dice.at(to.dice.hash);
        const path = tunnelPath(from, to, wander, dice);
        const radius = dice.between('radius', tunnelRadius);
        return path
          .slice(1)
          .map((end, leg) => gallery.item(dice.at(leg).hash, path[leg], end, radius, swell));
      }),
    );
    // Tunnels only widen, so that none is pinched shut.
    const tunnels = workshop.list('tunnels', tunnelSource, {
      reach: REACH,
      distance: (item) => gallery.hollow(item, bulges.max(0).mul(swell), bumps.mul(0.7)),
    });

    workshop.yard.finders.push({ kind: 'room', over: (box) => roomLandmarks(set, box, workshop) });
    return { ...withShape(channels, planned(bend(chambers.smoothMin(tunnels, 1.2)))), rooms: set };
  },
});

/** Cones from 0 to 1, in patches. */
function dripsOf(workshop: Workshop): Field {
  const cones = field
    .cellular2({ wavelength: 4, salt: workshop.salt('drips') })
    .mul(-2.6)
    .add(1)
    .max(0);
  return cones.mul(
    field.fbm2({ wavelength: 15, octaves: 1, salt: workshop.salt('drips') }).smoothstep(-0.15, 0.25),
  );
}

function roomLandmarks(set: Rooms, box: Box, { site, layer }: Workshop): Landmark[] {
  return gatherCells(set.spacing, box, (x, z): Landmark | undefined => {
    const position = set.roomAt(x, z)?.position;
    return position && { id: `room:${site}:${x},${z}`, kind: 'room', position, stratum: layer.name };
  });
}

function shaftsFromRooms(about: string, direction: -1 | 1, radius: [number, number]) {
  return defineOp({
    role: 'shape',
    about,
    settings: {
      chance: setting(number(0, 1), 0.25, 'The share of rooms that have one.'),
      radius: setting(range(1, 20), radius, 'Its radius, in metres.'),
      length: setting(number(1, 200), 10, 'How far it runs from the room, in metres.'),
    },
    apply(channels, settings, workshop) {
      const plan = ({ position, radius, height, dice: roomDice }: Room): ListItem[] => {
        const dice = roomDice.for(workshop.site);
        if (!dice.chance('there', settings.chance)) return [];
        const width = dice.between('radius', settings.radius);
        const start = advance(
          position,
          dice.heading('side'),
          0.45 * radius,
          direction > 0 ? 0.7 * height : width,
        );
        const end = advance(start, dice.heading('lean'), 1.5, direction * (settings.length + width));
        return [rod.item(dice.hash, start, end, width, 0.7 * width, 1)];
      };
      const furnishing = {
        plan,
        overhang: settings.radius[1] + 3,
        distance: (item) => rod.round(item).add(LUMPS),
      } satisfies Furnishing;
      return withShape(
        channels,
        planned(inRooms(required(channels, 'rooms', workshop), furnishing, workshop)),
      );
    },
  });
}

export const pits = shaftsFromRooms('Shafts that drop from the floors of rooms.', -1, [2, 3.5]);
export const chimneys = shaftsFromRooms('Shafts that rise from the roofs of rooms.', 1, [1.5, 2.5]);

export const worms = defineOp({
  role: 'shape',
  about: 'Thin twisting tubes that leave the rooms and die out in the rock.',
  settings: {
    radius: setting(number(0.5, 4), 1.3, 'Their radius, in metres.'),
    wavelength: setting(number(8, 200), 24, 'Metres between them.'),
    reach: setting(number(2, 40), 12, 'How far from a room they run, in metres.'),
  },
  apply(channels, { radius, wavelength, reach }, workshop) {
    // A tube lies where two noises are both near zero.
    const [a, b] = ['a', 'b'].map((name) =>
      field.fbm3({ wavelength, stretch: 0.5, octaves: 1, salt: workshop.salt(name) }),
    );
    const tubes = field
      .length(a, b)
      .mul(0.8 * wavelength)
      .sub(radius)
      .min(REACH);
    const fading = nearRooms(required(channels, 'rooms', workshop), reach + 4, workshop).smoothstep(
      reach / 2,
      reach + 4,
    );
    return withShape(channels, planned(tubes.mix(REACH, fading)), 1);
  },
});

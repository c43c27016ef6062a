// Chambers scattered through a layer, and the tunnels that join them to its hub.
import type { Field } from '../../field/field.ts';
import type { Range } from '../../math/schema.ts';
import {
  advance,
  clamp,
  headingBetween,
  lerp,
  levelDistance,
  pointBetween,
  raised,
  type Vec3,
} from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { type CellGrid, cached, type PerCell, type Spot, spots } from './cells.ts';
import type { Dice } from './dice.ts';
import { isHubCell } from './network.ts';
import type { Blob } from './primitives.ts';

/** Its position is the middle of its floor. */
export interface Room extends Spot {
  readonly radius: number;
  /** From its floor to its roof, in metres. */
  readonly height: number;
  readonly heading: Heading;
  /** The shares of its radius, ahead and to the side, along which its walls run straight. */
  readonly straight: readonly [ahead: number, side: number];
}

/** The rooms that later ops may furnish. */
export interface Rooms extends CellGrid {
  readonly roomAt: PerCell<Room | undefined>;
  /** Bends a distance as the rooms themselves are bent. */
  bend(distance: Field): Field;
}

export interface RoomRules {
  readonly spacing: number;
  readonly chance: number;
  readonly radius: Range;
  readonly heightRatio: number;
  readonly variety: number;
  readonly hubRadius: number;
  readonly sunken: number;
}

/** A room's widest level lies this share of its height above its floor. */
const WAIST = 0.3;

export function roomPlanner(rules: RoomRules, workshop: Workshop): PerCell<Room | undefined> {
  const { spacing, heightRatio, variety } = rules;
  const { bottom, top } = workshop.layer;
  const footing = Math.max(workshop.layer.footing - rules.sunken, bottom + 1);
  const spotAt = spots(workshop.dice, spacing, rules.chance);

  return cached((x, z): Room | undefined => {
    const hub = workshop.yard.hubNear([x * spacing, 0, z * spacing]);
    const isHub = isHubCell(hub, x, z, spacing);
    const spot = isHub ? { position: hub, dice: workshop.dice.at(x, z) } : spotAt(x, z);
    if (!spot) return undefined;

    const { dice, position } = spot;
    const radius = isHub ? rules.hubRadius : dice.between('radius', rules.radius);
    const height = Math.min(radius * heightRatio, top - (isHub ? footing : bottom + 1));
    // Floors gather about the footing, which keeps most tunnels gentle.
    const spread = dice.signed('floor') * dice.unit('spread');
    const wanted = isHub ? footing : lerp(footing, spread < 0 ? bottom : top, Math.abs(spread));
    const isRound = isHub || !dice.chance('shape', variety);
    return {
      dice,
      position: [position[0], clamp(wanted, bottom + 1, top - height), position[2]],
      radius,
      height,
      heading: dice.heading('heading'),
      straight: isRound ? [0, 0] : [0.45, dice.chance('box', 0.5) ? 0.3 : 0],
    };
  });
}

export function blobOf({ position, radius, height, heading, straight }: Room): Blob {
  const round = radius * (1 - straight[0]);
  return {
    center: raised(position, WAIST * height),
    heading,
    radii: [round, (1 - WAIST) * height, straight[0] > 0 ? 1.2 * round : round],
    core: [straight[0] * radius, straight[1] * radius],
    floorDepth: WAIST * height,
  };
}

/** The floor of a tunnel: out of one room, by two bends, and into the other at its floor. */
export function tunnelPath(from: Room, to: Room, wander: number, dice: Dice): Vec3[] {
  const [x, z] = headingBetween(from.position, to.position);
  const distance = levelDistance(from.position, to.position);
  const start = advance(from.position, [x, z], Math.min(0.45 * from.radius, distance / 4));
  const end = advance(to.position, [-x, -z], Math.min(0.45 * to.radius, distance / 4));
  const bends = [1, 2].map((bend) =>
    advance(
      pointBetween(start, end, bend / 3),
      [-z, x],
      dice.at(bend).signed('wander') * Math.min(wander, distance / 4),
    ),
  );
  return [start, ...bends, end];
}

// The leaves of doors and hatches.
import type { Vec3 } from '../../../math/space.ts';
import { across, Frame, faced } from '../frame.ts';
import { type Aperture, type Flight, STAIR_RUN, STAIRS } from '../layout.ts';
import { type HouseMesh, Mason } from './mason.ts';
import { wallSide } from './stairs.ts';

/** The moving part of a door or a hatch, in its plan's frame. */
export interface DoorLeaf {
  /** The `door` of its portal. */
  readonly name: string;
  /** The cell that it swings into, and the one beyond. */
  readonly cells: readonly [string, string | null];
  /** As it is when shut, measured from `hinge`. It then covers its portal from both sides. */
  readonly mesh: HouseMesh;
  /** A point of the line that it turns about, in metres. */
  readonly hinge: Vec3;
  /** The direction of that line. */
  readonly axis: Vec3;
  /** It opens by this many whole turns about `axis`, by the right-hand rule. */
  readonly swing: number;
}

const SWING = 0.24;
/** In metres: how far a door stands within its portal, and a hatch over its own. */
export const LEAF = { inset: 0.045, hatch: 0.035 };

export const doorNameOf = ({ beyond, room }: Aperture): string => (beyond ? room.id : 'front');

export function doorLeaf(aperture: Aperture): DoorLeaf {
  const { frame, width, height, room, beyond } = aperture;
  const { inset } = LEAF;
  const mason = new Mason('plain', new Frame([0, 0, 0], frame.facing));
  const finish = beyond ? 'staves' : 'paint';
  mason.box([-0.015, width + 0.015], [-0.015, height + 0.015], [0, inset + 0.012], finish);
  for (const y of [0.35, height - 0.35]) {
    mason.box([0.03, width - 0.03], across(0.13, y), [-0.02, 0], finish);
    mason.box([0.01, 0.62], across(0.045, y), [inset, inset + 0.02], 'iron');
  }
  mason.box(across(0.03, width - 0.11), [0.95, 1.13], [-0.04, inset + 0.05], 'iron');
  return {
    name: doorNameOf(aperture),
    cells: [room.id, beyond?.id ?? null],
    mesh: mason.finish(),
    hinge: frame.at(-width / 2, 0, -inset),
    axis: [0, 1, 0],
    swing: SWING,
  };
}

export function hatchLeaf(flight: Flight): DoorLeaf {
  const { frame, lower, upper } = flight;
  const side = wallSide(flight);
  const mason = new Mason('plain', new Frame([0, 0, 0], frame.facing));
  const width = STAIRS.width + 0.03;
  const x = across(width, (-side * width) / 2);
  mason.box(x, [-0.005, LEAF.hatch], [-0.015, STAIR_RUN + 0.015], 'staves');
  for (const share of [0.15, 0.5, 0.85]) {
    mason.box([x[0] + 0.05, x[1] - 0.05], [-0.035, -0.005], across(0.1, share * STAIR_RUN), 'timber');
  }
  return {
    name: lower.id,
    cells: [upper.id, lower.id],
    mesh: mason.finish(),
    hinge: frame.at((side * width) / 2, 0, 0),
    axis: faced([0, 0, -side], frame.facing),
    swing: SWING,
  };
}

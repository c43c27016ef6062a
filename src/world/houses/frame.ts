// Places within a plan. Everything in a house stands square to its walls, so a frame turns by quarters only.
import type { Range } from '../../math/schema.ts';
import { type Box, boxOver, middleOf, perAxis, sizeOf, type Vec3 } from '../../math/space.ts';
import type { Heading } from '../../math/turns.ts';

export const SIDES = { front: [0, 1], back: [0, -1], left: [-1, 0], right: [1, 0] } as const;
export type Side = keyof typeof SIDES;

/** Corners that should meet must be equal, by whichever sums they were reached. */
const snap = (metres: number): number => Math.round(metres * 1e4) / 1e4 + 0;

/** Turns a vector about Y, so that +Z points along `facing`. */
export function faced([x, y, z]: Vec3, facing: Heading): Vec3 {
  return [x * facing[1] + z * facing[0], y, z * facing[1] - x * facing[0]];
}

/** A range of this width, about `middle`. */
export function across(width: number, middle = 0): Range {
  return [middle - width / 2, middle + width / 2];
}

export class Frame {
  static readonly PLAN = new Frame([0, 0, 0], SIDES.front);

  readonly origin: Vec3;
  /** Where its +Z points. */
  readonly facing: Heading;

  constructor(origin: Vec3, facing: Heading) {
    this.origin = origin;
    this.facing = facing;
  }

  /** At the foot of the middle of a box's side, facing out. */
  static onSide(box: Box, facing: Heading): Frame {
    const [[x, , z], [width, , depth]] = [middleOf(box), sizeOf(box)];
    return new Frame([x + (facing[0] * width) / 2, box.min[1], z + (facing[1] * depth) / 2], facing);
  }

  get reversed(): Frame {
    return new Frame(this.origin, [0 - this.facing[0], 0 - this.facing[1]]);
  }

  at(x: number, y: number, z: number): Vec3 {
    const { origin, facing } = this;
    return [
      snap(origin[0] + x * facing[1] + z * facing[0]),
      snap(origin[1] + y),
      snap(origin[2] + z * facing[1] - x * facing[0]),
    ];
  }

  moved(x: number, y: number, z: number): Frame {
    return new Frame(this.at(x, y, z), this.facing);
  }

  box(x: Range, y: Range, z: Range): Box {
    return boxOver([this.at(x[0], y[0], z[0]), this.at(x[1], y[1], z[1])]);
  }

  /** A box of the plan, as this frame measures it. */
  measure({ min, max }: Box): Box {
    const back: Heading = [-this.facing[0], this.facing[1]];
    const local = (point: Vec3): Vec3 =>
      faced(
        perAxis((axis) => snap(point[axis] - this.origin[axis])),
        back,
      );
    return boxOver([local(min), local(max)]);
  }
}

// The faces between a house's masonry and its air. All are cut by one set of planes, so any two that meet share
// whole edges, and no crack can open between them.
import {
  AXES,
  type Axis,
  type Box,
  boxContains,
  lerp,
  perAxis,
  sizeOf,
  type Vec3,
} from '../../../math/space.ts';
import type { Walling } from '../blueprints.ts';
import { floorOf, type Layout, type Room } from '../layout.ts';
import type { Finish, Mason } from './mason.ts';

/** Light is found for each vertex, so no face is wider than this, in metres. */
const WIDEST_FACE = 0.6;

export const WALL_FINISH: Readonly<Record<Walling, Finish>> = {
  framed: 'plaster',
  plaster: 'plaster',
  stone: 'stone',
  boards: 'boards',
};

type Filling = Room | 'masonry' | 'outdoors';

/** The blocks into which the sides of a layout's boxes cut it. */
class Blocks {
  readonly counts: Vec3;
  readonly #cuts: number[][];
  readonly #fillings: Filling[] = [];

  constructor({ wings, parts }: Layout, widest: number) {
    const boxes = [...wings, ...parts].map(({ box }) => box);
    this.#cuts = AXES.map((axis) => {
      const sides = new Set(boxes.flatMap(({ min, max }) => [min[axis], max[axis]]));
      return filledIn(
        [...sides].sort((a, b) => a - b),
        widest,
      );
    });
    this.counts = perAxis((axis) => this.#cuts[axis].length - 1);
    const fill = ({ min, max }: Box, filling: Filling): void => {
      const [from, to] = [min, max].map((corner) =>
        perAxis((axis) => this.#cuts[axis].indexOf(corner[axis])),
      );
      visit(from, to, (block) => {
        this.#fillings[this.indexOf(block)] = filling;
      });
    };
    this.#fillings = Array(this.counts[0] * this.counts[1] * this.counts[2]).fill('outdoors');
    for (const { box } of wings) fill(box, 'masonry');
    for (const { box, room } of parts) fill(box, room);
  }

  indexOf([x, y, z]: Vec3): number {
    return x + this.counts[0] * (y + this.counts[1] * z);
  }

  at(block: Vec3): Filling {
    const isInside = AXES.every((axis) => block[axis] >= 0 && block[axis] < this.counts[axis]);
    return isInside ? this.#fillings[this.indexOf(block)] : 'outdoors';
  }

  corner(block: Vec3): Vec3 {
    return perAxis((axis) => this.#cuts[axis][block[axis]]);
  }
}

function filledIn(cuts: readonly number[], widest: number): number[] {
  return cuts.flatMap((cut, index) => {
    const pieces = Math.max(Math.ceil(((cuts[index + 1] ?? cut) - cut) / widest), 1);
    return Array.from({ length: pieces }, (_, piece) =>
      piece ? lerp(cut, cuts[index + 1], piece / pieces) : cut,
    );
  });
}

function visit(from: Vec3, to: Vec3, each: (block: Vec3) => void): void {
  for (let z = from[2]; z < to[2]; z++) {
    for (let y = from[1]; y < to[1]; y++) for (let x = from[0]; x < to[0]; x++) each([x, y, z]);
  }
}

function stepped(block: Vec3, axis: number, by: number): Vec3 {
  return perAxis((each) => block[each] + (each === axis % 3 ? by : 0));
}

/** Gives each face to the mason of the room that it looks into, or to that of the outdoors, whose room is null. */
export function line(layout: Layout, masonOf: (room: Room | null) => Mason): void {
  const blocks = new Blocks(layout, WIDEST_FACE);
  visit([0, 0, 0], blocks.counts, (block) => {
    if (blocks.at(block) !== 'masonry') return;
    for (const axis of AXES) {
      for (const sign of [-1, 1]) {
        const air = blocks.at(stepped(block, axis, sign));
        if (air === 'masonry' || (air === 'outdoors' && axis === 1 && sign > 0)) continue;
        if (masonOf(air === 'outdoors' ? null : air).care === 'idle') continue;
        const first = stepped(block, axis, Math.max(sign, 0));
        const second = stepped(first, axis + 1, 1);
        const ring = [first, second, stepped(second, axis + 2, 1), stepped(first, axis + 2, 1)];
        const corners = (sign > 0 ? ring : ring.toReversed()).map((corner) => blocks.corner(corner));
        const middle = perAxis((each) => (corners[0][each] + corners[2][each]) / 2);
        if (air === 'outdoors') masonOf(null).face(corners, finishOutside(layout, middle));
        else
          masonOf(air).face(
            corners,
            finishInside(layout, air, middle, axis, sign),
            axis === 1 ? lengthwise(air) : undefined,
          );
      }
    }
  });
}

/** Floors and ceilings are laid along a room, across its joists. */
function lengthwise({ box }: Room): Vec3 {
  const [width, , depth] = sizeOf(box);
  return width > depth ? [1, 0, 0] : [0, 0, 1];
}

function wallingAt({ wings }: Layout, point: Vec3): Walling {
  const walls = wings.find(({ box }) => boxContains(box, ...point))?.walls ?? [];
  return walls.findLast((_, storey) => point[1] > floorOf(storey)) ?? 'stone';
}

const finishOutside = (layout: Layout, point: Vec3): Finish => WALL_FINISH[wallingAt(layout, point)];

function finishInside(layout: Layout, { use, box }: Room, point: Vec3, axis: Axis, sign: number): Finish {
  const isFloor = axis === 1 && sign > 0 && point[1] === box.min[1];
  if (isFloor) return use === 'cellar' ? 'flags' : 'planks';
  if (point[1] >= box.max[1]) return axis === 1 ? 'planks' : 'timber';
  if (use === 'cellar') return 'stone';
  return wallingAt(layout, point) === 'boards' ? 'boards' : 'limewash';
}

/** The blocks of masonry under the cellar's air, which are as wide as the faces of its floor. */
export function flagstonesOf(layout: Layout): Box[] {
  const blocks = new Blocks(layout, WIDEST_FACE);
  const stones: Box[] = [];
  visit([0, 0, 0], [blocks.counts[0], 1, blocks.counts[2]], ([x, y, z]) => {
    if (blocks.at([x, y + 1, z]) === layout.cellar)
      stones.push({ min: blocks.corner([x, y, z]), max: blocks.corner([x + 1, y + 1, z + 1]) });
  });
  return stones;
}

/** The masonry, as few boxes that do not overlap. */
export function masonryOf(layout: Layout): Box[] {
  const blocks = new Blocks(layout, Infinity);
  const taken = new Set<number>();
  const isFree = (from: Vec3, to: Vec3): boolean => {
    let all = true;
    visit(from, to, (block) => {
      all &&= blocks.at(block) === 'masonry' && !taken.has(blocks.indexOf(block));
    });
    return all;
  };
  const boxes: Box[] = [];
  visit([0, 0, 0], blocks.counts, (from) => {
    let to = perAxis((axis) => from[axis] + 1);
    if (!isFree(from, to)) return;
    for (const axis of [0, 2, 1]) {
      const beyond = (): Vec3 => stepped(from, axis, to[axis] - from[axis]);
      while (isFree(beyond(), stepped(to, axis, 1))) to = stepped(to, axis, 1);
    }
    visit(from, to, (block) => taken.add(blocks.indexOf(block)));
    boxes.push({ min: blocks.corner(from), max: blocks.corner(to) });
  });
  return boxes;
}

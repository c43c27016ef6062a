// What stands on the outer walls. One description serves both shells, which keeps them alike.
import type { Range } from '../../../math/schema.ts';
import { lerp } from '../../../math/space.ts';
import type { Walling } from '../blueprints.ts';
import { across, Frame, SIDES } from '../frame.ts';
import { type Aperture, FLOOR, FOOTING, floorOf, type Layout } from '../layout.ts';
import { WALL_FINISH } from './lining.ts';
import { type Finish, type Mason, rectangle } from './mason.ts';

/** One storey of one outer wall. Its frame is on the ground, and faces out. */
interface Facade {
  readonly frame: Frame;
  readonly x: Range;
  readonly y: Range;
  readonly walling: Walling;
  readonly holes: readonly { readonly kind: Aperture['kind']; readonly x: Range; readonly y: Range }[];
}

const TIMBER = 0.17;
const WIDEST_BAY = 1.25;
/** Timbers that cross stand proud by different amounts, so that their faces never share a plane. */
const PROUD = { plinth: 0.08, plate: 0.06, post: 0.045, rail: 0.035, brace: 0.03 };
export const DOORSTEPS = { count: 3, width: 1.6, tread: 0.34 };

function facadesOf({ wings, apertures }: Layout): Facade[] {
  return wings.flatMap(({ box, walls }) =>
    Object.values(SIDES).flatMap((facing) =>
      walls.flatMap((walling, storey) => {
        const frame = Frame.onSide(box, facing).moved(0, -FOOTING, 0);
        const { min, max } = frame.measure(box);
        const y: Range = [floorOf(storey), storey + 1 < walls.length ? floorOf(storey + 1) : max[1]];
        const cover = wings
          .filter((other) => other.walls.length > storey)
          .map((other) => frame.measure(other.box))
          .find((other) => other.min[2] === 0);
        const runs: Range[] = cover
          ? [
              [min[0], cover.min[0]],
              [cover.max[0], max[0]],
            ]
          : [[min[0], max[0]]];
        const holes = apertures.flatMap(({ kind, frame: own, width, height }) => {
          const hole = frame.measure(own.box(across(width), [0, height], [0, 0]));
          const isHere = hole.min[2] === 0 && hole.max[2] === 0 && hole.min[1] >= y[0] && hole.max[1] < y[1];
          return isHere
            ? { kind, x: [hole.min[0], hole.max[0]] as const, y: [hole.min[1], hole.max[1]] as const }
            : [];
        });
        return runs
          .filter(([from, to]) => to > from)
          .map((x) => ({
            frame,
            x,
            y,
            walling,
            holes: holes
              .filter((hole) => hole.x[0] > x[0] && hole.x[1] < x[1])
              .sort((a, b) => a.x[0] - b.x[0]),
          }));
      }),
    ),
  );
}

/** A rough mason also builds the walls themselves, and fills their openings. */
export function dressWalls(shell: Mason, layout: Layout): void {
  for (const facade of facadesOf(layout)) {
    const mason = shell.in(facade.frame);
    const { x, y, walling } = facade;
    if (mason.care === 'rough') mason.relief(x, y, 0, WALL_FINISH[walling]);
    if (y[0] === FLOOR) plinth(mason, x);
    if (walling === 'framed') framing(mason, facade);
    else corners(mason, facade);
    for (const hole of facade.holes) {
      const own = mason.moved(lerp(...hole.x, 0.5), hole.y[0], 0);
      const size = [hole.x[1] - hole.x[0], hole.y[1] - hole.y[0]] as const;
      if (hole.kind === 'door') doorway(own, ...size);
      else window(own, ...size, facade.frame.facing[1] > 0);
    }
  }
}

/** Like all that wraps a corner, it runs past one end only, where the next wall's stops short. */
function plinth(mason: Mason, [left, right]: Range): void {
  const top = FLOOR - 0.01;
  mason.relief([left, right + PROUD.plinth], [FOOTING, top], PROUD.plinth, 'stone');
  if (mason.care !== 'rough') return;
  mason.relief([left - PROUD.plinth, left], [FOOTING, top], PROUD.plinth, 'stone');
  mason.relief([left, right], [top - 0.3, FLOOR], 0, 'stone');
}

/** The stretches of a wall between some gaps, which are in order. */
function between([left, right]: Range, gaps: readonly Range[]): Range[] {
  const ends = [left, ...gaps.flat(), right];
  return Array.from({ length: gaps.length + 1 }, (_, index) => [ends[2 * index], ends[2 * index + 1]]);
}

function framing(mason: Mason, { x, y: [low, high], holes }: Facade): void {
  const plate = (run: Range, y: Range): void =>
    mason.relief([run[0], run[1] + (run[1] === x[1] ? PROUD.plate : 0)], y, PROUD.plate, 'timber');
  const doors = holes.filter(({ kind }) => kind === 'door').map((hole) => hole.x);
  const [sill, head, rail] = [low + TIMBER, high - 1.3 * TIMBER, low + 0.9];
  plate(x, [head, high]);
  for (const run of between(x, doors)) {
    plate(run, [low, sill]);
    mason.relief(run, [rail - 0.13, rail], PROUD.rail, 'timber');
  }
  for (const [left, right] of between(
    x,
    holes.map((hole) => hole.x),
  )) {
    const bays = Math.max(Math.round((right - left) / WIDEST_BAY), 1);
    const postAt = (index: number): number => lerp(left + TIMBER / 2, right - TIMBER / 2, index / bays);
    for (let index = 0; index <= bays; index++) {
      const [from, to] = across(TIMBER, postAt(index));
      const wrap = index === bays && right === x[1] ? PROUD.post : 0;
      mason.relief([from, to + wrap], [sill, head], PROUD.post, 'timber');
    }
    if (right - left < 0.9) continue;
    if (left === x[0]) mason.brace([postAt(1), sill], [postAt(0), head], 0.13, PROUD.brace, 'timber');
    if (right === x[1] && (bays > 1 || left !== x[0]))
      mason.brace([postAt(bays - 1), sill], [postAt(bays), head], 0.13, PROUD.brace, 'timber');
  }
}

function corners(mason: Mason, { x: [left, right], y: [low, high], walling }: Facade): void {
  const pair = (y: Range, lengths: Range, depth: number, finish: Finish): void => {
    mason.relief([left, left + lengths[0]], y, depth, finish);
    mason.relief([right - lengths[1], right + depth], y, depth, finish);
  };
  if (walling === 'boards') pair([low, high], [TIMBER, TIMBER], PROUD.post, 'timber');
  if (walling === 'boards' || mason.care === 'rough' || right - left < 1.2) return;
  const courses = Math.round((high - low) / 0.33);
  for (let course = 0; course < courses; course++) {
    const y: Range = [lerp(low, high, course / courses), lerp(low, high, (course + 1) / courses) - 0.015];
    pair(y, course % 2 ? [0.48, 0.26] : [0.26, 0.48], 0.02, 'dressed');
  }
}

function surround(mason: Mason, width: number, height: number, jamb: number): void {
  const half = width / 2;
  mason.relief([-half - jamb - 0.1, half + jamb + 0.1], [height, height + 0.18], 0.085, 'timber');
  for (const side of [-1, 1])
    mason.relief(across(jamb, side * (half + jamb / 2)), [0, height], 0.07, 'timber');
}

function doorway(mason: Mason, width: number, height: number): void {
  surround(mason, width, height, 0.14);
  const { count, tread } = DOORSTEPS;
  if (mason.care === 'rough') {
    mason.relief(across(width), [0, height], PROUD.post, 'paint');
    mason.box(across(DOORSTEPS.width), [-1.5, -0.2], [0, count * tread], 'dressed');
  } else {
    for (let step = 0; step < count; step++) {
      const top = -0.005 - (step * FLOOR) / count;
      mason.box(across(DOORSTEPS.width), [-1.5, top], [step * tread, (step + 1) * tread], 'dressed');
    }
    for (const side of [-1, 1]) {
      const bracket = [
        [0, height - 0.25],
        [0, height + 0.26],
        [0.55, height + 0.26],
      ] as const;
      mason.extrude(bracket, across(0.07, side * (width / 2 + 0.2)), 'timber', [0, 1, 1]);
    }
  }
  const hood = [
    [0, 0.26],
    [0, 0.62],
    [0.72, 0.3],
    [0.72, 0.26],
  ] as const;
  mason.moved(0, height, 0).extrude(hood, across(width + 0.75), 'tiles');
}

function window(mason: Mason, width: number, height: number, hasFlowers: boolean): void {
  const leaf = width / 2 - 0.03;
  const shutters = [-1, 1].map((side) => across(leaf, side * (width / 2 + 0.08 + leaf / 2)));
  for (const shutter of shutters) mason.relief(shutter, [0, height], 0.09, 'paint');
  if (mason.care === 'rough') {
    mason.relief(across(width + 0.2), [-0.07, height + 0.18], 0.05, 'timber');
    for (const side of [-1, 1])
      mason.relief(across(leaf - 0.05, (side * leaf) / 2), [0.04, height - 0.04], 0.09, 'pane');
    return;
  }
  surround(mason, width, height, 0.07);
  mason.relief(across(width + 0.26), [-0.07, 0], 0.14, 'dressed');
  for (const [left, right] of shutters) {
    for (const y of [0.2, height - 0.2])
      mason.relief([left + 0.02, right - 0.02], across(0.08, y), 0.11, 'paint');
  }
  if (hasFlowers) flowerBox(mason.moved(0, -0.1, 0), width);
}

function flowerBox(mason: Mason, width: number): void {
  mason.extrude(rectangle([0.05, 0.3], [-0.2, -0.02]).toReversed(), across(width), 'wood', [1, 0, 0]);
  for (let plant = 0; plant < 7; plant++) {
    const [x, lift] = [(plant / 6 - 0.5) * (width - 0.16), 0.025 * ((plant * 5) % 3)];
    const bush = [
      [0.06, -0.04],
      [0.11, 0.03 + lift],
      [0.04, 0.1 + lift],
    ] as const;
    mason.moved(x, 0, 0.24).lathe(bush, 5, plant % 3 === 1 ? 'leaves' : 'petals');
  }
}

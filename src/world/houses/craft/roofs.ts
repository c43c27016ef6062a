// Roofs, gables and chimneys.
import type { Range } from '../../../math/schema.ts';
import { middleOf, type Vec3 } from '../../../math/space.ts';
import { across, Frame, SIDES, type Side } from '../frame.ts';
import { FOOTING, type Hearth, type Layout, PITCH, ridgeOf, type Wing } from '../layout.ts';
import { WALL_FINISH } from './lining.ts';
import type { Mason, Point2 } from './mason.ts';

/** Metres by which a roof overhangs its walls, and its upright thickness. */
const EAVES = 0.46;
const VERGE = 0.38;
const THICKNESS = { tiles: 0.13, thatch: 0.52 };
/** A chimney's top is this far above the underside of the ridge. */
const CHIMNEY_RISE = 1.45;

/** One slope. Its frame is on top of the walls, under the middle of the ridge, and faces the eaves. */
export interface Slope {
  readonly frame: Frame;
  readonly x: Range;
  readonly halfSpan: number;
  readonly rise: number;
}

/** Where a wing's ridge ends: at a gable, against a taller wing, or inside the roof of its equal. */
function endOf(wing: Wing, end: Frame, { wings }: Layout): { beyond: number; isGable: boolean } {
  const next = wings.find(
    (other) => end.measure(other.box).min[2] === 0 && other.walls.length >= wing.walls.length,
  );
  if (!next) return { beyond: VERGE, isGable: true };
  return {
    beyond: next.walls.length > wing.walls.length ? 0.05 : end.measure(next.box).max[2] / 2,
    isGable: false,
  };
}

function endsOf({ box, ridge }: Wing): Frame[] {
  const sides = ridge === 'x' ? [SIDES.left, SIDES.right] : [SIDES.front, SIDES.back];
  return sides.map((facing) => Frame.onSide(box, facing).moved(0, box.max[1] - FOOTING, 0));
}

export function slopesOf(wing: Wing, layout: Layout): Slope[] {
  const [x, , z] = middleOf(wing.box);
  const frame = new Frame([x, wing.box.max[1], z], wing.ridge === 'x' ? SIDES.front : SIDES.right);
  const [halfLength, , halfSpan] = frame.measure(wing.box).max;
  const [left, right] = endsOf(wing).map((end) => halfLength + endOf(wing, end, layout).beyond);
  const rise = PITCH[layout.roof] * halfSpan;
  return [
    { frame, x: [-left, right], halfSpan, rise },
    { frame: frame.reversed, x: [-right, left], halfSpan, rise },
  ];
}

export function raiseRoofs(shell: Mason, layout: Layout): void {
  for (const wing of layout.wings) {
    const slopes = slopesOf(wing, layout);
    for (const slope of slopes) (layout.roof === 'thatch' ? thatched : tiled)(shell.in(slope.frame), slope);
    for (const x of wing.dormers ?? []) dormer(shell.in(slopes[0].frame), slopes[0], x);
    for (const end of endsOf(wing)) {
      if (endOf(wing, end, layout).isGable) gable(shell.in(end), wing, slopes[0]);
    }
  }
  for (const hearth of layout.hearths) chimney(shell.in(hearth.outside), ridgeOf(hearth.wing, layout));
}

/** The profile of a layer that lies along a slope, between two distances from the ridge and two heights over it. */
function layer(
  { halfSpan, rise }: Pick<Slope, 'halfSpan' | 'rise'>,
  [from, to]: Range,
  [under, over]: Range,
): Point2[] {
  const at = (z: number, lift: number): Point2 => [z, rise * (1 - z / halfSpan) + lift];
  return [at(from, under), at(from, over), at(to, over), at(to, under)];
}

function tiled(mason: Mason, slope: Slope): void {
  const { x, halfSpan, rise } = slope;
  const [edge, top] = [halfSpan + EAVES, THICKNESS.tiles];
  if (mason.care === 'rough') {
    mason.extrude(layer(slope, [0, edge], [0, top + 0.06]), x, 'tiles');
    return;
  }
  mason.extrude(layer(slope, [0, edge - 0.03], [0, top]), [x[0] + 0.04, x[1] - 0.04], 'planks');
  mason.extrude(layer(slope, [0, edge + 0.03], [top, top + 0.06]), x, 'tiles');
  const cap = [
    [0, 0],
    [0, 0.15],
    [0.09, 0.11],
    [0.17, -0.08],
  ] as const;
  mason.moved(0, rise + top, 0).extrude(cap, [x[0] - 0.02, x[1] + 0.02], 'tiles');

  const down: Vec3 = [0, -rise, halfSpan];
  for (const end of [x[0] + 0.05, x[1] - 0.05]) {
    mason.extrude(layer(slope, [0, edge - 0.01], [-0.06, top]), across(0.06, end), 'timber', down);
  }
  for (let at = x[0] + 0.55; at < x[1] - 0.4; at += 0.62) {
    mason.extrude(
      layer(slope, [halfSpan - 0.05, edge - 0.12], [-0.11, 0.01]),
      across(0.08, at),
      'timber',
      down,
    );
  }
}

function thatched(mason: Mason, slope: Slope): void {
  const { x, halfSpan } = slope;
  const [edge, top] = [halfSpan + EAVES, THICKNESS.thatch];
  const [under, over, , tip] = layer(slope, [0, edge], [0, top]);
  const shoulder = layer(slope, [0, edge + 0.1], [0, top])[2];
  mason.extrude(
    [under, over, shoulder, [edge + 0.2, tip[1] + 0.16], [edge + 0.14, tip[1] + 0.03], tip],
    x,
    'thatch',
  );
  const [, , lip, skirt] = layer(slope, [0, 0.72], [top - 0.02, top + 0.12]);
  const crown = over[1] + 0.04;
  mason.extrude(
    [[0, crown - 0.1], [0, crown], [0.14, crown - 0.04], lip, skirt],
    [x[0] - 0.04, x[1] + 0.04],
    'thatch',
  );
  if (mason.care === 'rough') return;
  // The hazel rods that pin the ridge down.
  for (const z of [0.3, 0.6])
    mason.extrude(layer(slope, across(0.03, z), [top + 0.1, top + 0.155]), x, 'wood', [1, 0, 0]);
}

function gable(mason: Mason, { walls }: Wing, { halfSpan, rise }: Slope): void {
  const walling = walls[walls.length - 1];
  mason.face(
    [
      [-halfSpan, 0, 0],
      [halfSpan, 0, 0],
      [0, rise, 0],
    ],
    WALL_FINISH[walling],
  );
  // The tie beam also covers the joint between the gable and the wall.
  mason.relief(across(2 * halfSpan), [-0.1, 0.06], 0.07, 'timber');
  if (walling !== 'framed') {
    loftWindow(mason.moved(0, 0.3 * rise, 0), 0.6, 0.7);
    return;
  }
  mason.relief(across(0.17), [0, rise - 0.05], 0.045, 'timber');
  mason.relief(across(halfSpan + 0.1), across(0.15, rise / 2), 0.055, 'timber');
  for (const side of [-1, 1]) {
    mason.relief(across(0.15, (side * halfSpan) / 2), [0, rise / 2], 0.045, 'timber');
    mason.brace([(side * halfSpan) / 2, 0], [0, rise / 2], 0.12, 0.03, 'timber');
    mason.brace([side * (halfSpan - 0.1), 0], [0, rise - 0.1], 0.15, 0.035, 'timber');
  }
}

/** The loft is no room, so its windows are dark panes. */
function loftWindow(mason: Mason, width: number, height: number): void {
  mason.relief(across(width + 0.18), [-0.09, height + 0.09], 0.04, 'timber');
  mason.relief(across(width), [0, height], 0.06, 'iron');
  if (mason.care === 'rough') return;
  mason.relief(across(0.04), [0, height], 0.075, 'linen');
  mason.relief(across(width), across(0.04, height / 2), 0.07, 'linen');
}

function dormer(roof: Mason, { halfSpan, rise }: Slope, x: number): void {
  const [setBack, half, height, peak] = [0.8, 0.62, 1.25, 0.52];
  const mason = roof.moved(x, (rise * setBack) / halfSpan, halfSpan - setBack);
  const front: Point2[] = [
    [-half, 0],
    [-half, height],
    [0, height + peak],
    [half, height],
    [half, 0],
  ];
  const facing = (side: Side): Mason => mason.in(new Frame(mason.frame.origin, SIDES[side]));
  facing('right').extrude(front, [0, 2], 'plaster');
  loftWindow(mason.moved(0, 0.42, 0), 0.8, 0.75);
  const cover = layer({ halfSpan: half, rise: peak }, [0, half + 0.2], [height - 0.01, height + 0.1]);
  facing('right').extrude(cover, [-0.2, 2.2], 'tiles');
  facing('left').extrude(cover, [-2.2, 0.2], 'tiles');
}

export const CHIMNEY = { width: 1.7, depth: 0.55, shoulder: 2.3 };

function chimney(mason: Mason, ridge: number): void {
  const { width, depth, shoulder } = CHIMNEY;
  const top = ridge + CHIMNEY_RISE - 0.4;
  mason.box(across(width), [FOOTING, shoulder], [-0.05, depth], 'stone');
  mason.box(across(0.9), [shoulder, top], [-0.25, depth - 0.03], 'stone');
  if (mason.care === 'rough') return;
  const { origin, facing } = mason.frame;
  const haunches = [
    [-width / 2, shoulder],
    [-0.44, shoulder + 0.6],
    [0.44, shoulder + 0.6],
    [width / 2, shoulder],
  ] as const;
  mason.in(new Frame(origin, [-facing[1], facing[0]])).extrude(haunches, [-0.05, depth - 0.05], 'stone');
  mason.box(across(1.04), [top - 0.1, top + 0.04], [-0.32, depth + 0.04], 'dressed');
  const pot = mason.moved(0, top, 0.14);
  pot.lathe(
    [
      [0.18, 0],
      [0.14, 0.32],
      [0.17, 0.34],
      [0.17, 0.4],
    ],
    8,
    'clay',
  );
  pot.lathe(
    [
      [0.12, 0.39],
      [0.12, 0.41],
    ],
    8,
    'iron',
  );
}

export function flueOf({ outside, wing }: Hearth, layout: Layout): Vec3 {
  return outside.at(0, ridgeOf(wing, layout) + CHIMNEY_RISE, 0.14);
}

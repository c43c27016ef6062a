// Each piece is built about the middle of its back's foot, and faces +Z.
import type { Range } from '../../../math/schema.ts';
import type { Vec3 } from '../../../math/space.ts';
import { headingOf } from '../../../math/turns.ts';
import { across, Frame } from '../frame.ts';
import { jug } from './joinery.ts';
import type { Mason, Point2 } from './mason.ts';

export interface Piece {
  readonly size: Vec3;
  /** Whether it stands out in the room, and not against a wall. */
  readonly isFree?: boolean;
  /** The place of its flame, if it carries a candle. */
  readonly lamp?: Vec3;
  build(mason: Mason): void;
}

function legs(mason: Mason, x: Range, z: Range, height: number, thickness: number): void {
  for (const atX of x)
    for (const atZ of z) mason.box(across(thickness, atX), [0, height], across(thickness, atZ), 'wood');
}

const CANDLE_HEIGHT = 0.24;

/** A piece with a candle standing on it. */
function lit(piece: Piece, [x, y, z]: Vec3): Piece {
  return {
    ...piece,
    lamp: [x, y + CANDLE_HEIGHT, z],
    build(mason) {
      piece.build(mason);
      const candle = mason.moved(x, y, z);
      candle.lathe(
        [
          [0.06, 0],
          [0.015, 0.025],
          [0.025, 0.07],
        ],
        8,
        'iron',
      );
      candle.lathe(
        [
          [0.016, 0.07],
          [0.016, 0.2],
        ],
        6,
        'linen',
      );
      candle.lathe(
        [
          [0.004, 0.2],
          [0.013, 0.222],
          [0.001, 0.27],
        ],
        5,
        'glow',
      );
    },
  };
}

function bowl(mason: Mason): void {
  mason.lathe(
    [
      [0.05, 0],
      [0.11, 0.055],
      [0.1, 0.055],
      [0.05, 0.015],
    ],
    10,
    'clay',
  );
}

function bench(mason: Mason, length: number, z: Range): void {
  mason.box(across(length), [0.41, 0.46], z, 'wood');
  legs(mason, across(length - 0.3), [z[0] + 0.05, z[1] - 0.05], 0.41, 0.05);
}

function barrel(mason: Mason): void {
  const bulge = (y: number): Point2 => [0.33 - 0.36 * (y - 0.45) * (y - 0.45), y];
  mason.lathe([...[0, 0.22, 0.45, 0.68, 0.9].map(bulge), [0.235, 0.9], [0.235, 0.87]], 12, 'staves');
  for (const y of [0.06, 0.26, 0.6, 0.8]) {
    mason.lathe(
      [y, y + 0.04].map(bulge).map(([radius, at]) => [radius + 0.006, at]),
      12,
      'iron',
    );
  }
}

function crate(mason: Mason, side: number): void {
  mason.box(across(side - 0.03), [0, side - 0.015], [0.015, side - 0.015], 'staves');
  legs(mason, across(side - 0.06), [0.03, side - 0.03], side, 0.06);
}

function shelves(mason: Mason, width: number, heights: readonly number[], depth: number): void {
  const top = heights[heights.length - 1];
  for (const side of [-1, 1])
    mason.box(across(0.04, side * (width / 2 - 0.02)), [0, top], [0.03, depth], 'wood');
  heights.forEach((y, shelf) => {
    mason.box(across(width + 0.02), [y, y + 0.035], [0.03, depth + 0.01], 'wood');
    if (y === top) return;
    for (let place = 0; place < 4; place++) {
      const kind = (3 * shelf + 5 * place + shelf * place) % 4;
      const on = mason.moved((place - 1.5) * 0.22 * width, y + 0.035, depth / 2 + 0.02);
      if (kind === 0) bowl(on);
      else if (kind < 3) jug(on, 0.55 + 0.22 * kind);
    }
  });
}

const table: Piece = {
  size: [1.7, 0.78, 1.6],
  isFree: true,
  build(mason) {
    mason.box(across(1.7), [0.72, 0.78], across(0.82, 0.8), 'staves');
    mason.box(across(1.44), [0.62, 0.72], across(0.6, 0.8), 'wood');
    legs(mason, across(1.42), across(0.58, 0.8), 0.72, 0.08);
    for (const z of [0.15, 1.45]) bench(mason, 1.5, across(0.3, z));
    for (const [x, z] of [
      [-0.45, 0.58],
      [0.4, 1.02],
    ])
      bowl(mason.moved(x, 0.78, z));
    jug(mason.moved(0.55, 0.78, 0.66), 0.9);
  },
};

const desk: Piece = {
  size: [1.1, 0.76, 0.6],
  build(mason) {
    mason.box(across(1.1), [0.72, 0.76], [0.03, 0.6], 'staves');
    mason.box(across(0.98), [0.6, 0.72], [0.08, 0.54], 'wood');
    legs(mason, across(0.96), [0.09, 0.53], 0.72, 0.06);
    mason.box([-0.35, -0.1], [0.76, 0.8], [0.2, 0.5], 'cloth');
  },
};

const cask: Piece = { size: [0.68, 0.9, 0.7], build: (mason) => barrel(mason.moved(0, 0, 0.36)) };

export const PIECES = {
  table: lit(table, [-0.05, 0.78, 0.8]),
  desk: lit(desk, [0.3, 0.76, 0.36]),
  barrel: cask,
  litBarrel: lit(cask, [0, 0.87, 0.42]),
  bench: { size: [1.4, 0.46, 0.38], build: (mason) => bench(mason, 1.4, [0.05, 0.38]) },
  bed: {
    size: [1.3, 1, 2.1],
    build(mason) {
      legs(mason, across(1.22), [0.07, 2.05], 0.62, 0.08);
      mason.box(across(1.3), [0.3, 1], [0.045, 0.095], 'staves');
      mason.box(across(1.2), [0.2, 0.56], [2.03, 2.07], 'staves');
      mason.box(across(1.24), [0.2, 0.34], [0.1, 2.03], 'wood');
      mason.box(across(1.16), [0.34, 0.5], [0.1, 2.02], 'linen');
      mason.box(across(1.27), [0.28, 0.53], [0.72, 2], 'cloth');
      mason.box(across(1.28), [0.32, 0.545], [0.62, 0.84], 'linen');
      const pillow = [
        [0.16, 0.5],
        [0.14, 0.56],
        [0.24, 0.62],
        [0.42, 0.61],
        [0.52, 0.55],
        [0.5, 0.5],
      ] as const;
      for (const x of [-0.29, 0.29]) mason.extrude(pillow, across(0.5, x), 'linen');
    },
  },
  chest: {
    size: [0.95, 0.56, 0.52],
    build(mason) {
      const lid = (by: number): Point2[] => [
        [0.04 - by, 0],
        [0.04 - by, 0.44],
        [0.16, 0.54 + by],
        [0.38, 0.54 + by],
        [0.5 + by, 0.44],
        [0.5 + by, 0],
      ];
      mason.extrude(lid(0), across(0.95), 'staves', [1, 0, 0]);
      for (const x of [-0.3, 0.3]) mason.extrude(lid(0.008), across(0.05, x), 'iron');
      mason.box(across(0.07), [0.34, 0.45], [0.5, 0.515], 'iron');
    },
  },
  wardrobe: {
    size: [1.15, 1.9, 0.6],
    build(mason) {
      mason.box(across(1.07), [0, 1.82], [0.03, 0.54], 'wood');
      mason.box(across(1.15), [1.82, 1.9], [0.03, 0.6], 'wood');
      for (const side of [-1, 1]) {
        mason.box(across(0.45, side * 0.24), [0.16, 1.72], [0.54, 0.565], 'paint');
        mason.box(across(0.025, side * 0.06), [0.92, 1.02], [0.565, 0.59], 'iron');
      }
    },
  },
  dresser: {
    size: [1.4, 1.9, 0.52],
    build(mason) {
      mason.box(across(1.3), [0, 0.82], [0.04, 0.48], 'wood');
      mason.box(across(1.4), [0.82, 0.86], [0.03, 0.52], 'wood');
      mason.box(across(1.3), [0.86, 1.86], [0.03, 0.05], 'staves');
      for (const side of [-1, 1]) mason.box(across(0.54, side * 0.3), [0.12, 0.72], [0.48, 0.5], 'paint');
      shelves(mason, 1.36, [0.83, 1.2, 1.54, 1.86], 0.27);
    },
  },
  shelves: { size: [1.4, 1.75, 0.4], build: (mason) => shelves(mason, 1.36, [0.2, 0.7, 1.2, 1.7], 0.38) },
  crates: {
    size: [0.7, 1.1, 0.7],
    build(mason) {
      crate(mason.moved(0, 0, 0.04), 0.64);
      crate(mason.moved(0.05, 0.64, 0.1), 0.44);
    },
  },
  sacks: {
    size: [0.95, 0.66, 0.55],
    build(mason) {
      const sack = [
        [0.17, 0],
        [0.24, 0.12],
        [0.23, 0.36],
        [0.15, 0.52],
        [0.05, 0.58],
        [0.09, 0.66],
      ] as const;
      mason.moved(-0.22, 0, 0.27).lathe(sack, 9, 'sacking');
      mason.moved(0.23, 0, 0.3).lathe(
        sack.map(([radius, y]) => [radius, 0.8 * y]),
        9,
        'sacking',
      );
    },
  },
  woodpile: {
    size: [1.5, 0.95, 0.5],
    build(mason) {
      // Logs run along X, so this mason stands side-on to the wall.
      const { origin, facing } = mason.frame;
      const sideOn = mason.in(new Frame(origin, [-facing[1], facing[0]]));
      for (let log = 0; log < 30; log++) {
        const [row, wobble] = [Math.floor(log / 6), ((log * 7) % 5) / 4];
        const [radius, length] = [0.105 + 0.02 * wobble, 0.42 + 0.02 * ((log * 3) % 5)];
        const own = sideOn.moved(0, 0.1 + 0.185 * row, ((log % 6) - 2.75 + (row % 2) / 2) * 0.23);
        const profile = Array.from({ length: 6 }, (_, corner): Point2 => {
          const [z, y] = headingOf(wobble / 7 - corner / 6);
          return [radius * z, radius * y];
        });
        own.extrude(profile, [0, length], 'timber', [1, 0, 0]);
        own.face(
          profile.map(([z, y]) => [length + 0.004, 0.85 * y, 0.85 * z]),
          'sawn',
        );
      }
    },
  },
  rug: {
    size: [1.7, 0.015, 1.1],
    isFree: true,
    build(mason) {
      mason.box(across(1.7), [0, 0.01], [0, 1.1], 'linen');
      mason.box(across(1.54), [0, 0.015], [0.08, 1.02], 'cloth');
    },
  },
} as const satisfies Record<string, Piece>;

// The pictures that the built-in models are covered with. A spray's stalk starts at the middle of its lower edge.

import { DataArrayTexture, SRGBColorSpace } from 'three/webgpu';
import { tiling } from '../../renderer/textures.ts';
import { ahead, blend, lumps, type Outline, Painter, type Point, type Rgb, SHEET_SIDE } from './painter.ts';
import { Random } from './random.ts';

type Paint = (painter: Painter, random: Random) => void;
type Shades = readonly [dark: Rgb, light: Rgb];

const FOOT: Point = [0.5, 0];
const TWIG: Rgb = [74, 60, 44];
const STALK: Rgb = [96, 122, 52];

const OVAL: Outline = (along) => Math.sin(Math.PI * along ** 0.75) ** 0.8;
const LOBED: Outline = (along) => OVAL(1 - along) * (0.8 + 0.2 * Math.sin(26 * along));
const TOOTHED: Outline = (along) => (1 - along) ** 0.6 * (0.35 + 0.65 * Math.abs(Math.sin(30 * along)));
const ROUND: Outline = (along) => 2 * Math.sqrt(along * (1 - along));

interface Shoot {
  readonly from: Point;
  readonly bearing: number;
  readonly length: number;
  /** 0 for the stalk, 1 for its branches, and so on. */
  readonly order: number;
}

/** A flat spray that fills the picture: a stalk, with so many shoots on it and on each of those. */
function sprayOf(random: Random, counts: readonly number[], spread: number): Shoot[] {
  const grow = (shoot: Shoot): Shoot[] => {
    const count = Math.round((counts[shoot.order] ?? 0) * shoot.length);
    const children = Array.from({ length: count }, (_, index) => {
      const along = (index + random.between(0.6, 1.2)) / (count + 1);
      const share = Math.min(0.55 + 2 * along, 1.32 - 1.15 * along);
      return grow({
        from: ahead(shoot.from, shoot.bearing, along * shoot.length),
        bearing: shoot.bearing + (index % 2 ? 1 : -1) * spread * random.between(0.8, 1.15),
        length: shoot.length * share * random.between(0.42, 0.66) * (shoot.order > 0 ? 0.55 : 1),
        order: shoot.order + 1,
      });
    });
    return [shoot, ...children.flat()];
  };
  return grow({ from: FOOT, bearing: 0, length: 0.9, order: 0 });
}

function needles(counts: readonly number[], length: number, perLength: number, [dark, light]: Shades): Paint {
  return (painter, random) => {
    painter.clear(blend(dark, light, 0.4));
    for (const shoot of sprayOf(random, counts, 0.7)) {
      const tone = random.between(0.8, 1.15);
      painter.stroke(shoot.from, shoot.bearing, shoot.length, 0.013 / (1 + shoot.order), TWIG);
      for (let left = perLength * shoot.length; left > 0; left--) {
        const along = random.between(shoot.order < 2 ? 0.2 : 0, 1);
        const from = ahead(shoot.from, shoot.bearing, along * shoot.length);
        // This year's growth, at the tips, is paler.
        const color = blend(dark, light, along ** 2 + random.within(0.25), tone);
        painter.stroke(
          from,
          shoot.bearing + random.within(1.1),
          length * random.between(0.7, 1.1),
          0.0055,
          color,
        );
      }
    }
  };
}

function leaves(length: number, width: number, outline: Outline, [dark, light]: Shades): Paint {
  return (painter, random) => {
    painter.clear(blend(dark, light, 0.45));
    const shoots = sprayOf(random, [11, 8], 0.9);
    for (const shoot of shoots)
      painter.stroke(shoot.from, shoot.bearing, shoot.length, 0.01 / (1 + shoot.order), TWIG);
    for (const shoot of shoots) {
      for (let along = shoot.length; along > (shoot.order > 0 ? 0.03 : 0.5); along -= 0.42 * length) {
        const size = length * random.between(0.7, 1.1);
        painter.stroke(
          ahead(shoot.from, shoot.bearing, along - 0.3 * length),
          shoot.bearing + random.within(1.4),
          size,
          size * width * random.between(0.6, 1),
          blend(dark, light, random.between(0, 1), random.between(0.85, 1.12)),
          outline,
          random.within(0.09),
        );
      }
    }
  };
}

const frond: Paint = (painter, random) => {
  const [dark, light]: Shades = [
    [58, 82, 42],
    [94, 118, 62],
  ];
  painter.clear(blend(dark, light, 0.5));
  painter.stroke(FOOT, 0, 0.98, 0.022, STALK);
  for (let along = 0.16; along < 0.97; along += 0.05 - 0.025 * along) {
    const length = 0.5 * Math.min(0.4 + 2 * along, 1.45 * (1.02 - along));
    for (const side of [-1, 1]) {
      const color = blend(dark, light, along + random.within(0.3));
      painter.stroke([0.5, along], side * 1.45, length, 0.056 - 0.025 * along, color, TOOTHED, 0.06);
    }
  }
};

const stalk: Paint = (painter, random) => {
  painter.clear(STALK);
  painter.stroke(FOOT, 0, 1, 0.07, STALK);
  for (const along of [0.1, 0.22, 0.36, 0.55])
    painter.stroke([0.5, along], Math.sign(random.within(1)) * 1.2, 0.5, 0.06, STALK, OVAL, 0.05);
};

const blades: Paint = (painter, random) => {
  const [green, dry]: Shades = [
    [78, 100, 52],
    [150, 144, 92],
  ];
  painter.clear(blend(green, dry, 0.35));
  for (let blade = 0; blade < 34; blade++) {
    const [aside, color] = [random.within(1), blend(green, dry, random.between(0, 1) ** 2)];
    const bearing = 0.25 * aside + random.within(0.14);
    painter.stroke(
      [0.5 + 0.16 * aside, 0],
      bearing,
      random.between(0.5, 0.98),
      0.02,
      color,
      (along) => 1 - along ** 2,
    );
  }
};

function blossom(count: number, width: number, petal: Rgb, heart: Rgb): Paint {
  return (painter, random) => {
    painter.clear(petal);
    for (let index = 0; index < count; index++) {
      const color = blend(petal, heart, 0, random.between(0.9, 1));
      painter.stroke([0.5, 0.5], (2 * Math.PI * index) / count, 0.48, width, color, ROUND, 0.03);
    }
    painter.stroke([0.5, 0.37], 0, 0.26, 0.26, heart, ROUND);
  };
}

const bells: Paint = (painter, random) => {
  const [dark, light]: Shades = [
    [84, 74, 140],
    [132, 120, 186],
  ];
  painter.clear(blend(dark, light, 0.5));
  painter.stroke(FOOT, 0, 0.9, 0.05, STALK);
  for (let along = 0.15; along < 0.95; along += 0.045) {
    const [bearing, size] = [Math.sign(random.within(1)) * random.between(1.2, 2.4), 0.5 - 0.33 * along];
    painter.stroke(
      [0.5, along],
      bearing,
      size,
      0.3 * size,
      blend(dark, light, random.between(0, 1)),
      ROUND,
      0.06,
    );
  }
};

function furrows(depth: number, [dark, light]: Shades): Paint {
  return (painter, random) => {
    const [ridges, wander, flakes] = [lumps(random, 22, 4), lumps(random, 9, 14), lumps(random, 70, 44)];
    const stains = lumps(random, 4, 3);
    painter.fill((x, y) => {
      const ridge = Math.min(Math.abs(ridges(x + 0.02 * wander(x, y), y)) * 2.6, 1);
      const color = blend(dark, light, 0.7 + depth * (ridge - 0.8) + 0.25 * flakes(x, y));
      return blend(color, [88, 98, 66], stains(x, y) * 0.4);
    });
  };
}

const birchBark: Paint = (painter, random) => {
  const [scars, dashes, stains] = [lumps(random, 5, 11), lumps(random, 12, 100), lumps(random, 30, 24)];
  painter.fill((x, y) => {
    const scar = 5 * (scars(x, y) + 0.35 * stains(x, y) + 0.2 * dashes(x, y) - 0.55);
    return blend([200, 196, 184], [48, 44, 40], Math.max(scar, 1.6 * dashes(x, y) - 0.8, 0.1 * stains(x, y)));
  });
};

const granite: Paint = (painter, random) => {
  const [broad, blotch, spot, grain] = [4, 11, 34, 110].map((count) => lumps(random, count, count));
  painter.fill((x, y) => {
    const [wide, middle, fine] = [broad(x, y), blotch(x, y), spot(x, y) + 0.8 * grain(x, y)];
    const stone = blend([70, 68, 66], [132, 128, 118], 0.5 + 0.2 * wide + 0.16 * middle + 0.2 * fine);
    const lichened = blend(stone, [160, 162, 140], Math.min(4 * (middle + 0.35 * fine - 0.6), 0.7));
    return blend(lichened, [70, 80, 46], Math.min(2.5 * (-wide - 0.4 * middle + 0.3 * fine - 0.55), 0.8));
  });
};

const PAINTS = {
  spruce: needles([12, 13], 0.019, 520, [
    [50, 66, 42],
    [86, 104, 60],
  ]),
  fir: needles([12, 11], 0.022, 520, [
    [48, 66, 46],
    [80, 100, 66],
  ]),
  pine: needles([9, 7], 0.075, 420, [
    [54, 76, 48],
    [94, 116, 70],
  ]),
  beech: leaves(0.085, 0.68, OVAL, [
    [68, 92, 44],
    [104, 128, 64],
  ]),
  oak: leaves(0.1, 0.66, LOBED, [
    [60, 80, 42],
    [94, 114, 58],
  ]),
  birch: leaves(0.062, 0.75, OVAL, [
    [84, 106, 52],
    [122, 140, 74],
  ]),
  frond,
  stalk,
  blades,
  buttercup: blossom(5, 0.44, [236, 198, 30], [190, 160, 30]),
  daisy: blossom(19, 0.12, [232, 232, 224], [226, 178, 34]),
  bells,
  roughBark: furrows(0.75, [
    [52, 44, 36],
    [140, 124, 106],
  ]),
  smoothBark: furrows(0.14, [
    [74, 72, 66],
    [134, 130, 120],
  ]),
  redBark: furrows(0.6, [
    [54, 40, 32],
    [150, 118, 94],
  ]),
  birchBark,
  granite,
} satisfies Record<string, Paint>;

export type Sheet = keyof typeof PAINTS;
export const SHEETS = Object.keys(PAINTS) as Sheet[];

let painted: Uint8ClampedArray | undefined;

/** One layer for each of `SHEETS`. They are painted the first time that any view asks for them. */
export function paintSheets(): DataArrayTexture {
  painted ??= paintAll();
  const texture = new DataArrayTexture(new Uint8Array(painted.buffer), SHEET_SIDE, SHEET_SIDE, SHEETS.length);
  return Object.assign(tiling(texture), {
    name: 'karst plant sheets',
    colorSpace: SRGBColorSpace,
    anisotropy: 4,
    needsUpdate: true,
  });
}

function paintAll(): Uint8ClampedArray {
  const bytes = 4 * SHEET_SIDE ** 2;
  const pixels = new Uint8ClampedArray(bytes * SHEETS.length);
  SHEETS.forEach((name, layer) => {
    PAINTS[name](new Painter(pixels.subarray(layer * bytes, (layer + 1) * bytes)), new Random(name));
  });
  return pixels;
}

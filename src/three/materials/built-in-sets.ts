// How each built-in material is painted. Its mean colour and its size in metres are in the catalogue.
import type { Range } from '../../math/schema.ts';
import { fracture } from './fracture.ts';
import { Painting, type Tint } from './painting.ts';
import { fractal, overhung, randomFrom, type Sheet, sum } from './sheet.ts';
import type { TextureSet } from './texture-set.ts';

/** Noises that all the sets share, since no two are seen in step. */
export interface Noises {
  readonly rolling: Sheet;
  readonly cloudy: Sheet;
  readonly blotchy: Sheet;
  readonly gritty: Sheet;
}

const noisesBySide = new Map<number, Noises>();

export function noisesOf(side: number): Noises {
  const noises = noisesBySide.get(side) ?? {
    rolling: fractal(1000, 64, 0.45, side),
    cloudy: fractal(2000, 64, 0.72, side),
    blotchy: fractal(3000, 16, 0.7, side),
    gritty: fractal(4000, 4, 0.9, side),
  };
  noisesBySide.set(side, noises);
  return noises;
}

type Painter = (noises: Noises) => TextureSet;

/** Strews stones of many sizes, the small ones most, in shades of one tint. */
function strewStones(painting: Painting, bed: Sheet, count: number, [least, most]: Range, tint: Tint): void {
  const random = randomFrom(count);
  painting.strew(count, random, (spot) => {
    const radius = least / Math.sqrt(1 - random() * (1 - (least / most) ** 2));
    const shade = 0.65 + 0.7 * random();
    const warmth = 1 + 0.14 * (random() - 0.4);
    const own: Tint = [tint[0] * shade * warmth, tint[1] * shade, (tint[2] * shade) / warmth];
    painting.stone(spot, radius, bed[spot.texel] + least * (random() - 0.3), own, random);
  });
}

const STRAW: Tint = [2.9, 1.9, 2.3];

const grass: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  const thatch = sum([blotchy, 0.9], [cloudy, 0.5]);
  const painting = new Painting(thatch, [0.6, 0.4, 0.48]).shade(gritty, 0.3);
  const random = randomFrom(1);
  painting.strew(2600, random, (spot) => {
    const { texel } = spot;
    const lushness = 0.8 + 0.45 * random() + 0.08 * cloudy[texel];
    const yellowness = 0.75 + 0.5 * random();
    const dryShare = 0.09 - 0.05 * cloudy[texel];
    const vigour = 0.6 + 0.8 * random() ** 2;
    for (let blade = 0; blade < 9; blade++) {
      const shade = lushness * (0.75 + 0.5 * random());
      const tint: Tint =
        random() < dryShare ? STRAW : [shade * yellowness, shade, shade * (0.6 + 0.7 * random())];
      const angle = 1.2 * rolling[texel] + 5.5 * random();
      const length = vigour * (9 + 16 * random());
      painting.blade(spot, angle, length, thatch[texel], 6 * vigour * random(), tint);
    }
  });
  return painting.finish({ roughness: 0.85, cavity: 0.14, bump: 0.35 });
};

/** Earth under a litter of needles and twigs, damp in patches. Digs bare it, so nothing on it is green. */
const soil: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  const bed = sum([cloudy, 2], [blotchy, 1.1], [gritty, 0.3]);
  const painting = new Painting(bed, [0.8, 0.8, 0.85]).shade(cloudy, 0.12, 0.12, 0.13);
  strewStones(painting, bed, 900, [1.8, 16], [1.3, 1.5, 2]);
  const random = randomFrom(2);
  painting.strew(6000, random, (spot) => {
    const shade = 0.6 + 1.6 * random() ** 2;
    const length = 8 + 40 * random() ** 8;
    painting.blade(spot, 7 * random(), length, bed[spot.texel] + random(), 0.5, [
      1.2 * shade,
      shade,
      0.8 * shade,
    ]);
  });
  return painting
    .stain(sum([rolling, 0.35], [blotchy, 0.25], [gritty, 0.2]), 0.2, [0.72, 0.7, 0.68])
    .shade(gritty, 0.16)
    .finish({ roughness: 0.92, cavity: 0.22, bump: 0.7 });
};

const sand: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  const bed = sum([rolling, 3], [blotchy, 0.55], [gritty, 0.14]);
  const painting = new Painting(bed).shade(cloudy, 0.06);
  strewStones(painting, sum([bed, 1], [cloudy, 0.9]), 5000, [1.3, 11], [0.85, 0.92, 1.1]);
  return painting.shade(gritty, 0.13).finish({ roughness: 0.85, cavity: 0.2 });
};

const scree: Painter = ({ cloudy, blotchy, gritty }) => {
  const bed = sum([cloudy, 1.5], [gritty, 0.4]);
  const painting = new Painting(bed, [0.78, 0.71, 0.64]);
  strewStones(painting, bed, 7000, [3.2, 34], [1, 1, 1]);
  painting.heights.set(sum([painting.heights, 1], [gritty, 0.14], [blotchy, 0.4]));
  return painting.shade(gritty, 0.09).shade(blotchy, 0.08).finish({ roughness: 0.85, cavity: 0.26 });
};

const snow: Painter = ({ rolling, cloudy, gritty }) => {
  // Wind leaves crests, and scoops between them.
  const drifts = rolling.map((value) => -Math.abs(value));
  const painting = new Painting(sum([drifts, 2.5], [rolling, 2], [cloudy, 0.8], [gritty, 0.07]));
  return painting.shade(gritty, 0.012).finish({ roughness: 0.62, cavity: 0.03 });
};

const rock: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  const { heights, tones } = fracture(10, sum([rolling, 1], [blotchy, 0.16]), [
    { across: 4, down: 5, tilt: 0.3, step: 5, ridge: 0.08, wander: 6 },
    { across: 9, down: 17, tilt: 0.28, step: 1.5, wander: 5 },
    { across: 31, down: 43, tilt: 0.22, wander: 4 },
  ]);
  return new Painting(sum([heights, 1], [cloudy, 1.3], [gritty, 0.13]))
    .shade(tones, 0.07)
    .shade(cloudy, 0.15, 0.13, 0.1)
    .stain(sum([blotchy, 0.7], [rolling, 0.5], [gritty, 0.35]), 1.3, [1.6, 1.7, 1.45])
    .stain(sum([blotchy, -0.7], [cloudy, -0.4], [gritty, 0.4]), 1.4, [0.45, 0.47, 0.42])
    .shade(overhung(heights, 0.7, 7), -0.14)
    .shade(gritty, 0.11)
    .finish({ roughness: 0.8, cavity: 0.13 });
};

const limestone: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  // Thin beds, and the scallops that running water leaves in them.
  const { heights, tones } = fracture(20, sum([rolling, 1], [blotchy, 0.2]), [
    { across: 2, down: 11, tilt: 0.1, step: 3.5, wander: 3.5 },
    { across: 19, down: 29, tilt: 0.16, ridge: -0.1, wander: 5 },
  ]);
  return new Painting(sum([heights, 1], [rolling, 2.5], [blotchy, 0.7], [gritty, 0.12]))
    .shade(tones, 0.05, 0.06, 0.08)
    .shade(cloudy, 0.1, 0.13, 0.18)
    .shade(overhung(heights, 0.6, 6), -0.1)
    .shade(gritty, 0.07)
    .finish({ roughness: 0.62, cavity: 0.12 });
};

const basalt: Painter = ({ rolling, cloudy, blotchy, gritty }) => {
  const { heights, tones } = fracture(30, sum([rolling, 1], [blotchy, 0.2]), [
    { across: 10, down: 4, tilt: 0.25, step: 5, ridge: 0.1, wander: 2 },
    { across: 21, down: 27, tilt: 0.22, wander: 4 },
  ]);
  return new Painting(sum([heights, 1], [blotchy, 0.5], [gritty, 0.2]))
    .shade(tones, 0.1)
    .shade(cloudy, 0.16, 0.12, 0.09)
    .shade(gritty, 0.14)
    .finish({ roughness: 0.6, cavity: 0.16 });
};

const crystal: Painter = ({ rolling, cloudy }) => {
  const { heights, tones } = fracture(40, rolling, [
    { across: 7, down: 4, tilt: 0.5, ridge: 0.3, wander: 1 },
    { across: 17, down: 11, tilt: 0.25 },
  ]);
  const painting = new Painting(heights).shade(tones, 0.1, 0.3, 0.12).shade(cloudy, 0.1);
  const glow = sum([tones, 0.16], [heights, 0.012], [cloudy, 0.06]).map((light) => (light + 0.4) ** 2);
  return painting.finish({ roughness: 0.22, cavity: 0.05, glow });
};

const PAINTERS = { grass, soil, sand, snow, rock, limestone, basalt, crystal, scree };
export type BuiltInName = keyof typeof PAINTERS;

const painted = new Map<string, TextureSet>();

/** Paints a set the first time that any view asks for it at this size. */
export function builtInSet(name: BuiltInName, side: number): TextureSet {
  const key = `${name} ${side}`;
  const set = painted.get(key) ?? PAINTERS[name](noisesOf(side));
  painted.set(key, set);
  return set;
}

// The models that need no download. Each is grown at a typical size, in metres, and scaled to its plant's.
import { growConifer } from './conifer.ts';
import { growCrown } from './crown.ts';
import { growFern, growFlower, growTuft } from './herbs.ts';
import { Random } from './random.ts';
import { breakRock } from './rock.ts';
import type { Shape } from './shape.ts';

const GROWERS: Readonly<Record<string, (random: Random) => Shape>> = {
  spruce: (random) =>
    growConifer(
      {
        height: 19,
        radius: 0.25,
        wander: 0.06,
        bark: 'roughBark',
        needles: 'spruce',
        skirt: 2.4,
        reach: 3.9,
        boughs: 210,
        droop: 0.36,
      },
      random,
    ),
  fir: (random) =>
    growConifer(
      {
        height: 24,
        radius: 0.28,
        wander: 0.1,
        bark: 'roughBark',
        needles: 'fir',
        skirt: 8,
        reach: 3.6,
        boughs: 180,
        droop: 0.22,
      },
      random,
    ),
  pine: (random) =>
    growCrown(
      {
        trunk: { height: 19, radius: 0.24, wander: 0.35, bark: 'redBark' },
        leaves: 'pine',
        span: [11.5, 19],
        reach: 3.3,
        limbs: 14,
        clumpsPerLimb: 3,
        clumpRadius: 0.85,
        spraysPerClump: 20,
        sprayLength: 0.95,
        weep: -0.25,
      },
      random,
    ),
  beech: (random) =>
    growCrown(
      {
        trunk: { height: 17, radius: 0.3, wander: 0.3, bark: 'smoothBark' },
        leaves: 'beech',
        span: [4.5, 17],
        reach: 4.6,
        limbs: 16,
        clumpsPerLimb: 4,
        clumpRadius: 1.25,
        spraysPerClump: 24,
        sprayLength: 1.25,
        weep: 0.15,
      },
      random,
    ),
  oak: (random) =>
    growCrown(
      {
        trunk: { height: 11.5, radius: 0.42, wander: 0.45, bark: 'roughBark' },
        leaves: 'oak',
        span: [3.2, 12.5],
        reach: 5.6,
        limbs: 15,
        clumpsPerLimb: 5,
        clumpRadius: 1.15,
        spraysPerClump: 24,
        sprayLength: 1.15,
        weep: 0.05,
      },
      random,
    ),
  birch: (random) =>
    growCrown(
      {
        trunk: { height: 13, radius: 0.14, wander: 0.3, bark: 'birchBark' },
        leaves: 'birch',
        span: [4, 13],
        reach: 2.3,
        limbs: 17,
        clumpsPerLimb: 3,
        clumpRadius: 0.7,
        spraysPerClump: 20,
        sprayLength: 0.95,
        weep: 0.8,
      },
      random,
    ),
  hazel: (random) =>
    growCrown(
      {
        leaves: 'beech',
        span: [0.25, 2.3],
        reach: 1.25,
        limbs: 14,
        clumpsPerLimb: 2,
        clumpRadius: 0.36,
        spraysPerClump: 12,
        sprayLength: 0.68,
        weep: 0,
      },
      random,
    ),
  juniper: (random) =>
    growCrown(
      {
        leaves: 'fir',
        span: [0, 1.1],
        reach: 1,
        limbs: 14,
        clumpsPerLimb: 2,
        clumpRadius: 0.26,
        spraysPerClump: 12,
        sprayLength: 0.6,
        weep: -0.6,
      },
      random,
    ),
  fern: growFern,
  bilberry: (random) => growTuft('beech', 10, [0.3, 1.1], random),
  reed: (random) => growTuft('blades', 5, [1.3, 1.55], random),
  buttercup: (random) => growFlower({ head: 'buttercup', stalks: 6, width: 0.032 }, random),
  daisy: (random) => growFlower({ head: 'daisy', stalks: 5, width: 0.045 }, random),
  bellflower: (random) => growFlower({ head: 'bells', stalks: 4, width: 0.055, spike: 0.13 }, random),
  boulder: (random) => breakRock(5, 0.75, random),
  stone: (random) => breakRock(1, 0.2, random),
};

export const BUILT_IN_MODELS = Object.keys(GROWERS);

const grown = new Map<string, Shape>();

/** It is grown the first time that any view asks for it. */
export function builtInShape(name: string): Shape {
  const shape = grown.get(name) ?? GROWERS[name](new Random(name));
  grown.set(name, shape);
  return shape;
}

import * as z from 'zod/mini';
import { field } from '../../field/builders.ts';
import { described, number, setting } from '../../math/schema.ts';
import { clamp } from '../../math/space.ts';
import { heightStackSchema, runHeightOps } from '../heights/catalogue.ts';
import { FLAT, gradientOf, overruled } from '../heights/height-op.ts';
import { type Coat, defineOp, required } from './op.ts';
import { AIR, ROCK } from './shape.ts';

const line = z.optional(number(-10_000, 10_000));
const NONE = field.constant(0);

export const terrain = defineOp({
  role: 'source',
  about:
    'Ground whose height comes from height ops. It comes first in a stack. It levels off just above any strata. In a stratum, heights count from its bottom.',
  settings: {
    height: setting(heightStackSchema, [{ op: 'landform' }], 'The height stack.'),
    rockLine: described(line, 'The height above which nothing grows.'),
    snowLine: described(line, 'The height above which snow lies.'),
  },
  apply({ density, coats }, { height: ops, rockLine, snowLine }, workshop) {
    if (density !== AIR && density !== ROCK) {
      workshop.refuse(
        'is terrain, which would discard the density before it; put it first, and join others with "merge"',
      );
    }
    const { datum, water, lowest } = workshop.layer;
    const { rise, ...channels } = runHeightOps(ops, FLAT, workshop.within('.height', 'height'));
    const height = lowest === undefined ? rise.add(datum) : rise.add(datum).smoothMax(lowest, 2);
    const maxDisplacement = Math.max(channels.maxDisplacement, lowest ?? 0) + 1;

    const patches = field.fbm2({ wavelength: 140, octaves: 4, gain: 0.6, salt: workshop.salt('patches') });
    const above = (level: number, ragged: number, blur = ragged / 4) =>
      field.y.add(patches.mul(ragged)).smoothstep(level - blur, level + blur);
    const added: Coat[] = channels.biomes.map(({ ground, share }) => ({ material: ground, share }));
    const { charts } = channels;
    const rock = rockLine === undefined ? NONE : above(datum + rockLine, 110);
    // Snow thins out over a wide band, in which it is left in gullies and on shaded slopes.
    const snow = snowLine === undefined ? NONE : above(datum + snowLine, 70, clamp(snowLine / 4, 17.5, 150));
    const alpine: Coat[] = [
      { material: 'rock', share: overruled(rock, charts, (cover) => cover.scree.add(cover.snow).min(1)) },
      { material: 'snow', share: overruled(snow, charts, (cover) => cover.snow) },
    ];
    added.push(...alpine.filter(({ share }) => share !== NONE));
    if (water !== undefined)
      added.push({
        material: 'sand',
        share: above(water + 0.5, 1.2)
          .neg()
          .add(1),
      });
    return {
      density: field.y.sub(height),
      terrain: { ...channels, height, maxDisplacement },
      coats: [...coats, ...added],
      wall: undefined,
    };
  },
});

export const overhangs = defineOp({
  role: 'wall detail',
  about: 'Builds beds of rock out from steep terrain, far enough to stand under.',
  settings: {
    reach: setting(number(0, 30), 6, 'The most that they stand above the slope, in metres.'),
    wavelength: setting(number(4, 500), 36, 'The length of a bed, in metres.'),
    slope: setting(number(0, 5), 0.6, 'The rise over run at which they begin.'),
  },
  apply(channels, { reach, wavelength, slope }, workshop) {
    const ground = required(channels, 'terrain', workshop);
    // To first order, this is the terrain read from farther uphill by an amount that changes with altitude.
    const beds = field
      .fbm3({ wavelength, stretch: 0.22, octaves: 3, gain: 0.35, salt: workshop.site })
      .smoothstep(-0.1, 0.7);
    const steepness = gradientOf(ground).slope.smoothstep(slope, slope + 0.35);
    // Far from the surface beds cannot change the sign, and this gate spares the cost of measuring the slope.
    const isNear = channels.density
      .sub(reach / 2)
      .abs()
      .smoothstep(reach / 2 + 6, reach / 2 + 2);
    return { density: channels.density.sub(beds.mul(steepness.mul(reach)).mul(isNear)), wall: undefined };
  },
});

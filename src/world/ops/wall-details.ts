// The wall details that are patterns. Each moves the surface by a few decimetres, and only near it.
import { field } from '../../field/builders.ts';
import type { Field } from '../../field/field.ts';
import { number, oneOf, setting } from '../../math/schema.ts';
import type { Settings, SettingsOf } from '../assembly/stack.ts';
import { stairRise, wave } from '../assembly/waves.ts';
import type { Workshop } from '../assembly/workshop.ts';
import { defineOp, type OpDefinition } from './op.ts';
import { REACH } from './shape.ts';

/** `cut` gives the metres of rock to take away, or if negative to add. */
function wallDetail<Shape extends Settings>(
  about: string,
  settings: Shape,
  cut: (settings: SettingsOf<Shape>, workshop: Workshop, wall: Field) => Field,
): OpDefinition<Shape> {
  return defineOp({
    role: 'wall detail',
    about,
    settings,
    apply({ density, wall = density, focus }, given, workshop) {
      const nearWall = wall.abs().smoothstep(0.75 * REACH, 0.25 * REACH);
      return {
        density: density.add(cut(given, workshop, wall).mul(focus ? nearWall.mul(focus) : nearWall)),
        wall,
      };
    },
  });
}

const depth = (metres: number) =>
  setting(number(0, 4), metres, 'The most that it moves the wall, in metres.');
const wavelength = (metres: number) => setting(number(1, 200), metres, 'The size of the pattern, in metres.');
const period = (metres: number) => setting(number(1, 50), metres, 'Metres of height from one to the next.');

/** Height, tilted a little from place to place as real beds are. */
const BED_HEIGHT = field.y.add(field.fbm2({ wavelength: 35, octaves: 2, salt: 'beds' }).mul(2.5));

const ROUGHNESS = {
  fbm: (wavelength: number, salt: string) =>
    field.fbm3({ wavelength, salt, octaves: 2, lacunarity: 2.6, gain: 0.4 }).mul(0.5).add(0.5),
  ridged: (wavelength: number, salt: string) => field.ridged3({ wavelength, salt, octaves: 2, gain: 0.4 }),
  mixed: (wavelength: number, salt: string): Field =>
    ROUGHNESS.fbm(wavelength, `${salt}/fbm`).mix(ROUGHNESS.ridged(1.6 * wavelength, salt), 0.4),
  cellular: (wavelength: number, salt: string) => field.cellular3({ wavelength, salt }),
};

export const roughness = wallDetail(
  'Roughens walls. It only takes rock away, so it never blocks a passage.',
  {
    depth: depth(1),
    wavelength: wavelength(4),
    style: setting(oneOf(['fbm', 'ridged', 'mixed', 'cellular']), 'fbm', 'The kind of noise.'),
  },
  ({ depth, wavelength, style }, { site }) => ROUGHNESS[style](wavelength, site).mul(depth),
);

export const terraces = wallDetail(
  'Turns sloping floors into steps.',
  { step: period(1.6) },
  ({ step }, _, wall) => {
    const upwardness = wall.warp({ y: 0.5 }).sub(wall).mul(2);
    return stairRise(field.y, step, 0.3).neg().mul(upwardness.smoothstep(0.3, 0.7));
  },
);

export const grooves = wallDetail(
  'Cuts level grooves, where water once stood.',
  { depth: depth(0.4), period: period(2.6) },
  ({ depth, period }) => {
    const crest = wave(BED_HEIGHT.mul(1 / period)).max(0);
    return crest.square().mul(crest).mul(depth);
  },
);

export const ribs = wallDetail(
  'Raises level ribs of harder rock.',
  { depth: depth(0.4), period: period(3.4) },
  ({ depth, period }) =>
    wave(BED_HEIGHT.mul(1 / period))
      .max(0)
      .square()
      .mul(-depth),
);

export const shelves = wallDetail(
  'Builds thin shelves out from walls.',
  { depth: depth(2), wavelength: wavelength(14) },
  ({ depth, wavelength }, { site }) =>
    field.fbm3({ wavelength, stretch: 0.15, octaves: 1, salt: site }).max(0).mul(-depth),
);

export const cliffs = wallDetail(
  'Breaks walls into sheer upright faces.',
  { depth: depth(1.2), wavelength: wavelength(6) },
  ({ depth, wavelength }, { site }) =>
    field
      .fbm3({ wavelength, stretch: 5, octaves: 2, gain: 0.3, salt: site })
      .smoothstep(-0.15, 0.25)
      .mul(depth),
);

export const scallops = wallDetail(
  'Covers walls with shallow bowls, as flowing water does.',
  { depth: depth(0.6), wavelength: wavelength(2.5) },
  ({ depth, wavelength }, { site }) =>
    field.cellular3({ wavelength, salt: site }).square().mul(-depth).add(depth),
);

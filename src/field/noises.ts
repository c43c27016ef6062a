// Fractal noises, written as sums of single octaves so that each is bounded and shared on its own.
import * as z from 'zod/mini';
import { integer, number, object, parse } from '../math/schema.ts';
import { perAxis } from '../math/space.ts';
import { Field, type Operand } from './field.ts';
import { type NoiseOp, nameSchema, wavelengthSchema } from './node.ts';

/** For any noise. */
export interface NoiseOptions {
  /** Metres between lattice points, or between the cells of cellular noise. */
  readonly wavelength: number;
  /** Multiplies the wavelength along Y: below 1 gives layers, above 1 streaks. 1 by default. */
  readonly stretch?: number;
  /** Names this use of the noise. Uses with different salts are independent; equal ones are one pattern. */
  readonly salt?: string;
}

/** For a sum of octaves of noise. `wavelength` is that of the largest. */
export interface FractalOptions extends NoiseOptions {
  /** 1 to 16; 4 by default. */
  readonly octaves?: number;
  /** Each octave's amplitude as a share of the last one's; 0.5 by default. */
  readonly gain?: number;
  /** Each octave's frequency as a multiple of the last one's; 2 by default. */
  readonly lacunarity?: number;
}

const noiseShape = {
  wavelength: wavelengthSchema,
  stretch: z._default(number(0.001, 1000), 1),
  salt: z._default(nameSchema, ''),
};
const noiseSchema = object(noiseShape);
const fractalSchema = object({
  ...noiseShape,
  octaves: z._default(integer(1, 16), 4),
  gain: z._default(number(0, 1), 0.5),
  lacunarity: z._default(number(1, 8), 2),
});

/** Gives fBm a standard deviation near 0.27, so that it uses most of ±1 and very seldom meets it. */
const SPREAD = { noise2: 1.25, noise3: 1.2 };

function octave(
  op: NoiseOp,
  { wavelength, stretch, salt }: Required<NoiseOptions>,
  name: string,
  ...args: readonly Operand[]
): Field {
  const lengths = perAxis((axis) =>
    parse(wavelengthSchema, axis === 1 ? wavelength * stretch : wavelength, `${name}'s finest wavelength`),
  );
  return new Field({ op, wavelength: lengths, salt }, ...args);
}

function octavesOf(op: NoiseOp, options: FractalOptions, name: string): { noise: Field; weight: number }[] {
  const { octaves, gain, lacunarity, salt, stretch, ...first } = parse(fractalSchema, options, name);
  const layers = [];
  for (let index = 0, weight = 1, { wavelength } = first; index < octaves; index++) {
    layers.push({ noise: octave(op, { wavelength, stretch, salt: `${salt}#${index}` }, name), weight });
    weight *= gain;
    wavelength /= lacunarity;
  }
  return layers;
}

export function fbm(op: keyof typeof SPREAD, options: FractalOptions, name: string): Field {
  const layers = octavesOf(op, options, name);
  // Independent octaves add in quadrature, so the spread is the same for any number of them.
  const scale = SPREAD[op] / Math.sqrt(layers.reduce((sum, { weight }) => sum + weight * weight, 0));
  return layers
    .map(({ noise, weight }) => noise.mul(weight * scale))
    .reduce((sum, layer) => sum.add(layer))
    .clamp(-1, 1);
}

export function ridged(op: keyof typeof SPREAD, options: FractalOptions, name: string): Field {
  const layers = octavesOf(op, options, name);
  const total = layers.reduce((sum, { weight }) => sum + weight, 0);
  return layers
    .map(({ noise, weight }) => {
      const crest = noise.abs().mul(-1.6).add(1).max(0);
      return crest.square().mul(weight / total);
    })
    .reduce((sum, layer) => sum.add(layer))
    .min(1);
}

export function cellular(op: NoiseOp, options: NoiseOptions, name: string): Field {
  return octave(op, parse(noiseSchema, options, name), name);
}

/** The direction and the phase of `field.stripes2`. */
export interface StripeCycles {
  /** The cycles that stripes go through in one wavelength along X. */
  readonly x: Operand;
  /** Those along Z. */
  readonly z: Operand;
  /** The cycles that they start ahead by; 0 by default. */
  readonly lead?: Operand;
}

export function stripes(options: NoiseOptions, { x, z, lead = 0 }: StripeCycles): Field {
  return octave('stripes2', parse(noiseSchema, options, 'field.stripes2'), 'field.stripes2', x, z, lead);
}

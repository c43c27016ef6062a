import { field } from '../../field/builders.ts';
import { number, setting } from '../../math/schema.ts';
import { defineHeightOp } from './height-op.ts';

/** The steepest part of a range counts for this much of `mountains`. */
const HIGHEST_FLANK = 1.2;

export const landform = defineHeightOp({
  about: 'Adds rolling land, and mountain ranges with winding valleys between them. It sets the relief.',
  settings: {
    base: setting(number(-10_000, 10_000), 30, 'The height of an average valley floor, in metres.'),
    hills: setting(number(0, 2000), 25, 'How far valley floors rise and fall from the base, in metres.'),
    mountains: setting(number(0, 10_000), 200, 'The height of the peaks over the valleys, in metres.'),
    wavelength: setting(number(10, 100_000), 1200, 'Metres from one valley to the next.'),
    lowlands: setting(number(0, 1), 0.6, 'How much lower mountains are where relief is least.'),
    detail: setting(number(0, 100), 2, 'The height of small bumps, in metres.'),
  },
  apply(heights, { base, hills, mountains, wavelength, lowlands, detail }, workshop) {
    const noise = (name: string, share: number, octaves: number) =>
      field.fbm2({ wavelength: share * wavelength, octaves, gain: 0.4, salt: workshop.salt(name) });

    const relief = noise('relief', 2.6, 1).smoothstep(-0.5, 0.25);
    // Valleys follow the zero lines of a noise, so they join up. Their floors are round and their sides straight.
    const fromValley = noise('valleys', 1, 2).abs().mul(2.6);
    const flank = fromValley.square().add(0.09).sqrt().sub(0.3);
    const softTop = flank.smoothMin(HIGHEST_FLANK, 1).max(0);
    const crests = field.ridged2({
      wavelength: wavelength / 2,
      octaves: 2,
      gain: 0.4,
      salt: workshop.salt('crests'),
    });
    const ranges = softTop.mul(crests.mul(0.55).add(0.45)).mul(relief.mul(lowlands).add(1 - lowlands));
    const outline = ranges
      .mul(mountains)
      .add(noise('hills', 0.55, 2).mul(hills).add(base))
      .warp({
        x: noise('warp x', 0.6, 1).mul(0.14 * wavelength),
        z: noise('warp z', 0.6, 1).mul(0.14 * wavelength),
      });

    const bumps = field.fbm2({ wavelength: 70, octaves: 5, gain: 0.45, salt: workshop.salt('detail') });
    return {
      rise: outline.add(bumps.mul(detail)),
      maxDisplacement: Math.abs(base) + hills + HIGHEST_FLANK * mountains + detail,
      relief,
      outline: heights.outline.add(outline),
    };
  },
});

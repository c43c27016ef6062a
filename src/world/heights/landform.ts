import { field } from '../../field/builders.ts';
import { number, setting } from '../../math/schema.ts';
import { defineHeightOp } from './height-op.ts';

/** Peaks are this many times as rough as valley floors. */
const CRAGGINESS = 2.5;

export const landform = defineHeightOp({
  about: 'Adds rolling land, and mountain ranges with winding valleys between them. It sets the relief.',
  settings: {
    base: setting(number(-10_000, 10_000), 30, 'The height of an average valley floor, in metres.'),
    hills: setting(number(0, 2000), 25, 'How far valley floors rise and fall from the base, in metres.'),
    mountains: setting(number(0, 10_000), 200, 'The height of the peaks over the valleys, in metres.'),
    wavelength: setting(number(10, 100_000), 1200, 'Metres from one valley to the next.'),
    lowlands: setting(number(0, 1), 0.6, 'How much lower mountains are where relief is least.'),
    detail: setting(number(0, 100), 4, 'The height of small bumps, in metres.'),
  },
  apply(heights, { base, hills, mountains, wavelength, lowlands, detail }, workshop) {
    const noise = (name: string, share: number, octaves: number) =>
      field.fbm2({ wavelength: share * wavelength, octaves, gain: 0.4, salt: workshop.salt(name) });

    const relief = noise('relief', 2.4, 1).smoothstep(-0.55, 0.15);
    // Valleys follow the zero lines of a noise, so they join up. Their floors are round and their sides straight.
    const fromValley = noise('valleys', 1, 2).mul(3.9);
    const flank = fromValley.square().add(0.25).sqrt().sub(0.5).smoothMin(1, 1.5).max(0);
    // A cone stands on each cell of a cellular noise, which leaves a side valley or a saddle between each two.
    const peaks = field.cellular2({ wavelength: 0.45 * wavelength, salt: workshop.salt('peaks') });
    const ranges = flank.mul(peaks.mul(-0.8).add(1)).mul(relief.mul(lowlands).add(1 - lowlands));
    const outline = ranges
      .mul(mountains)
      .add(noise('hills', 0.55, 2).mul(hills).add(base))
      .warp({
        x: noise('warp x', 0.6, 1).mul(0.14 * wavelength),
        z: noise('warp z', 0.6, 1).mul(0.14 * wavelength),
      });

    const bumps = field.fbm2({
      wavelength: 0.07 * wavelength,
      octaves: 6,
      gain: 0.43,
      salt: workshop.salt('detail'),
    });
    return {
      rise: outline.add(bumps.mul(ranges.mul((CRAGGINESS - 1) * detail).add(detail))),
      maxDisplacement: Math.abs(base) + hills + mountains + CRAGGINESS * detail,
      relief,
      outline: heights.outline.add(outline),
    };
  },
});

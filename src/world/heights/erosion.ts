// Erosion with no simulation: stripes that run down the slope cut gullies, and the slopes of those steer the
// next, finer set, so that they branch as streams do.
import { field } from '../../field/builders.ts';
import { integer, number, range, setting } from '../../math/schema.ts';
import { TAU } from '../../math/turns.ts';
import { defineHeightOp, gradientOf } from './height-op.ts';

/** Each set of gullies is this much narrower than the last. */
const NARROWING = 0.45;
/** A gully's depth as a share of its width, at full strength. */
const DEPTH = 0.085;

export const erosion = defineHeightOp({
  about: 'Cuts branching gullies, with sharp spurs between them, down every slope.',
  settings: {
    wavelength: setting(number(8, 5000), 300, 'Metres between the largest gullies.'),
    octaves: setting(integer(1, 6), 4, 'How many sizes of gully there are.'),
    strength: setting(number(0, 2), 1, 'Scales their depth.'),
    fade: setting(
      range(-10_000, 10_000),
      [0, 300],
      'The heights between which they deepen from nothing, as they rise out of the valleys.',
    ),
  },
  apply(heights, { wavelength, octaves, strength, fade }, workshop) {
    let { x, z, slope } = gradientOf(heights);
    const steepness = slope.smoothstep(0.08, 0.6);
    let rise = field.constant(0);
    let maxDisplacement = 0;
    for (let octave = 0, width = wavelength; octave < octaves; octave++, width *= NARROWING) {
      // The constants keep both quotients smooth where their divisors vanish.
      const fall = field.length(x, z).add(0.06);
      const across = { x: z.neg().div(fall).clamp(-1, 1), z: x.div(fall).clamp(-1, 1) };
      const [crest, flank] = [0, 0.25].map((lead) =>
        field.stripes2({ wavelength: width, salt: workshop.salt(String(octave)) }, { ...across, lead }),
      );
      const swing = field.length(crest, flank).add(0.25);
      const [cosine, sine] = [crest, flank].map((each) => each.div(swing).clamp(-1, 1));

      const depth = strength * DEPTH * width;
      rise = rise.add(
        cosine
          .neg()
          .add(1)
          .sqrt()
          .mul(-1.9 * depth)
          .add(1.8 * depth),
      );
      maxDisplacement += 1.8 * depth;
      const tilt = sine.mul(strength * DEPTH * TAU).mul(steepness);
      x = x.add(tilt.mul(across.x));
      z = z.add(tilt.mul(across.z));
    }
    // Gullies have loose bounds. Keeping them off the valley floors lets the ground there be proved closely.
    const altitude = heights.outline.smoothstep(fade[0], fade[1] + 1);
    return { rise: rise.mul(steepness.mul(altitude)), maxDisplacement };
  },
});

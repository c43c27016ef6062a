// Small worlds for picture tests, which must not depend on how the presets are tuned.
import { defineWorld, field } from 'karst';

/** Level ground at y = 0. */
export const plain = defineWorld({ density: field.y });

export const hills = defineWorld({
  density: field.fbm2({ wavelength: 160, octaves: 3 }).mul(25).add(field.y),
});

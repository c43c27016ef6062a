// A tiling sum of waves, for ripples, foam and the billows of smoke.

import { DataTexture, MathUtils } from 'three/webgpu';
import { GOLDEN_ANGLE } from '../../math/turns.ts';
import { tiling } from '../renderer/textures.ts';

const SIDE = 256;
const WAVES = 72;
/** The fewest and the most times that a wave repeats across the tile. */
const [LONGEST, SHORTEST] = [3, 30];
/** Each channel holds this many standard deviations on either side of its middle. */
const RANGE = 3;

let texels: Uint8Array | undefined;

function sumWaves(): Uint8Array {
  const cosines = Float32Array.from({ length: SIDE }, (_, i) => Math.cos((2 * Math.PI * i) / SIDE));
  const sums = new Float32Array(4 * SIDE * SIDE);
  const variances = [0, 0, 0, 0];
  for (let wave = 0; wave < WAVES; wave++) {
    // Evenly spread octaves of equal steepness.
    const repeats = LONGEST * (SHORTEST / LONGEST) ** (wave / WAVES);
    const [alongX, alongY] = [Math.cos(wave * GOLDEN_ANGLE), Math.sin(wave * GOLDEN_ANGLE)];
    const [stepX, stepY] = [Math.round(repeats * alongX), Math.round(repeats * alongY)];
    const phase = Math.floor(MathUtils.seededRandom(wave + 1) * SIDE);
    const height = 1 / repeats;
    [alongX, alongY, height, 1].forEach((weight, channel) => {
      variances[channel] += weight ** 2 / 2;
    });
    for (let y = 0, at = 0; y < SIDE; y++) {
      for (let x = 0, angle = phase + y * stepY; x < SIDE; x++, angle += stepX, at += 4) {
        const slope = cosines[angle & (SIDE - 1)];
        const rise = cosines[(angle - SIDE / 4) & (SIDE - 1)];
        sums[at] += slope * alongX;
        sums[at + 1] += slope * alongY;
        sums[at + 2] += rise * height;
        sums[at + 3] += rise;
      }
    }
  }
  const scales = variances.map((variance) => 127.5 / (RANGE * Math.sqrt(variance)));
  const bytes = new Uint8ClampedArray(sums.length);
  for (let at = 0; at < sums.length; at++) bytes[at] = 127.5 + sums[at] * scales[at & 3];
  return new Uint8Array(bytes.buffer);
}

/** Red and green are the slope, blue the height, and alpha a finer noise. Each is 0.5 on average. */
export function createWaveTexture(): DataTexture {
  texels ??= sumWaves();
  return Object.assign(tiling(new DataTexture(texels, SIDE, SIDE)), { anisotropy: 4, needsUpdate: true });
}

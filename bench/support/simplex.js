// The peer: npm's simplex-noise, filling a grid as a user's first attempt would.

import { createNoise3D } from 'simplex-noise';
import { cpuMs, median } from './measure.js';

const noise = createNoise3D();

function fbm(x, y, z) {
  let sum = 0;
  for (let octave = 0, weight = 1, frequency = 1 / 90; octave < 4; octave++, weight /= 2, frequency *= 2) {
    sum += weight * noise(x * frequency, y * frequency, z * frequency);
  }
  return sum;
}

export function simplexFbm({ origin: [left, bottom, near], step, size: [width, height, depth] }, out) {
  for (let z = 0, i = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) out[i++] = fbm(left + x * step, bottom + y * step, near + z * step);
    }
  }
}

export function simplexWarpedFbm({ origin: [left, bottom, near], step, size: [width, height, depth] }, out) {
  for (let i = 0; i < width * height * depth; i++) {
    const x = left + (i % width) * step;
    const y = bottom + (((i / width) | 0) % height) * step;
    const z = near + ((i / (width * height)) | 0) * step;
    const [u, v, w] = [x / 90, y / 90, z / 90];
    out[i] = fbm(x + 20 * noise(u + 31, v, w), y + 20 * noise(u, v + 31, w), z + 20 * noise(u, v, w + 31));
  }
}

const unitSamples = new Float32Array(35 * 35 * 35);

/** The work that one unit of time stands for: four octaves over 35³ samples. */
export function unitOfWork(round) {
  simplexFbm({ origin: [round * 37, 0, round * 11], step: 0.5, size: [35, 35, 35] }, unitSamples);
}

/** One unit, in milliseconds of processor time. */
export function measureUnit() {
  const samples = Array.from({ length: 41 }, (_, round) => {
    const start = cpuMs();
    unitOfWork(round);
    return cpuMs() - start;
  });
  return median(samples);
}

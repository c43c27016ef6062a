// A tiling sum of waves, for ripples, foam and the billows of smoke.

import { DataTexture, MathUtils } from 'three/webgpu';
import { tiling } from '../renderer/textures.ts';

const SIDE = 256;
const WAVES = 72;
/** The fewest and the most times that a wave repeats across the tile. */
const [LONGEST, SHORTEST] = [3, 30];
/** Each channel holds this many standard deviations on either side of its middle. */
const RANGE = 3;

type Wave = Readonly<Record<'alongX' | 'alongY' | 'height' | 'stepX' | 'stepY' | 'phase', number>>;

let texels: Uint8Array | undefined;

/** Evenly spread octaves of equal steepness, turned by the golden angle. Steps and phases count texels of a cycle. */
function waveOf(index: number): Wave {
  const repeats = LONGEST * (SHORTEST / LONGEST) ** (index / WAVES);
  const [alongX, alongY] = [Math.cos(index * 2.39996), Math.sin(index * 2.39996)];
  const [stepX, stepY] = [Math.round(repeats * alongX) | 0, Math.round(repeats * alongY) | 0];
  const phase = Math.floor(MathUtils.seededRandom(index + 1) * SIDE) | 0;
  return { alongX, alongY, height: 1 / repeats, stepX, stepY, phase };
}

function sumWaves(): Uint8Array {
  const cosines = Float32Array.from({ length: SIDE }, (_, i) => Math.cos((2 * Math.PI * i) / SIDE));
  const waves = Array.from({ length: WAVES }, (_, index) => waveOf(index));
  const scaleOf = (weightOf: (wave: Wave) => number): number =>
    127.5 / (RANGE * Math.sqrt(waves.reduce((sum, wave) => sum + weightOf(wave) ** 2 / 2, 0)));
  const scales = [
    scaleOf((wave) => wave.alongX),
    scaleOf((wave) => wave.alongY),
    scaleOf((wave) => wave.height),
    scaleOf(() => 1),
  ];
  const bytes = new Uint8ClampedArray(4 * SIDE * SIDE);
  const row = new Float64Array(4 * SIDE);
  for (let y = 0; y < SIDE; y++) {
    row.fill(0);
    for (const wave of waves) addWave(row, y, wave, cosines);
    for (let at = 0; at < row.length; at++) bytes[y * row.length + at] = 127.5 + row[at] * scales[at & 3];
  }
  return new Uint8Array(bytes.buffer);
}

function addWave(row: Float64Array, y: number, wave: Wave, cosines: Float32Array): void {
  const { alongX, alongY, height, stepX, stepY, phase } = wave;
  for (let at = 0, angle = phase + y * stepY; at < row.length; angle += stepX, at += 4) {
    const slope = cosines[angle & (SIDE - 1)];
    const rise = cosines[(angle - SIDE / 4) & (SIDE - 1)];
    row[at] += slope * alongX;
    row[at + 1] += slope * alongY;
    row[at + 2] += rise * height;
    row[at + 3] += rise;
  }
}

/** Red and green are the slope, blue the height, and alpha a finer noise. Each is 0.5 on average. */
export function createWaveTexture(): DataTexture {
  texels ??= sumWaves();
  return Object.assign(tiling(new DataTexture(texels, SIDE, SIDE)), { anisotropy: 4, needsUpdate: true });
}

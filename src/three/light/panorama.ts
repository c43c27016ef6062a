// Pictures of every direction: where their texels look, and how they are scaled.
import { DataUtils, Vector3 } from 'three/webgpu';
import { luminanceOf } from './heavens.ts';

/** RGBA, lowest row first, laid out as three.js's equirectangular maps are. */
export interface Panorama<Data = Float32Array> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** The backdrop's sun is held to this radiance, as the default sky's is. */
const BRIGHTEST = 60;

export const luminanceAt = (data: Float32Array, at: number): number =>
  luminanceOf(data[at], data[at + 1], data[at + 2]);

const elevationOf = (row: number, height: number): number => ((row + 0.5) / height - 0.5) * Math.PI;

export function directionOf({ width, height }: Panorama, column: number, row: number, out: Vector3): Vector3 {
  const azimuth = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
  return out.setFromSphericalCoords(1, Math.PI / 2 - elevationOf(row, height), Math.PI / 2 - azimuth);
}

function solidAngleOf({ width, height }: Panorama, row: number): number {
  return ((4 * Math.PI) / width) * Math.cos(elevationOf(row, height)) * Math.sin(Math.PI / (2 * height));
}

export function meanLuminanceOf(panorama: Panorama): number {
  const { width, height, data } = panorama;
  let sum = 0;
  for (let row = 0; row < height; row++) {
    const solidAngle = solidAngleOf(panorama, row);
    for (let column = 0; column < width; column++)
      sum += luminanceAt(data, 4 * (row * width + column)) * solidAngle;
  }
  return sum / (4 * Math.PI);
}

export function forEachTexelNear(
  panorama: Panorama,
  center: Vector3,
  radius: number,
  visit: (at: number, direction: Vector3, solidAngle: number) => void,
): void {
  const { width, height } = panorama;
  const direction = new Vector3();
  for (let row = 0; row < height; row++) {
    if (Math.abs(elevationOf(row, height) - Math.asin(center.y)) > radius) continue;
    for (let column = 0; column < width; column++) {
      if (directionOf(panorama, column, row, direction).dot(center) < Math.cos(radius)) continue;
      visit(4 * (row * width + column), direction, solidAngleOf(panorama, row));
    }
  }
}

/** A copy of another width. Each texel is the mean of those that it covers, or else the nearest. */
export function resized(from: Panorama, width: number): Panorama {
  const height = width / 2;
  const data = new Float32Array(4 * width * height);
  const span = (index: number, scale: number): [first: number, end: number] => {
    const first = Math.floor(index * scale);
    return [first, Math.max(first + 1, Math.floor((index + 1) * scale))];
  };
  for (let texel = 0; texel < width * height; texel++) {
    const [left, right] = span(texel % width, from.width / width);
    const [low, high] = span(Math.floor(texel / width), from.height / height);
    const share = 1 / ((right - left) * (high - low));
    for (let row = low; row < high; row++) {
      for (let at = 4 * (row * from.width + left); at < 4 * (row * from.width + right); at++)
        data[4 * texel + (at & 3)] += from.data[at] * share;
    }
  }
  return { width, height, data };
}

export function toHalfFloats({ width, height, data }: Panorama): Panorama<Uint16Array> {
  const halves = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) halves[i] = DataUtils.toHalfFloat(Math.min(data[i], BRIGHTEST));
  return { width, height, data: halves };
}

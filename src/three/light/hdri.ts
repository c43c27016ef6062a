// Reads a panorama of the sky, and finds the sun in it.
import { Color, DataUtils, FloatType, MathUtils, Vector3 } from 'three/webgpu';
import { KarstError, show } from '../../math/error.ts';
import { luminanceOf } from './heavens.ts';

/** RGBA, lowest row first, laid out as three.js's equirectangular maps are. */
export interface Panorama<Data = Float32Array> {
  readonly width: number;
  readonly height: number;
  readonly data: Data;
}

/** Light from within this angle of the glare's middle can be the sun's. The sky just outside tells what is not. */
const SUN_RADIUS = MathUtils.degToRad(6);
const RIM_RADIUS = MathUtils.degToRad(8);
/** The mean irradiance, over every way that a surface can face, that a picture is scaled to: the default sky's. */
const MEAN_IRRADIANCE = 1.4;
/** The backdrop's sun is held to this radiance, as the default sky's is. */
const BRIGHTEST = 60;
/** Every WebGPU device allows a texture this wide. */
const WIDEST = 8192;
const LIGHT_WIDTH = 512;
/** `HDRLoader` reads a file that is cut short as if it ended in black, but throws if it runs into zeros. */
const PADDING = 256;

/** A photograph of a whole sky, split into its sun and the rest. Any number of views can share one. */
export class Hdri {
  readonly toSun = new Vector3(0, 1, 0);
  /** The sun's irradiance on a surface that faces it. It is near zero if the picture has no sun. */
  readonly sunlight = new Color(0, 0, 0);
  /** The picture in half floats, and a small copy with no sun. Both are scaled as `sunlight` is. */
  readonly backdrop: Panorama<Uint16Array>;
  readonly sunless: Panorama;

  /** It takes over the panorama's data. */
  constructor(panorama: Panorama) {
    const { width, height, data } = panorama;
    if (!(height >= 8 && Math.abs(width / height - 2) < 0.05)) {
      throw new KarstError(
        `it is ${width}x${height}, but a panorama is twice as wide as it is high, and at least 16x8`,
      );
    }
    // Lossy compression leaves negative texels, and a sun can overflow a half float.
    for (let i = 0; i < data.length; i++) data[i] = data[i] > 0 ? (data[i] < Infinity ? data[i] : 65_504) : 0;
    const mean = meanLuminanceOf(panorama);
    if (mean === 0) throw new KarstError('it is all black');
    const scale = MEAN_IRRADIANCE / (Math.PI * mean);
    for (let i = 0; i < data.length; i++) data[i] *= scale;

    this.backdrop = toHalfFloats(width > WIDEST ? resized(panorama, WIDEST) : panorama);
    this.#takeSunFrom(panorama);
    this.sunless = resized(panorama, LIGHT_WIDTH);
  }

  #takeSunFrom(panorama: Panorama): void {
    const { data } = panorama;
    const center = middleOfGlare(panorama);
    let [rim, rimAngle] = [0, 0];
    forEachTexelNear(panorama, center, RIM_RADIUS, (at, direction, solidAngle) => {
      if (direction.angleTo(center) <= SUN_RADIUS) return;
      rim += luminanceAt(data, at) * solidAngle;
      rimAngle += solidAngle;
    });
    const ceiling = rimAngle > 0 ? rim / rimAngle : meanLuminanceOf(panorama);

    const moment = new Vector3();
    const taken = new Color();
    forEachTexelNear(panorama, center, SUN_RADIUS, (at, direction, solidAngle) => {
      const luminance = luminanceAt(data, at);
      if (luminance <= ceiling) return;
      const kept = ceiling / luminance;
      this.sunlight.add(taken.fromArray(data, at).multiplyScalar((1 - kept) * solidAngle));
      moment.addScaledVector(direction, (luminance - ceiling) * solidAngle);
      for (let channel = 0; channel < 3; channel++) data[at + channel] *= kept;
    });
    if (moment.lengthSq() > 0) this.toSun.copy(moment).normalize();
  }
}

/**
 * Reads a Radiance `.hdr` or an OpenEXR file that holds an equirectangular panorama.
 *
 * @param name What errors call the file.
 * @example
 * const hdri = await readHdri(await (await fetch('sky.hdr')).arrayBuffer());
 */
export async function readHdri(bytes: ArrayBuffer | Uint8Array, name = 'the HDRI'): Promise<Hdri> {
  if (!(bytes instanceof ArrayBuffer || bytes instanceof Uint8Array)) {
    throw new KarstError(
      `readHdri takes a file's bytes, as an ArrayBuffer or a Uint8Array, not ${show(bytes)}`,
    );
  }
  try {
    return new Hdri(await decode(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes)));
  } catch (cause) {
    const { message } = cause as Error;
    const reason =
      cause instanceof KarstError
        ? message
        : `it is damaged or cut short (${message.replace(/^THREE\.\w+: /, '')})`;
    throw new KarstError(`cannot load ${name}: ${reason}`, { cause });
  }
}

async function decode(bytes: Uint8Array): Promise<Panorama> {
  const magic = String.fromCharCode(...bytes.subarray(0, 4));
  if (magic === 'v/1\u0001') {
    const { EXRLoader } = await import('three/addons/loaders/EXRLoader.js');
    return new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer) as Panorama;
  }
  if (!magic.startsWith('#?')) throw new KarstError('it is neither a Radiance .hdr file nor an OpenEXR file');

  const { HDRLoader } = await import('three/addons/loaders/HDRLoader.js');
  const padded = new Uint8Array(bytes.length + PADDING);
  padded.set(bytes);
  const { width, height, data } = new HDRLoader().setDataType(FloatType).parse(padded.buffer) as Panorama;
  const [row, length] = [4 * width, 4 * width * height];
  // Rows that are not compressed are handed on as they lie, padding and all.
  if (data.length !== length && data.length < length + PADDING) throw new Error('rows are missing');
  for (let low = 0, high = length - row; low < high; low += row, high -= row) {
    const held = data.slice(low, low + row);
    data.copyWithin(low, high, high + row).set(held, high);
  }
  return { width, height, data: data.subarray(0, length) };
}

const luminanceAt = (data: Float32Array, at: number): number =>
  luminanceOf(data[at], data[at + 1], data[at + 2]);

const elevationOf = (row: number, height: number): number => ((row + 0.5) / height - 0.5) * Math.PI;

function directionOf({ width, height }: Panorama, column: number, row: number, out: Vector3): Vector3 {
  const azimuth = ((column + 0.5) / width - 0.5) * 2 * Math.PI;
  return out.setFromSphericalCoords(1, Math.PI / 2 - elevationOf(row, height), Math.PI / 2 - azimuth);
}

function solidAngleOf({ width, height }: Panorama, row: number): number {
  return ((4 * Math.PI) / width) * Math.cos(elevationOf(row, height)) * Math.sin(Math.PI / (2 * height));
}

function meanLuminanceOf(panorama: Panorama): number {
  const { width, height, data } = panorama;
  let sum = 0;
  for (let row = 0; row < height; row++) {
    const solidAngle = solidAngleOf(panorama, row);
    for (let column = 0; column < width; column++)
      sum += luminanceAt(data, 4 * (row * width + column)) * solidAngle;
  }
  return sum / (4 * Math.PI);
}

/** The brightest texel above the horizon may be at the edge of a sun that was clipped flat. */
function middleOfGlare(panorama: Panorama): Vector3 {
  const { width, height, data } = panorama;
  let [best, most] = [0, -1];
  for (let texel = width * Math.floor(height / 2); texel < width * height; texel++) {
    const luminance = luminanceAt(data, 4 * texel);
    if (luminance > most) [best, most] = [texel, luminance];
  }
  const brightest = directionOf(panorama, best % width, Math.floor(best / width), new Vector3());
  const sum = new Vector3();
  forEachTexelNear(panorama, brightest, 2 * SUN_RADIUS, (at, direction, solidAngle) => {
    if (luminanceAt(data, at) >= most / 2) sum.addScaledVector(direction, solidAngle);
  });
  return sum.normalize();
}

function forEachTexelNear(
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

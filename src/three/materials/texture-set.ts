// The pictures of one material, packed as the ground's shader reads them.
import { Color } from 'three/webgpu';

/** Two square RGBA pictures that tile, top row first. */
export interface TextureSet {
  /** Texels along a side. */
  readonly side: number;
  /** The width over the height of what they show. */
  readonly aspect: number;
  /** Albedo in sRGB, darkened by occlusion; then height. */
  readonly color: Uint8ClampedArray;
  /** The normal's parts to the right and upwards; then roughness and glow. */
  readonly surface: Uint8ClampedArray;
}

/** What a set comes to from far away. Colour is linear, and the rest are 0 to 1. */
export interface Means {
  readonly color: Color;
  readonly height: number;
  readonly surface: readonly [right: number, up: number, roughness: number, glow: number];
}

const scratch = new Color();
const LINEAR_STEPS = 4095;
const TO_SRGB = Uint8ClampedArray.from(
  { length: LINEAR_STEPS + 1 },
  (_, step) => 255 * scratch.setScalar(step / LINEAR_STEPS).convertLinearToSRGB().r,
);
const TO_LINEAR = Float32Array.from(
  { length: 256 },
  (_, byte) => scratch.setScalar(byte / 255).convertSRGBToLinear().r,
);

export const encodeSrgb = (linear: number): number => TO_SRGB[(Math.min(linear, 1) * LINEAR_STEPS + 0.5) | 0];
export const decodeSrgb = (byte: number): number => TO_LINEAR[byte];

/** Heights are stored by their deviations from the mean, so that any two sets can be compared. */
export const heightByte = (deviations: number): number => 128 + 50 * deviations;

export function meansOf({ side, color, surface }: TextureSet): Means {
  const totals = new Float64Array(8);
  let count = 0;
  // An odd stride meets every column, and a sample is enough.
  for (let i = 0; i < color.length; i += 4 * (2 * (side >> 7) + 1), count++) {
    for (let c = 0; c < 3; c++) totals[c] += decodeSrgb(color[i + c]);
    totals[3] += color[i + 3] / 255;
    for (let c = 0; c < 4; c++) totals[4 + c] += surface[i + c] / 255;
  }
  const [red, green, blue, height, right, up, roughness, glow] = totals.map((total) => total / count);
  return { color: new Color(red, green, blue), height, surface: [right, up, roughness, glow] };
}

/** Scales a square RGBA picture that tiles up to a larger side. */
export function enlarged(texels: Uint8ClampedArray, from: number, to: number): Uint8ClampedArray {
  if (from === to) return texels;
  const out = new Uint8ClampedArray(4 * to * to);
  const sourceOf = (at: number): number => ((at + 0.5) * from) / to - 0.5 + from;
  for (let y = 0, i = 0; y < to; y++) {
    const v = sourceOf(y);
    const [above, below] = [from * ((v | 0) % from), from * (((v | 0) + 1) % from)];
    const down = v - (v | 0);
    for (let x = 0; x < to; x++) {
      const u = sourceOf(x);
      const left = (u | 0) % from;
      const right = (left + 1) % from;
      const along = u - (u | 0);
      for (let c = 0; c < 4; c++) {
        const top = texels[4 * (above + left) + c] * (1 - along) + texels[4 * (above + right) + c] * along;
        const bottom = texels[4 * (below + left) + c] * (1 - along) + texels[4 * (below + right) + c] * along;
        out[i++] = top + (bottom - top) * down;
      }
    }
  }
  return out;
}

export function isTextureSet(value: unknown): value is TextureSet {
  const { side = 0, aspect = 0, color, surface } = (value ?? {}) as Partial<TextureSet>;
  return side >= 1 && aspect > 0 && [color, surface].every((texels) => texels?.length === 4 * side * side);
}

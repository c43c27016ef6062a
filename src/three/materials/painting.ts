// A built-in material while it is being made: colours and heights, and things to strew on them. Lengths are as on
// a sheet.
import { blurred, type Sheet, SPAN, sideOf, standardise, texelAt, tiltsOf } from './sheet.ts';
import { encodeSrgb, heightByte, type TextureSet } from './texture-set.ts';

/** Linear factors on a material's mean colour. */
export type Tint = readonly [red: number, green: number, blue: number];

/** The albedo that stands for a factor of 1, which leaves room in a byte for highlights. */
const MIDDLE_GREY = 0.22;

/** A spot, in texels. */
export interface Spot {
  readonly x: number;
  readonly y: number;
  readonly texel: number;
}

export interface Finish {
  readonly roughness: number;
  /** How much darker a hollow is for each unit of its depth. */
  readonly cavity: number;
  /** Scales the slopes. */
  readonly bump?: number;
  /** How much each texel glows, 0 to 1. By default all glow alike, if the material does. */
  readonly glow?: Sheet;
}

export class Painting {
  readonly heights: Sheet;
  readonly #side: number;
  /** Texels to a unit of length. */
  readonly #scale: number;
  readonly #channels: Sheet[];
  readonly #faces = new Float32Array(12);

  constructor(heights: Sheet, tint: Tint = [1, 1, 1]) {
    this.heights = heights.slice();
    this.#side = sideOf(heights);
    this.#scale = this.#side / SPAN;
    this.#channels = tint.map((factor) => new Float32Array(heights.length).fill(factor));
  }

  /** Brightens each channel by its own factor for each unit of `amounts`, and darkens it where they are negative. */
  shade(amounts: Sheet, red: number, green = red, blue = green): this {
    [red, green, blue].forEach((factor, index) => {
      const channel = this.#channels[index];
      for (let i = 0; i < channel.length; i++) channel[i] *= softExp(amounts[i] * factor);
    });
    return this;
  }

  /** Lays a colour on, wherever `amounts` pass a threshold. */
  stain(amounts: Sheet, threshold: number, tint: Tint): this {
    for (let i = 0; i < amounts.length; i++) {
      if (amounts[i] <= threshold) continue;
      const share = Math.min(2.5 * (amounts[i] - threshold), 0.75);
      for (let c = 0; c < 3; c++) this.#channels[c][i] += share * (tint[c] - this.#channels[c][i]);
    }
    return this;
  }

  /** Calls `place` at random spots. With fewer texels, what is a texel wide covers more, so there are fewer. */
  strew(count: number, random: () => number, place: (spot: Spot) => void): this {
    for (let made = 0; made < count * this.#scale; made++) {
      const x = this.#side * (1 + random());
      const y = this.#side * (1 + random());
      place({ x, y, texel: texelAt(x, y, this.#side) });
    }
    return this;
  }

  /** A blade or a twig, which curves, and climbs from `base` by `rise`. It is darker at its root. */
  blade({ x, y }: Spot, angle: number, length: number, base: number, rise: number, tint: Tint): void {
    let dx = Math.cos(angle);
    let dy = Math.sin(angle);
    const curl = ((length % 1) - 0.5) * 0.09;
    for (let along = 0; along < 1; along += 1 / (length * this.#scale)) {
      const height = base + rise * along * (2 - along);
      this.#cover(x, y, height, tint, 0.55 + 0.6 * along);
      if (along < 0.7) this.#cover(x - dy, y + dx, height - 0.4, tint, 0.45 + 0.5 * along);
      x += dx;
      y += dy;
      dx -= curl * dy;
      dy += curl * dx;
    }
  }

  /** A stone with a tilted top and six steep sides, which hides what it rises above. */
  stone({ x, y }: Spot, radius: number, base: number, tint: Tint, random: () => number): void {
    const faces = this.#faces;
    const turn = 7 * random();
    for (let face = 0; face < 6; face++) {
      const angle = turn + face + 0.7 * random();
      const steepness = (face % 3 === 0 ? 1 : 1.1 + 0.9 * random()) / this.#scale;
      faces[2 * face] = Math.cos(angle) * steepness;
      faces[2 * face + 1] = Math.sin(angle) * steepness;
    }
    const tiltX = (0.8 * random() - 0.4) / this.#scale;
    const tiltY = (0.8 * random() - 0.4) / this.#scale;
    const reach = Math.ceil(1.2 * radius * this.#scale);
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        let inset = radius;
        for (let at = 0; at < 12 && inset > 0; at += 2)
          inset = Math.min(inset, radius - dx * faces[at] - dy * faces[at + 1]);
        if (inset <= 0) continue;
        this.#cover(x + dx, y + dy, base + Math.min(inset, 0.4 * radius + dx * tiltX + dy * tiltY), tint, 1);
      }
    }
  }

  finish({ roughness, cavity, bump = 1, glow }: Finish): TextureSet {
    const { heights } = this;
    const [red, green, blue] = this.#channels;
    const [right, down] = tiltsOf(heights);
    const around = blurred(heights, 5);
    const ranks = standardise(heights.slice());
    const color = new Uint8ClampedArray(4 * heights.length);
    const surface = new Uint8ClampedArray(4 * heights.length);
    for (let i = 0; i < heights.length; i++) {
      const exposure = softExp(Math.min(cavity * (heights[i] - around[i]), 0.25));
      color[4 * i] = encodeSrgb(red[i] * exposure * MIDDLE_GREY);
      color[4 * i + 1] = encodeSrgb(green[i] * exposure * MIDDLE_GREY);
      color[4 * i + 2] = encodeSrgb(blue[i] * exposure * MIDDLE_GREY);
      color[4 * i + 3] = heightByte(ranks[i]);

      const scale = 127.5 / Math.sqrt(right[i] ** 2 + down[i] ** 2 + 1 / (bump * bump));
      surface[4 * i] = 127.5 + right[i] * scale;
      surface[4 * i + 1] = 127.5 - down[i] * scale;
      surface[4 * i + 2] = 255 * (roughness + 0.2 * (1 - exposure));
      surface[4 * i + 3] = glow ? 255 * glow[i] : 255;
    }
    return { side: this.#side, aspect: 1, color, surface };
  }

  #cover(x: number, y: number, height: number, tint: Tint, brightness: number): void {
    const i = texelAt(x, y, this.#side);
    if (height <= this.heights[i]) return;
    this.heights[i] = height;
    for (let c = 0; c < 3; c++) this.#channels[c][i] = tint[c] * brightness;
  }
}

/** Like `Math.exp` near 0, and much quicker. */
const softExp = (x: number): number => x + Math.sqrt(x * x + 1);

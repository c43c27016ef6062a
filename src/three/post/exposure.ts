import { float, ivec2, select, textureLoad, uniform, vec2, vec4 } from 'three/tsl';
import {
  FloatType,
  NearestFilter,
  type Node,
  RenderTarget,
  RGFormat,
  type WebGPURenderer,
} from 'three/webgpu';
import { QuadPass } from '../renderer/quad-pass.ts';
import { overGrid } from './over-grid.ts';
import type { Thumbnail } from './thumbnail.ts';

/** The luminance of a picture that is left as it is: a landscape at noon. */
const DAYLIGHT = 0.15;
const GAIN = { least: 0.6, most: 6 };
/** Seconds in which the eye goes 63% of the way. It is quicker to get used to the light. */
const ADAPTATION = { toLight: 0.8, toDark: 1.6 };
/** Places that are metered along each side of the picture. */
const GRID = 4;
/** Seconds between meterings, each of which is a pass. The eye goes on adapting to the last one meanwhile. */
const METER_INTERVAL = 0.08;

const createStore = (): RenderTarget =>
  new RenderTarget(1, 1, {
    type: FloatType,
    format: RGFormat,
    depthBuffer: false,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
  });

/**
 * Adapts to a picture's brightness, and lives in one texel on the GPU. It makes up for half of any difference from
 * daylight, in stops, so that night and caves stay darker than day.
 */
export class Exposure {
  /** Of the last metering and the one before, in stops: the gain that it found, and the gain that it wanted. */
  readonly #stores = [createStore(), createStore()];
  readonly #now = textureLoad(this.#stores[0].texture, ivec2(0));
  readonly #before = textureLoad(this.#stores[1].texture, ivec2(0));
  /** The share of the way that is still left since the last metering. */
  readonly #lag = { toLight: uniform(0), toDark: uniform(0) };
  readonly #pass: QuadPass;
  #sinceMetered = 0;

  constructor(thumbnail: Thumbnail) {
    this.#pass = new QuadPass('karst exposure', () => {
      const sum = vec2(0).toVar();
      overGrid(GRID, (uv) => {
        // What one looks at is in the middle.
        const weight = uv.sub(0.5).lengthSq().mul(-5).exp();
        sum.addAssign(vec2(thumbnail.read(uv, float(GRID)).a, 1).mul(weight));
      });
      const gain = sum.y.mul(Math.sqrt(DAYLIGHT)).div(sum.x.max(1e-6));
      return vec4(this.#adapted(this.#before), gain.clamp(GAIN.least, GAIN.most).log2(), 0, 1);
    });
  }

  apply(color: Node<'vec3'>): Node<'vec3'> {
    return color.mul(this.#adapted(this.#now).exp2());
  }

  /** @param seconds Since the last frame. With zero, it adapts at once. */
  render(renderer: WebGPURenderer, seconds: number): void {
    const before = seconds === 0 ? Infinity : this.#sinceMetered;
    this.#sinceMetered = before + seconds;
    if (this.#sinceMetered >= METER_INTERVAL) {
      const stores = this.#stores.reverse();
      this.#now.value = stores[0].texture;
      this.#before.value = stores[1].texture;
      this.#lagFor(before);
      this.#pass.fill(renderer, stores[0]);
      this.#sinceMetered = seconds || Infinity;
    }
    this.#lagFor(this.#sinceMetered);
  }

  dispose(): void {
    for (const resource of [this.#pass, ...this.#stores]) resource.dispose();
  }

  #lagFor(seconds: number): void {
    this.#lag.toLight.value = Math.exp(-seconds / ADAPTATION.toLight);
    this.#lag.toDark.value = Math.exp(-seconds / ADAPTATION.toDark);
  }

  #adapted({ r: found, g: wanted }: Node<'vec4'>): Node<'float'> {
    const excess = found.sub(wanted);
    return wanted.add(excess.mul(select(excess.greaterThan(0), this.#lag.toLight, this.#lag.toDark)));
  }
}

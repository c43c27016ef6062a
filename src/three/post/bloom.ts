import { exp2, float, Loop, mix, texture, vec2, vec3, vec4 } from 'three/tsl';
import { HalfFloatType, type Node, RenderTarget, type WebGPURenderer } from 'three/webgpu';
import { QuadPass } from '../renderer/quad-pass.ts';
import type { Thumbnail } from './thumbnail.ts';

/** The share of all light that is scattered. Only what far outshines its surroundings shows it. */
const SCATTERED = 0.045;
/** The glow is the mean of this many blurs, the widest of which is that of a picture with `FEWEST_ROWS`. */
const OCTAVES = 6;
const FEWEST_ROWS = 4;
/** Four filtered reads this many texels out hide a mipmap's squares. */
const SPREAD = 0.75;

/** The glow around bright things. It takes one pass, where three.js's `BloomNode` takes twelve. */
export class Bloom {
  readonly #thumbnail: Thumbnail;
  readonly #target = new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  readonly #pass: QuadPass;

  constructor(thumbnail: Thumbnail) {
    this.#thumbnail = thumbnail;
    this.#pass = new QuadPass('karst bloom', (uv) => {
      const sum = vec3(0).toVar();
      Loop(OCTAVES, ({ i }) => {
        const rows = exp2(float(i)).mul(FEWEST_ROWS).toVar();
        for (const x of [-SPREAD, SPREAD]) {
          for (const y of [-SPREAD, SPREAD]) sum.addAssign(thumbnail.read(uv, rows, vec2(x, y)).rgb);
        }
      });
      return vec4(sum.div(4 * OCTAVES), 1);
    });
  }

  apply(color: Node<'vec3'>, uv: Node<'vec2'>): Node<'vec3'> {
    return mix(color, texture(this.#target.texture, uv).rgb, SCATTERED);
  }

  render(renderer: WebGPURenderer): void {
    const { width, height } = this.#thumbnail.target;
    this.#target.setSize(width, height);
    this.#pass.fill(renderer, this.#target);
  }

  dispose(): void {
    this.#pass.dispose();
    this.#target.dispose();
  }
}

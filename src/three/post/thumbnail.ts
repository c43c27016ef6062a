import { luminance, safeHalfFloat, smoothstep, texture, uniform, vec2, vec4 } from 'three/tsl';
import {
  HalfFloatType,
  LinearMipmapNearestFilter,
  MathUtils,
  type Node,
  RenderTarget,
  Vector2,
  type WebGPURenderer,
} from 'three/webgpu';
import { QuadPass } from '../renderer/quad-pass.ts';
import { overGrid } from './over-grid.ts';

const ROWS = { least: 16, most: 256 };
/** Filtered reads along each side of a texel. They miss no pixel of a picture up to eight times as tall. */
const TAPS = 4;
/** A glint that covers one pixel comes and goes, and must not light up its surroundings each time. */
const BRIGHTEST = 48;
/** Flames and the sun are drawn far dimmer than they are, so what outshines sunlit white counts for more. */
const GLARE = { from: 1.2, to: 3, gain: 4 };

/** A small copy of the scene, with mipmaps. Its colour is for bloom, and its alpha is the root of luminance. */
export class Thumbnail {
  readonly target = new RenderTarget(1, 1, {
    type: HalfFloatType,
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: LinearMipmapNearestFilter,
  });

  readonly #scene: RenderTarget;
  readonly #texel = uniform(new Vector2());
  readonly #rows = uniform(1);
  readonly #pass: QuadPass;

  constructor(scene: RenderTarget) {
    this.#scene = scene;
    this.#pass = new QuadPass('karst thumbnail', (uv) => {
      const sum = vec4(0).toVar();
      overGrid(TAPS, (tap) => {
        const read = texture(scene.texture, uv.add(tap.sub(0.5).mul(this.#texel)), 0);
        const color = safeHalfFloat(read).rgb.min(BRIGHTEST).toVar();
        const brightness = luminance(color).toVar();
        const glare = smoothstep(GLARE.from, GLARE.to, brightness)
          .mul(GLARE.gain - 1)
          .add(1);
        sum.addAssign(vec4(color.mul(glare), brightness.sqrt()));
      });
      return sum.div(TAPS * TAPS);
    });
  }

  /** Reads the mipmap that has so many rows, a power of two, or the largest. `offset` is in its texels. */
  read(uv: Node<'vec2'>, rows: Node<'float'>, offset: Node<'vec2'> = vec2(0)): Node<'vec4'> {
    const shrinkage = this.#rows.div(rows).max(1).toVar();
    return texture(this.target.texture, uv.add(offset.mul(this.#texel).mul(shrinkage)), shrinkage.log2());
  }

  render(renderer: WebGPURenderer): void {
    const { width, height } = this.#scene;
    const rows = MathUtils.clamp(MathUtils.floorPowerOfTwo(height / 3), ROWS.least, ROWS.most);
    const columns = MathUtils.clamp(Math.round((rows * width) / height), 1, 8 * rows);
    this.target.setSize(columns, rows);
    this.#texel.value.set(1 / columns, 1 / rows);
    this.#rows.value = rows;
    this.#pass.fill(renderer, this.target);
  }

  dispose(): void {
    this.#pass.dispose();
    this.target.dispose();
  }
}

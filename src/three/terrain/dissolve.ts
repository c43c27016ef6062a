// Hides changes of detail. Each set of chunks and patches is closed, so a pixel can show any one of them with no
// crack. A new set takes the pixels over a few at a time, whatever it changes: shape, shading or topology.
import {
  interleavedGradientNoise,
  renderGroup,
  screenCoordinate,
  step,
  uniform,
  varying,
  vec4,
} from 'three/tsl';
import { type Node, Vector4 } from 'three/webgpu';
import { clamp } from '../../math/space.ts';

/** Detail should come unseen, and an edit at once. */
export const DISSOLVE_SECONDS = { detail: 0.5, edit: 0.1 };

/** Each set on show has a bit, which is also its place in a shader's `vec4`. */
const BITS = [1, 2, 4, 8] as const;
type Bit = (typeof BITS)[number];

/** Says which sets are on show, and which pixels each has. Dissolves overlap, so no set waits for another. */
export class Dissolve {
  /** The bits of all the sets on show. */
  sets = 0;

  /** Oldest first. `share` is of the pixels that a set and all newer ones have. */
  readonly #layers: { readonly bit: Bit; readonly seconds: number; share: number }[] = [];
  /** A pixel shows the set whose span holds its noise. */
  readonly #from = uniform(new Vector4()).setGroup(renderGroup);
  readonly #to = uniform(new Vector4()).setGroup(renderGroup);

  get isSettled(): boolean {
    return this.#layers.length <= 1;
  }

  get isFull(): boolean {
    return this.#layers.length === BITS.length;
  }

  /** Whether this pixel shows something, given the bits of the sets that hold it, which are read at its vertices. */
  shows(sets: Node<'float'>): Node<'bool'> {
    const isInSet = varying(
      vec4(sets)
        .div(vec4(...BITS))
        .floor()
        .mod(2),
    ).setInterpolation('flat');
    const noise = interleavedGradientNoise(screenCoordinate);
    return step(this.#from, noise).sub(step(this.#to, noise)).dot(isInSet).greaterThan(0.5);
  }

  /** Starts a new set with no pixels, unless it is the only one, and returns its bit. There must be room. */
  begin(seconds: number): number {
    const bit = BITS.find((bit) => !(this.sets & bit)) as Bit;
    this.#layers.push({ bit, seconds, share: this.sets === 0 ? 1 : 0 });
    this.advance(0);
    return bit;
  }

  /** Moves on, and drops the sets that have no pixel left. */
  advance(seconds: number): void {
    const layers = this.#layers;
    for (let index = layers.length - 1; index >= 0; index--) {
      const layer = layers[index];
      layer.share = clamp(layer.share + seconds / layer.seconds, layers[index + 1]?.share ?? 0, 1);
    }
    while (layers[1]?.share === 1) layers.shift();

    this.sets = 0;
    this.#from.value.setScalar(0);
    this.#to.value.setScalar(0);
    layers.forEach(({ bit, share }, index) => {
      this.sets |= bit;
      this.#from.value.setComponent(BITS.indexOf(bit), layers[index + 1]?.share ?? 0);
      // A driver may round the noise up to 1.
      this.#to.value.setComponent(BITS.indexOf(bit), index === 0 ? 2 : share);
    });
  }

  /** Drops every set. */
  clear(): void {
    this.#layers.length = this.sets = 0;
  }
}

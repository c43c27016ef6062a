import { int, ivec2, textureLoad } from 'three/tsl';
import { DataTexture, FloatType, type Node } from 'three/webgpu';
import { KarstError } from '../../math/error.ts';
import { MAX_TEXTURE_SIDE } from '../renderer/textures.ts';

const LEAST_WIDTH_BITS = 8;

/** An array of `vec4` for shaders. It is a texture, because WebGL 2 has no storage buffers. */
export class FloatTable {
  readonly #texture = new DataTexture(null, 1, 1, undefined, FloatType);
  readonly #widthBits: number;

  /** @param length The entries that it is likely to hold. It grows as needed. */
  constructor(length = 0) {
    this.#widthBits = Math.max(LEAST_WIDTH_BITS, Math.ceil(Math.log2(length / MAX_TEXTURE_SIDE)));
    this.write([]);
  }

  get bytes(): number {
    return this.#values.byteLength;
  }

  /** Replaces the entries, four numbers to each. */
  write(values: ArrayLike<number>): void {
    const width = 1 << this.#widthBits;
    const rows = Math.max(1, Math.ceil(values.length / (4 * width)));
    if (rows > MAX_TEXTURE_SIDE) throw new KarstError(`a field's tables are too large for the GPU`);
    if (4 * width * rows > (this.#values?.length ?? 0)) {
      this.#texture.dispose();
      this.#texture.image = { data: new Float32Array(4 * width * rows), width, height: rows };
    }
    this.#values.set(values);
    this.#texture.needsUpdate = true;
  }

  at(index: Node<'int'>): Node<'vec4'> {
    const entry = index.toVar();
    const texel = ivec2(
      entry.bitAnd(int((1 << this.#widthBits) - 1)),
      entry.shiftRight(int(this.#widthBits)),
    );
    return textureLoad(this.#texture, texel).toVar();
  }

  dispose(): void {
    this.#texture.dispose();
  }

  get #values(): Float32Array {
    return this.#texture.image.data as Float32Array;
  }
}

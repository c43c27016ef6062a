import { DataArrayTexture, type TextureDataType } from 'three/webgpu';
import { RangeAllocator } from '../terrain/range-allocator.ts';

/** A texture with one square layer of RGBA for each tile that is held. A new tile uploads only its own. */
export class LayerStore<Tile extends object, Texels extends Float32Array | Uint16Array> {
  readonly texture: DataArrayTexture;

  readonly #texels: Texels;
  readonly #length: number;
  readonly #free = new RangeAllocator();
  readonly #layers = new Map<Tile, number>();

  constructor(
    ArrayType: new (length: number) => Texels,
    type: TextureDataType,
    side: number,
    layers: number,
  ) {
    this.#length = 4 * side * side;
    this.#texels = new ArrayType(this.#length * layers);
    this.texture = Object.assign(new DataArrayTexture(this.#texels, side, side, layers), { type });
  }

  /** Returns the tile's texels, which are zero, for the caller to fill at once. */
  add(tile: Tile): Texels {
    const layer = this.#free.allocate(1).start;
    this.#layers.set(tile, layer);
    this.texture.addLayerUpdate(layer);
    this.texture.needsUpdate = true;
    return this.#texels.subarray(layer * this.#length, (layer + 1) * this.#length).fill(0) as Texels;
  }

  layerOf(tile: Tile): number {
    return this.#layers.get(tile) as number;
  }

  remove(tile: Tile): void {
    this.#free.free({ start: this.layerOf(tile), count: 1 });
    this.#layers.delete(tile);
  }
}

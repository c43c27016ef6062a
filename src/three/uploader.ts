import type { ChunkMesh, ChunkStream, WaterSheet } from '../index.ts';
import { GeometryPool } from './geometry-pool.ts';
import { Stage } from './stage.ts';
import { WaterPool } from './water-pool.ts';

type Source = Pick<ChunkStream, 'drawn' | 'water' | 'voxelColumns'>;

const snapshotOf = ({ drawn, water, voxelColumns }: Source): Source => ({ drawn, water, voxelColumns });

/** Mirrors a stream's ground and water on the GPU. The two swap in the same frame. */
export class Uploader {
  readonly ground: Stage<ChunkMesh>;
  readonly water: Stage<WaterSheet>;
  /** What the stream held when it gave the chunks on show. */
  shown: Source = { drawn: new Map(), water: new Map(), voxelColumns: [] };

  #target = this.shown;

  /** Each capacity is the room for vertices to start with. */
  constructor(groundCapacity: number, waterCapacity: number) {
    this.ground = new Stage(new GeometryPool(groundCapacity));
    this.water = new Stage(new WaterPool(waterCapacity));
  }

  /** The size of the GPU buffers. */
  get bytes(): number {
    return this.ground.pool.bytes + this.water.pool.bytes;
  }

  shows(source: Source): boolean {
    return this.ground.shows(source.drawn) && this.water.shows(source.water);
  }

  /**
   * Does one frame's uploading, which passes the budget by one chunk at most, and returns its bytes. A set that
   * is begun is finished before a newer one, or a stream that keeps changing would never be shown.
   */
  advance(source: Source, budgetBytes: number): number {
    const { ground, water } = this;
    if (!ground.isBusy && !water.isBusy) {
      this.#target = snapshotOf(source);
      ground.aimAt(source.drawn);
      water.aimAt(source.water);
    }
    let bytes = ground.upload(budgetBytes);
    bytes += water.upload(budgetBytes - bytes);
    if (ground.isUploaded && water.isUploaded) {
      ground.swap();
      water.swap();
      this.shown = this.#target;
    }
    return bytes;
  }

  /** Shows the stream's latest at once, whatever that takes. Returns the bytes uploaded. */
  catchUp(source: Source): number {
    this.shown = snapshotOf(source);
    return this.ground.jumpTo(source.drawn) + this.water.jumpTo(source.water);
  }

  dispose(): void {
    this.ground.dispose();
    this.water.dispose();
  }
}

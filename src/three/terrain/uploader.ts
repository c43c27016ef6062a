import type { ChunkMesh, ChunkStream, WaterSheet } from '../../index.ts';
import { type HemOptions, hemsOf } from '../../stream/far/hem.ts';
import type { VoxelLayout } from '../../stream/far/patch-pieces.ts';
import { ChunkSets } from './chunk-sets.ts';
import { DISSOLVE_SECONDS, Dissolve } from './dissolve.ts';
import { GeometryPool } from './geometry-pool.ts';
import { Stage } from './stage.ts';
import { WaterPool } from './water-pool.ts';

type Source = Pick<ChunkStream, 'drawn' | 'water' | 'voxelColumns' | 'revision'>;

export interface UploaderOptions {
  /** The room for vertices that each pool starts with. */
  readonly vertices: { readonly ground: number; readonly water: number };
  /** Left out where there is no far ground to join. */
  readonly hems?: Omit<HemOptions, 'sides'>;
}

/** Mirrors a stream's ground and water on the GPU. The two change together, by a dissolve. */
export class Uploader {
  readonly dissolve = new Dissolve();
  readonly groundSets = new ChunkSets();
  readonly waterSets = new ChunkSets();
  readonly ground: Stage<ChunkMesh>;
  /** In the ground's pool. */
  readonly hems: Stage<ChunkMesh>;
  readonly water: Stage<WaterSheet>;
  /** Where the sets on show have voxels. It is the same object until they change. */
  layout: VoxelLayout = { sets: 0, columns: [] };
  /** The ground of each set on show, oldest first. It is the same array until they change. */
  groundOnShow: readonly Source['drawn'][] = [];
  /** What the stream held when it gave the newest set on show. */
  shown: Source = { drawn: new Map(), water: new Map(), voxelColumns: [], revision: 0 };

  readonly #hemOptions: UploaderOptions['hems'];
  readonly #stages: readonly Pick<Stage<ChunkMesh>, 'upload' | 'show' | 'isUploaded'>[];
  #target = this.shown;
  #sets: { readonly bit: number; readonly drawn: Source['drawn'] }[] = [];

  constructor({ vertices, hems }: UploaderOptions) {
    this.#hemOptions = hems;
    this.ground = new Stage(new GeometryPool(vertices.ground), this.groundSets);
    this.hems = new Stage(this.ground.pool, this.groundSets);
    this.water = new Stage(new WaterPool(vertices.water), this.waterSets);
    this.#stages = [this.ground, this.hems, this.water];
  }

  /** The size of the GPU buffers. */
  get bytes(): number {
    return this.ground.pool.bytes + this.water.pool.bytes;
  }

  /** Whether a stream's latest is on show, and nothing else. */
  shows(source: Source): boolean {
    return isSame(source, this.shown) && this.dissolve.isSettled;
  }

  /**
   * Does one frame's uploading, which passes the budget by one chunk at most, and returns its bytes. A set that
   * is begun is finished before a newer one, or a stream that keeps changing would never be shown.
   *
   * @param seconds Since the last frame. With zero, as from a clock that is held, sets swap at once.
   */
  advance(source: Source, budgetBytes: number, seconds: number): number {
    const { dissolve } = this;
    if (!dissolve.isSettled) {
      dissolve.advance(seconds || Infinity);
      if (dissolve.sets !== this.layout.sets) this.#show(dissolve.sets);
    }
    if (this.#target === this.shown && !isSame(source, this.shown)) this.#aimAt(source);
    if (this.#target === this.shown) return 0;

    const bytes = this.#upload(budgetBytes);
    if (this.#stages.every(({ isUploaded }) => isUploaded) && !dissolve.isFull) {
      if (seconds === 0) dissolve.clear();
      this.#showTarget();
    }
    return bytes;
  }

  /** Shows the stream's latest at once, whatever that takes. Returns the bytes uploaded. */
  catchUp(source: Source): number {
    if (this.shows(source) && this.layout.sets !== 0) return 0;
    this.#aimAt(source);
    // The old sets go first, which leaves room for the new.
    this.dissolve.clear();
    this.#show(0);
    const bytes = this.#upload(Infinity);
    this.#showTarget();
    return bytes;
  }

  dispose(): void {
    this.catchUp({ drawn: new Map(), water: new Map(), voxelColumns: [], revision: 0 });
    for (const part of [this.ground.pool, this.water.pool, this.groundSets, this.waterSets]) part.dispose();
  }

  #aimAt({ drawn, water, voxelColumns, revision }: Source): void {
    this.#target = { drawn, water, voxelColumns, revision };
    this.ground.aimAt(drawn);
    this.water.aimAt(water);
    if (this.#hemOptions) this.hems.aimAt(hemsOf(drawn, voxelColumns, this.#hemOptions));
  }

  #upload(budgetBytes: number): number {
    return this.#stages.reduce((bytes, stage) => bytes + stage.upload(budgetBytes - bytes), 0);
  }

  #showTarget(): void {
    const seconds = DISSOLVE_SECONDS[this.#target.revision > this.shown.revision ? 'edit' : 'detail'];
    this.shown = this.#target;
    const { sets } = this.dissolve;
    this.#show(sets, this.dissolve.begin(seconds));
  }

  /** Keeps some of the sets on show and, given a bit for it, adds the target. */
  #show(kept: number, bit = 0): void {
    for (const stage of this.#stages) stage.show(kept, bit);
    this.#sets = [
      ...this.#sets.filter((set) => set.bit & kept),
      ...(bit ? [{ bit, drawn: this.#target.drawn }] : []),
    ];
    this.groundOnShow = this.#sets.map(({ drawn }) => drawn);
    const added = bit ? this.#target.voxelColumns.map(({ x, z, level }) => ({ x, z, level, set: bit })) : [];
    this.layout = {
      sets: kept | bit,
      columns: [...this.layout.columns.filter(({ set }) => set & kept), ...added],
    };
  }
}

const isSame = (a: Source, b: Source): boolean =>
  a.drawn === b.drawn &&
  a.water === b.water &&
  a.voxelColumns === b.voxelColumns &&
  a.revision === b.revision;

import { type ChunkKey, type ChunkRequest, chunkSize } from '../mesh/chunk.ts';
import type { WaterSheet } from '../world/water-sheet.ts';
import type { ChunkMesh } from '../world/world.ts';
import { bordersReachedBy } from './borders.ts';
import type { ChunkJob, ChunkPool } from './chunk-pool.ts';
import type { DrawnChunk } from './drawn.ts';
import { buffersIn } from './jobs.ts';
import type { StreamEdits } from './stream-edits.ts';

/** Charged for every resident besides its arrays, so that chunks with no surface are evicted too. */
const RECORD_BYTES = 512;

type Mesh = ChunkMesh | WaterSheet;

/** A mesh to make. The id names its kind, its key and its seams. With the tag of its edits, it stands for one exact mesh. */
export interface MeshOrder {
  readonly id: string;
  readonly kind: 'ground' | 'water';
  readonly request: ChunkRequest;
}

export type Residency =
  | { readonly state: 'meshing'; readonly job: ChunkJob<Mesh | null> }
  | {
      readonly state: 'ready';
      readonly chunk: DrawnChunk<Mesh> | null;
      readonly bytes: number;
      /** The neighbours that its surface reaches, as bits. */
      readonly borders: number;
    };

export interface Resident {
  readonly id: string;
  readonly kind: MeshOrder['kind'];
  readonly key: ChunkKey;
  /** The end of its id, which names the edits that it shows. */
  readonly tag: string;
  residency: Residency;
  holders: number;
}

/**
 * The meshes in memory or on their way. One that is held stays. One that is let go is dropped if it is still
 * a job or edits have outdated it, and otherwise kept as a spare for as long as the budget allows.
 */
export class Residents {
  bytes = 0;
  /** Jobs that have finished, ever. */
  meshed = 0;

  readonly #byId = new Map<string, Resident>();
  /** Longest unused first. */
  readonly #spares = new Set<Resident>();
  readonly #pool: ChunkPool;
  readonly #edits: StreamEdits;
  readonly #voxelSize: number;
  readonly #budgetBytes: number;
  readonly #onReady: () => void;
  readonly #onFailure: (error: Error) => void;

  constructor(
    pool: ChunkPool,
    edits: StreamEdits,
    voxelSize: number,
    budgetBytes: number,
    onReady: () => void,
    onFailure: (error: Error) => void,
  ) {
    this.#pool = pool;
    this.#edits = edits;
    this.#voxelSize = voxelSize;
    this.#budgetBytes = budgetBytes;
    this.#onReady = onReady;
    this.#onFailure = onFailure;
  }

  /** Holds a mesh until it is released, and requests it if it is missing. */
  hold(order: MeshOrder): Resident {
    const tag = this.#edits.tagOf(order.request);
    const resident = this.#byId.get(order.id + tag);
    if (!resident) return this.#request({ ...order, id: order.id + tag }, tag);
    if (resident.holders++ === 0) this.#spares.delete(resident);
    return resident;
  }

  release(residents: readonly Resident[]): void {
    for (const resident of residents) {
      if (--resident.holders > 0) continue;
      if (resident.residency.state === 'ready' && resident.tag === this.#edits.tagOf(resident.key)) {
        this.#spares.add(resident);
      } else this.#forget(resident);
    }
    this.#evict();
  }

  clear(): void {
    this.#byId.clear();
    this.#spares.clear();
    this.bytes = 0;
  }

  #request(order: MeshOrder, tag: string): Resident {
    const { id, kind, request } = order;
    const job: ChunkJob<Mesh | null> =
      kind === 'water' ? this.#pool.submitWater(request) : this.#pool.submit(request);
    const resident: Resident = {
      id,
      kind,
      key: request,
      tag,
      residency: { state: 'meshing', job },
      holders: 1,
    };
    this.#byId.set(id, resident);
    job.result.then((mesh) => {
      if (mesh !== undefined && this.#byId.get(id) === resident) this.#admit(resident, order, mesh);
    }, this.#onFailure);
    return resident;
  }

  #admit(resident: Resident, { id, request: { x, y, z, level } }: MeshOrder, mesh: Mesh | null): void {
    const bytes = [...buffersIn(mesh)].reduce((sum, buffer) => sum + buffer.byteLength, RECORD_BYTES);
    const borders = mesh ? bordersReachedBy(mesh, chunkSize(level, this.#voxelSize)) : 0;
    resident.residency = {
      state: 'ready',
      chunk: mesh && { id, key: { x, y, z, level }, mesh },
      bytes,
      borders,
    };
    this.bytes += bytes;
    this.meshed++;
    this.#evict();
    this.#onReady();
  }

  #evict(): void {
    for (const spare of this.#spares) {
      if (this.bytes <= this.#budgetBytes) return;
      this.#spares.delete(spare);
      this.#forget(spare);
    }
  }

  #forget({ id, residency }: Resident): void {
    if (residency.state === 'ready') this.bytes -= residency.bytes;
    else residency.job.drop();
    this.#byId.delete(id);
  }
}

import { type ChunkRequest, chunkSize } from '../../mesh/chunk.ts';
import type { ChunkMesh } from '../../world/chunks/chunks.ts';
import type { WaterSheet } from '../../world/chunks/water-sheet.ts';
import type { ChunkJob, ChunkPool } from '../chunk-pool.ts';
import { buffersIn } from '../jobs.ts';
import { bordersReachedBy } from './borders.ts';
import type { DrawnChunk } from './drawn.ts';
import type { EditBatch } from './edit-batch.ts';

/** Charged for every resident besides its arrays, so that chunks with no surface are evicted too. */
const RECORD_BYTES = 512;

type Mesh = ChunkMesh | WaterSheet;

/** A mesh to make. The id names its kind, its key and its seams. */
export interface MeshOrder {
  readonly id: string;
  readonly kind: 'ground' | 'water';
  readonly request: ChunkRequest;
}

type Residency =
  | { readonly state: 'meshing'; readonly job: ChunkJob<Mesh | null> }
  | {
      readonly state: 'ready';
      readonly chunk: DrawnChunk<Mesh> | null;
      readonly bytes: number;
      /** The neighbours that its surface reaches, as bits. */
      readonly borders: number;
    };

export interface Resident {
  /** Its order's id, and the revision at which it was made. It stands for one exact mesh. */
  readonly id: string;
  readonly orderId: string;
  readonly kind: MeshOrder['kind'];
  readonly request: ChunkRequest;
  /** Its mesh's at first. Edits can change this and leave the mesh as it is. */
  daylightReach: number;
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

  /** What the ids of new meshes end in. */
  #suffix = '';
  /** By the id of their order. None is outdated. */
  readonly #byId = new Map<string, Resident>();
  /** Longest unused first. */
  readonly #spares = new Set<Resident>();
  readonly #pool: ChunkPool;
  readonly #voxelSize: number;
  readonly #budgetBytes: number;
  readonly #onReady: () => void;
  readonly #onFailure: (error: Error) => void;

  constructor(
    pool: ChunkPool,
    voxelSize: number,
    budgetBytes: number,
    onReady: () => void,
    onFailure: (error: Error) => void,
  ) {
    this.#pool = pool;
    this.#voxelSize = voxelSize;
    this.#budgetBytes = budgetBytes;
    this.#onReady = onReady;
    this.#onFailure = onFailure;
  }

  /** Holds a mesh until it is released, and requests it if it is missing. */
  hold(order: MeshOrder): Resident {
    const resident = this.#byId.get(order.id);
    if (!resident) return this.#request(order);
    if (resident.holders++ === 0) this.#spares.delete(resident);
    return resident;
  }

  release(residents: readonly Resident[]): void {
    for (const resident of residents) {
      if (--resident.holders > 0) continue;
      if (resident.residency.state === 'ready' && this.#isCurrent(resident)) {
        this.#spares.add(resident);
      } else this.#forget(resident);
    }
    this.#evict();
  }

  /**
   * Sees that what a batch of edits has changed is made again. No job may be under way. What was in use is requested
   * at once, and comes back held, so that workers mesh it while the next step is planned.
   */
  async outdate(batch: EditBatch, revision: number): Promise<Resident[]> {
    this.#suffix = `@${revision}`;
    const outdated = await batch.findOutdated(this.#byId.values(), (requests) =>
      this.#pool.surveyDarkness(requests),
    );
    for (const resident of outdated) {
      if (this.#spares.delete(resident)) this.#forget(resident);
      else this.#byId.delete(resident.orderId);
    }
    return outdated
      .filter(({ holders }) => holders > 0)
      .map(({ orderId, kind, request }) => this.#request({ id: orderId, kind, request }));
  }

  clear(): void {
    this.#byId.clear();
    this.#spares.clear();
    this.bytes = 0;
  }

  #request(order: MeshOrder): Resident {
    const { id, kind, request } = order;
    const job: ChunkJob<Mesh | null> =
      kind === 'water' ? this.#pool.submitWater(request) : this.#pool.submit(request);
    const resident: Resident = {
      id: id + this.#suffix,
      orderId: id,
      kind,
      request,
      daylightReach: 0,
      residency: { state: 'meshing', job },
      holders: 1,
    };
    this.#byId.set(id, resident);
    job.result.then((mesh) => {
      if (mesh !== undefined && this.#isCurrent(resident)) this.#admit(resident, mesh);
    }, this.#onFailure);
    return resident;
  }

  #isCurrent(resident: Resident): boolean {
    return this.#byId.get(resident.orderId) === resident;
  }

  #admit(resident: Resident, mesh: Mesh | null): void {
    const { id, request } = resident;
    const { x, y, z, level } = request;
    resident.daylightReach = mesh?.daylightReach ?? 0;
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

  #forget(resident: Resident): void {
    const { residency } = resident;
    if (residency.state === 'ready') this.bytes -= residency.bytes;
    else residency.job.drop();
    if (this.#isCurrent(resident)) this.#byId.delete(resident.orderId);
  }
}

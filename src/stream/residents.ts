import type { WaterSheet } from '../world/water-sheet.ts';
import type { ChunkMesh } from '../world/world.ts';
import type { ChunkJob, ChunkPool } from './chunk-pool.ts';
import type { Leaf } from './cut.ts';
import type { DrawnChunk } from './drawn.ts';
import { buffersIn } from './jobs.ts';

/** Charged for every resident besides its arrays, so that chunks with no surface are evicted too. */
const RECORD_BYTES = 512;

type Mesh = ChunkMesh | WaterSheet;

export type Residency =
  | { readonly state: 'meshing'; readonly job: ChunkJob<Mesh | null> }
  | { readonly state: 'ready'; readonly chunk: DrawnChunk<Mesh> | null; readonly bytes: number };

export interface Resident {
  readonly id: string;
  readonly kind: Leaf['kind'];
  residency: Residency;
  holders: number;
}

/**
 * The meshes in memory or on their way. One that is held stays. One that is let go is dropped if it is still
 * a job, and otherwise kept as a spare for as long as the budget allows.
 */
export class Residents {
  bytes = 0;
  /** Jobs that have finished, ever. */
  meshed = 0;

  readonly #byId = new Map<string, Resident>();
  /** Longest unused first. */
  readonly #spares = new Set<Resident>();
  readonly #pool: ChunkPool;
  readonly #budgetBytes: number;
  readonly #onReady: () => void;
  readonly #onFailure: (error: Error) => void;

  constructor(pool: ChunkPool, budgetBytes: number, onReady: () => void, onFailure: (error: Error) => void) {
    this.#pool = pool;
    this.#budgetBytes = budgetBytes;
    this.#onReady = onReady;
    this.#onFailure = onFailure;
  }

  /** Holds the mesh of every leaf. The missing ones are requested in order of `distanceTo`. */
  hold(leaves: readonly Leaf[], distanceTo: (leaf: Leaf) => number): Resident[] {
    const held: Resident[] = [];
    const missing: { leaf: Leaf; distance: number }[] = [];
    for (const leaf of leaves) {
      const resident = this.#byId.get(leaf.id);
      if (!resident) {
        missing.push({ leaf, distance: distanceTo(leaf) });
        continue;
      }
      if (resident.holders++ === 0) this.#spares.delete(resident);
      held.push(resident);
    }
    for (const { leaf } of missing.sort((a, b) => a.distance - b.distance)) held.push(this.#request(leaf));
    return held;
  }

  release(residents: readonly Resident[]): void {
    for (const resident of residents) {
      if (--resident.holders > 0) continue;
      if (resident.residency.state === 'ready') {
        this.#spares.add(resident);
      } else {
        resident.residency.job.drop();
        this.#byId.delete(resident.id);
      }
    }
    this.#evict();
  }

  clear(): void {
    this.#byId.clear();
    this.#spares.clear();
    this.bytes = 0;
  }

  #request(leaf: Leaf): Resident {
    const { id, kind, request } = leaf;
    const job: ChunkJob<Mesh | null> =
      kind === 'water' ? this.#pool.submitWater(request) : this.#pool.submit(request);
    const resident: Resident = { id, kind, residency: { state: 'meshing', job }, holders: 1 };
    this.#byId.set(id, resident);
    job.result.then((mesh) => {
      if (mesh !== undefined && this.#byId.get(id) === resident) this.#admit(resident, leaf, mesh);
    }, this.#onFailure);
    return resident;
  }

  #admit(resident: Resident, { id, request: { x, y, z, level } }: Leaf, mesh: Mesh | null): void {
    const bytes = [...buffersIn(mesh)].reduce((sum, buffer) => sum + buffer.byteLength, RECORD_BYTES);
    resident.residency = { state: 'ready', chunk: mesh && { id, key: { x, y, z, level }, mesh }, bytes };
    this.bytes += bytes;
    this.meshed++;
    this.#evict();
    this.#onReady();
  }

  #evict(): void {
    for (const spare of this.#spares) {
      if (this.bytes <= this.#budgetBytes) return;
      if (spare.residency.state === 'ready') this.bytes -= spare.residency.bytes;
      this.#spares.delete(spare);
      this.#byId.delete(spare.id);
    }
  }
}

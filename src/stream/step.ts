import type { Cut, Leaf } from './cut.ts';
import type { DrawnChunk, DrawnChunks } from './drawn.ts';
import type { Focus } from './focus.ts';
import type { Resident, Residents } from './residents.ts';

/** A cut and its meshes, which it holds until it is released. It is drawn when all are ready, and not before. */
export class Step {
  readonly cut: Cut;

  readonly #residents: Residents;
  readonly #held: readonly Resident[];
  /** Those that were not ready at first, in the order in which they were requested. */
  readonly #awaited: readonly Resident[];
  /** Those before this index are known to be ready. */
  #checked = 0;

  constructor(cut: Cut, residents: Residents) {
    this.cut = cut;
    this.#residents = residents;
    this.#held = residents.hold(cut.leaves, ({ request }) =>
      Math.min(...cut.foci.map((focus) => focus.distanceTo(request))),
    );
    this.#awaited = this.#held.filter(({ residency }) => residency.state !== 'ready');
  }

  /** How much of its meshing is done, 0 to 1. */
  get shareReady(): number {
    while (this.#awaited[this.#checked]?.residency.state === 'ready') this.#checked++;
    return this.#checked === this.#awaited.length ? 1 : this.#checked / this.#awaited.length;
  }

  /** Whether it has all the detail that a focus wants. */
  satisfies(focus: Focus): boolean {
    return this.cut.levelsLeft === 0 && this.cut.foci.includes(focus);
  }

  /** Its meshes of one kind. If they are the same as `before`, that very object comes back. */
  chunks<Mesh>(kind: Leaf['kind'], before: DrawnChunks<Mesh>): DrawnChunks<Mesh> {
    const chunks = new Map<string, DrawnChunk<Mesh>>();
    let hasEntrants = false;
    for (const { id, kind: own, residency } of this.#held) {
      if (own !== kind || residency.state !== 'ready' || !residency.chunk) continue;
      chunks.set(id, residency.chunk as DrawnChunk<Mesh>);
      hasEntrants ||= !before.has(id);
    }
    return hasEntrants || chunks.size !== before.size ? chunks : before;
  }

  release(): void {
    this.#residents.release(this.#held);
  }
}

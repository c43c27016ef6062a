/** Cells waiting their turn, least key first. Each is in it at most once, and its key must not change there. */
export class CellQueue {
  readonly #keys: Float64Array;
  readonly #heap: Int32Array;
  readonly #isWaiting: Uint8Array;
  size = 0;

  constructor(cellCount: number) {
    this.#keys = new Float64Array(cellCount);
    this.#heap = new Int32Array(cellCount);
    this.#isWaiting = new Uint8Array(cellCount);
  }

  add(cell: number, key: number): void {
    if (this.#isWaiting[cell]) return;
    this.#isWaiting[cell] = 1;
    this.#keys[cell] = key;
    const heap = this.#heap;
    let at = this.size++;
    for (; at > 0 && this.#keys[heap[(at - 1) >> 1]] > key; at = (at - 1) >> 1)
      heap[at] = heap[(at - 1) >> 1];
    heap[at] = cell;
  }

  take(): number {
    const heap = this.#heap;
    const keys = this.#keys;
    const first = heap[0];
    const last = heap[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && keys[heap[child + 1]] < keys[heap[child]]) child++;
      if (keys[heap[child]] >= keys[last]) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    this.#isWaiting[first] = 0;
    return first;
  }
}

/** A list that keeps its room when it is emptied, so that refilling it allocates nothing. */
export class Pile<T> {
  /** Only the first `count` are in the pile. */
  readonly items: T[] = [];
  count = 0;

  add(item: T): void {
    this.items[this.count++] = item;
  }

  clear(): void {
    this.count = 0;
  }

  toArray(): T[] {
    return this.items.slice(0, this.count);
  }
}

import { type Box, boxesTouch } from '../../math/space.ts';
import type { Felling } from './edit.ts';
import { type Entry, entriesBetween } from './entry.ts';
import { isStroke, type Stroke } from './stroke.ts';
import { type ShapeTest, StrokeTree } from './stroke-tree.ts';

const idOf = ({ edit }: Entry): string => (edit as Felling).id;

/** The edits that stand, in order; their strokes, by place; and the plants that they have felled. */
export class EditLog {
  readonly #entries: Entry[] = [];
  readonly #strokes = new StrokeTree();
  readonly #fellings = new StrokeTree();
  readonly #felled = new Map<string, Entry>();

  /** Oldest first. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  /** The newest entry, which stands for all of them. */
  get head(): Entry | undefined {
    return this.#entries.at(-1);
  }

  /** By a plant's id, the first entry that felled it. */
  get felled(): ReadonlyMap<string, Entry> {
    return this.#felled;
  }

  /** Adds an entry that follows the head. */
  push(entry: Entry): void {
    this.#entries.push(entry);
    (isStroke(entry) ? this.#strokes : this.#fellings).push(entry);
    if (!isStroke(entry) && !this.#felled.has(idOf(entry))) this.#felled.set(idOf(entry), entry);
  }

  /** Takes on the history that ends in an entry. Returns the strokes that were undone or added on the way. */
  moveTo(head: Entry | undefined): { undone: Stroke[]; added: Stroke[] } {
    const { undone, added } = entriesBetween(this.head, head);
    for (const entry of undone) {
      (isStroke(entry) ? this.#strokes : this.#fellings).pop(entry);
      if (!isStroke(entry) && this.#felled.get(idOf(entry)) === entry) this.#felled.delete(idOf(entry));
    }
    this.#entries.length -= undone.length;
    for (const entry of added) this.push(entry);
    return { undone: undone.filter(isStroke), added: added.filter(isStroke) };
  }

  /** Those older than a stroke that may affect a box, oldest first, whether or not they still stand. */
  before(stroke: Stroke, box: Box): Stroke[] {
    const undone: Stroke[] = [];
    let last = stroke.previous;
    for (; last && !this.holds(last); last = last.previous) if (isStroke(last)) undone.push(last);
    const standing = this.near(box).filter(({ order }) => last && order <= last.order);
    return standing.concat(undone.reverse().filter(({ influence }) => boxesTouch(influence, box)));
  }

  holds(entry: Entry): boolean {
    return this.#entries[entry.order] === entry;
  }

  /** The newest stroke that may affect a box. While it is the same one, so is all the ground in the box. */
  newestIn(box: Box): Stroke | undefined {
    const order = this.#strokes.newestIn(box);
    return order < 0 ? undefined : (this.#entries[order] as Stroke);
  }

  /** The newest stroke or felling that may affect a box. While it is the same one, so are the plants there. */
  newestForPlantsIn(box: Box): Entry | undefined {
    const order = this.#fellings.newestIn(box, this.#strokes.newestIn(box));
    return order < 0 ? undefined : this.#entries[order];
  }

  /** Those that may affect a box, and are newer than `after`, oldest first. Of more than `most`, only some come. */
  near(box: Box, after?: Stroke, most = Infinity): Stroke[] {
    const orders: number[] = [];
    this.#strokes.collect(box, after?.order ?? -1, most, orders);
    return this.#strokesOf(orders);
  }

  /** Those near a box whose shapes' boxes, grown by a margin, pass a test; oldest first. */
  whoseShapes(box: Box, margin: number, passes: ShapeTest): Stroke[] {
    const orders: number[] = [];
    this.#strokes.sift(box, margin, passes, orders);
    return this.#strokesOf(orders);
  }

  #strokesOf(orders: readonly number[]): Stroke[] {
    if (orders.length === 0) return [];
    const strokes: Stroke[] = [];
    for (const order of new Int32Array(orders).sort()) strokes.push(this.#entries[order] as Stroke);
    return strokes;
  }
}

import { type Box, boxesTouch } from '../../math/space.ts';
import { type Stroke, strokesBetween } from './stroke.ts';
import { StrokeTree } from './stroke-tree.ts';

/** The strokes that stand, in order and by place. */
export class EditLog {
  readonly #strokes: Stroke[] = [];
  readonly #tree = new StrokeTree();

  /** Oldest first. */
  get strokes(): readonly Stroke[] {
    return this.#strokes;
  }

  /** The newest stroke, which stands for all of them. */
  get head(): Stroke | undefined {
    return this.#strokes[this.#strokes.length - 1];
  }

  /** Takes on the history that ends in a stroke. Returns those that were undone or added on the way. */
  moveTo(head: Stroke | undefined): ReturnType<typeof strokesBetween> {
    const { undone, added } = strokesBetween(this.head, head);
    for (const stroke of undone) this.#tree.pop(stroke);
    this.#strokes.length -= undone.length;
    for (const stroke of added) {
      this.#strokes.push(stroke);
      this.#tree.push(stroke);
    }
    return { undone, added };
  }

  /** Those older than a stroke that may affect a box, oldest first, whether or not they still stand. */
  before(stroke: Stroke, box: Box): Stroke[] {
    const undone: Stroke[] = [];
    let last = stroke.previous;
    for (; last && !this.holds(last); last = last.previous) undone.push(last);
    const standing = this.near(box).filter(({ order }) => last && order <= last.order);
    return standing.concat(undone.reverse().filter(({ influence }) => boxesTouch(influence, box)));
  }

  holds(stroke: Stroke): boolean {
    return this.#strokes[stroke.order] === stroke;
  }

  /** The newest stroke that may affect a box. While it is the same one, so is all that is in the box. */
  newestIn(box: Box): Stroke | undefined {
    const order = this.#tree.newestIn(box);
    return order < 0 ? undefined : this.#strokes[order];
  }

  /** Those that may affect a box, and are newer than `after`, oldest first. Of more than `most`, only some come. */
  near(box: Box, after?: Stroke, most = Infinity): Stroke[] {
    const orders: number[] = [];
    this.#tree.collect(box, after?.order ?? -1, most, orders);
    if (orders.length === 0) return [];
    new Int32Array(orders).sort().forEach((order, i) => {
      orders[i] = order;
    });
    return orders.map((order) => this.#strokes[order]);
  }
}

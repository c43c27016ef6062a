import { Apertures } from './apertures.ts';
import { Pile } from './pile.ts';

/**
 * One thing for replay to do, over a range that ends before `to`.
 *
 * - `draw`: those commands. Neighbours in the range may merge, and no others.
 * - `punch`: erase what lies behind the entrances, except where it lies beyond the exits too.
 * - `clear`: erase depth everywhere but in the exits, which are sealed against whatever is nearer.
 *
 * For the last two, the range is of `apertures`: entrances up to `exitsFrom`, and then exits.
 */
export interface FrameEvent {
  kind: 'draw' | 'punch' | 'clear';
  from: number;
  exitsFrom: number;
  to: number;
}

/** All that the walk decided for a frame. Replay needs nothing else. */
export class FrameRecord {
  readonly events = new Pile<FrameEvent>();
  /** Each is an item's index, or `~index` for an item that is drawn again, where its depth was erased. */
  readonly commands = new Pile<number>();
  readonly apertures = new Apertures();

  /** Commands up to here are in an event. */
  #marked = 0;
  #isDrawn = new Uint8Array(64);

  begin(itemCount: number): void {
    this.events.clear();
    this.commands.clear();
    this.apertures.clear();
    this.#marked = 0;
    if (itemCount > this.#isDrawn.length) this.#isDrawn = new Uint8Array(2 * itemCount);
    this.#isDrawn.fill(0);
  }

  draw(item: number): void {
    this.commands.add(this.#isDrawn[item] ? ~item : item);
    this.#isDrawn[item] = 1;
  }

  /** Ends a run of commands. */
  mark(): void {
    const end = this.commands.count;
    if (end > this.#marked) this.#add('draw', this.#marked, end, end);
    this.#marked = end;
  }

  /** Takes the apertures that were added since `from`. */
  erase(kind: 'punch' | 'clear', from: number, exitsFrom: number): void {
    this.mark();
    this.#add(kind, from, exitsFrom, this.apertures.count);
  }

  #add(kind: FrameEvent['kind'], from: number, exitsFrom: number, to: number): void {
    const event = this.events.items[this.events.count] ?? { kind, from, exitsFrom, to };
    event.kind = kind;
    event.from = from;
    event.exitsFrom = exitsFrom;
    event.to = to;
    this.events.add(event);
  }
}

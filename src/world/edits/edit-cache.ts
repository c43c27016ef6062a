import { keep } from '../../math/keep.ts';
import type { Box } from '../../math/space.ts';
import type { EditLog } from './edit-log.ts';

/** Something worked out from the world, and a box that holds all that it was worked out from. */
export interface Derived {
  readonly source: Box;
}

interface Entry<Value> {
  readonly value: Value;
  readonly newest: EditLog['head'];
  /** The log's head when it was last found to be current. */
  checkedAt: EditLog['head'];
}

/** Keeps the values that were made last, each until an edit in its source is made or undone. */
export class EditCache<Value extends Derived> {
  readonly #log: EditLog;
  readonly #capacity: number;
  readonly #entries = new Map<string, Entry<Value>>();
  readonly #newestIn: (source: Box) => EditLog['head'];

  /** @param newestIn Gives the newest edit that matters. By default, only those of the ground do. */
  constructor(
    log: EditLog,
    capacity: number,
    newestIn = (source: Box): EditLog['head'] => log.newestIn(source),
  ) {
    this.#newestIn = newestIn;
    this.#log = log;
    this.#capacity = capacity;
  }

  get(name: string, make: () => Value): Value {
    const [log, entries] = [this.#log, this.#entries];
    const known = entries.get(name);
    if (known && (known.checkedAt === log.head || known.newest === this.#newestIn(known.value.source))) {
      known.checkedAt = log.head;
      return known.value;
    }
    const value = make();
    keep(entries, name, { value, newest: this.#newestIn(value.source), checkedAt: log.head }, this.#capacity);
    return value;
  }
}

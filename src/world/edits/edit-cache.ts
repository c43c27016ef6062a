import type { Box } from '../../math/space.ts';
import type { EditLog } from './edit-log.ts';
import type { Stroke } from './stroke.ts';

/** Something worked out from the world, and a box that holds all that it was worked out from. */
export interface Derived {
  readonly source: Box;
}

interface Entry<Value> {
  readonly value: Value;
  readonly newest: Stroke | undefined;
  /** The log's head when it was last found to be current. */
  checkedAt: Stroke | undefined;
}

/** Keeps the values that were made last, each until an edit in its source is made or undone. */
export class EditCache<Value extends Derived> {
  readonly #log: EditLog;
  readonly #capacity: number;
  readonly #entries = new Map<string, Entry<Value>>();

  constructor(log: EditLog, capacity: number) {
    this.#log = log;
    this.#capacity = capacity;
  }

  get(name: string, make: () => Value): Value {
    const [log, entries] = [this.#log, this.#entries];
    const known = entries.get(name);
    if (known && (known.checkedAt === log.head || known.newest === log.newestIn(known.value.source))) {
      known.checkedAt = log.head;
      return known.value;
    }
    const value = make();
    entries.delete(name);
    entries.set(name, { value, newest: log.newestIn(value.source), checkedAt: log.head });
    if (entries.size > this.#capacity) entries.delete(entries.keys().next().value as string);
    return value;
  }
}

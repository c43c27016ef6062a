// Makes and undoes a world's edits, and tells whoever is listening.
import type { FieldReader } from '../../field/compile.ts';
import { KarstError, show } from '../../math/error.ts';
import { type Box, pointBetween } from '../../math/space.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import type { Plants } from '../plants/plants.ts';
import { type Site, siteOf } from '../plants/sites.ts';
import { type Edit, parseEdit } from './edit.ts';
import type { EditLog } from './edit-log.ts';
import { type Entry, orderAfter } from './entry.ts';
import { measureMoved, type Volumes } from './moved.ts';
import { isStroke, Stroke } from './stroke.ts';

/** An edit that was made, or undone. */
export interface EditChange {
  /** With its defaults filled in, and frozen. */
  readonly edit: Edit;
  /** Whether the edit was taken back. */
  readonly isUndo: boolean;
  /** Around its shape, or a felled plant's site. Outside it, no rock has become air, and no air rock. */
  readonly box: Box;
  /** What the edit dug out or filled in. It is measured when it is first read. */
  readonly moved: Volumes;
  /** The sum of `moved`, in cubic metres. */
  readonly volume: number;
}

/** For `world.onEdit`. It is called once the world has changed, and may edit in its turn. */
export type EditListener = (change: EditChange) => void;

export class Editor {
  readonly #log: EditLog;
  readonly #unedited: FieldReader;
  readonly #voxelSize: number;
  readonly #plants: Plants | undefined;
  readonly #hamlets: Hamlets | undefined;
  readonly #listeners = new Set<EditListener>();
  readonly #untold: EditChange[] = [];
  #isHoldingBack = false;

  constructor(
    log: EditLog,
    unedited: FieldReader,
    voxelSize: number,
    plants: Plants | undefined,
    hamlets: Hamlets | undefined,
  ) {
    this.#hamlets = hamlets;
    this.#plants = plants;
    this.#log = log;
    this.#unedited = unedited;
    this.#voxelSize = voxelSize;
  }

  check(input: Edit): Edit {
    const edit = parseEdit(input);
    // One that other edits have removed may be felled, so that a list of edits is valid in any order.
    if (edit.op === 'fell' && !this.#plants?.wasGenerated(edit.id)) {
      throw new KarstError(`edit.id is ${show(edit.id)}; this world has no such plant`);
    }
    return edit;
  }

  make(checked: Edit): EditChange {
    const entry = this.#entryFor(checked);
    this.#log.push(entry);
    return this.#announce(entry, false);
  }

  /** Makes edits that this world is known to allow. It tells nobody, and does not look for felled plants. */
  restore(edits: readonly Edit[]): void {
    for (const edit of edits) this.#log.push(this.#entryFor(parseEdit(edit)));
  }

  undo(): EditChange | null {
    const { head } = this.#log;
    if (!head) return null;
    this.#log.moveTo(head.previous);
    return this.#announce(head, true);
  }

  together(makeChanges: () => void): void {
    const isOutermost = !this.#isHoldingBack;
    this.#isHoldingBack = true;
    try {
      makeChanges();
    } finally {
      if (isOutermost) this.#tell();
    }
  }

  listen(listener: EditListener): () => void {
    if (typeof listener !== 'function')
      throw new KarstError(`listener is ${show(listener)}; it must be a function`);
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #entryFor(edit: Edit): Entry {
    const previous = this.#log.head;
    if (edit.op !== 'fell') return new Stroke(edit, previous, this.#voxelSize, this.#hamlets);
    const { box } = siteOf(edit.id) as Site;
    const center = pointBetween(box.min, box.max, 0.5);
    return { edit, previous, order: orderAfter(previous), center, influence: box };
  }

  #announce(entry: Entry, isUndo: boolean): EditChange {
    let moved: Volumes | undefined;
    const measure = (): Volumes =>
      (moved ??= isStroke(entry) ? measureMoved(entry, this.#unedited, this.#log, this.#voxelSize) : {});
    const change: EditChange = {
      edit: entry.edit,
      isUndo,
      box: isStroke(entry) ? entry.around(0) : entry.influence,
      get moved() {
        return measure();
      },
      get volume() {
        return Object.values(measure()).reduce((sum, volume) => sum + volume, 0);
      },
    };
    // A listener may edit in its turn. That change waits, so that every listener hears of them in order.
    this.together(() => this.#untold.push(change));
    return change;
  }

  /** A listener that throws keeps no other from being told. */
  #tell(): void {
    const errors: unknown[] = [];
    for (const change of this.#untold) {
      for (const listener of [...this.#listeners]) {
        try {
          listener(change);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    this.#untold.length = 0;
    this.#isHoldingBack = false;
    if (errors.length > 0) throw errors[0];
  }
}

// Makes and undoes a world's edits, and tells whoever is listening.
import type { FieldReader } from '../../field/compile.ts';
import { KarstError, show } from '../../math/error.ts';
import { type Box, boxAround } from '../../math/space.ts';
import { type Edit, parseEdit } from './edit.ts';
import type { EditLog } from './edit-log.ts';
import { measureMoved, type Volumes } from './moved.ts';
import { Stroke } from './stroke.ts';

/** An edit that was made, or undone. */
export interface EditChange {
  /** With its defaults filled in, and frozen. */
  readonly edit: Edit;
  readonly isUndo: boolean;
  /** Around its shape. Outside it, no rock has become air, and no air rock. */
  readonly box: Box;
  /** What the edit dug out or filled in. It is measured when it is first read. */
  readonly moved: Volumes;
  /** The sum of `moved`, in cubic metres. */
  readonly volume: number;
}

export type EditListener = (change: EditChange) => void;

export class Editor {
  readonly #log: EditLog;
  readonly #unedited: FieldReader;
  readonly #voxelSize: number;
  readonly #listeners = new Set<EditListener>();
  readonly #untold: EditChange[] = [];
  #isHoldingBack = false;

  constructor(log: EditLog, unedited: FieldReader, voxelSize: number) {
    this.#log = log;
    this.#unedited = unedited;
    this.#voxelSize = voxelSize;
  }

  make(edit: Edit): EditChange {
    const stroke = new Stroke(parseEdit(edit), this.#log.head, this.#voxelSize);
    this.#log.moveTo(stroke);
    return this.#announce(stroke, false);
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

  #announce(stroke: Stroke, isUndo: boolean): EditChange {
    let moved: Volumes | undefined;
    const measure = (): Volumes =>
      (moved ??= measureMoved(stroke, this.#unedited, this.#log, this.#voxelSize));
    const change: EditChange = {
      edit: stroke.edit,
      isUndo,
      box: boxAround(stroke.center, stroke.extent),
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

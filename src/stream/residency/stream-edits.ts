import type { ChunkKey } from '../../mesh/chunk.ts';
import { EditLog } from '../../world/edits/edit-log.ts';
import { netChange } from '../../world/edits/entry.ts';
import type { World } from '../../world/world.ts';
import { EditBatch, sampledBy } from './edit-batch.ts';

/** What `StreamEdits` needs of a world. One that cannot be edited needs neither of the last two. */
type EditableWorld = Pick<World, 'voxelSize'> & Partial<Pick<World, 'editLog' | 'onEdit'>>;

/**
 * A world's edits as a stream has taken them in. It takes in more only while no step is on its way, so all the
 * meshes of a step show the same edits, and those made meanwhile are meshed together, however many they are.
 */
export class StreamEdits {
  readonly log = new EditLog();
  /** How many changes the world has had since the stream began, and how many of those are in `log`. */
  made = 0;
  taken = 0;

  readonly #world: EditableWorld;
  #stopListening: (() => void) | undefined;

  constructor(world: EditableWorld) {
    this.#world = world;
    this.log.moveTo(world.editLog?.head);
  }

  /** Starts to count the world's changes, and calls `onChange` after each. */
  listen(onChange: () => void): void {
    this.#stopListening = this.#world.onEdit?.(() => {
      this.made++;
      onChange();
    });
  }

  get isBehind(): boolean {
    return this.taken < this.made;
  }

  catchUp(): EditBatch {
    this.taken = this.made;
    const { added, undone } = netChange(this.log.moveTo(this.#world.editLog?.head));
    return new EditBatch(added, undone, this.#world.voxelSize);
  }

  /** Whether any edit may affect a chunk. */
  touches(key: ChunkKey): boolean {
    return (
      this.log.head !== undefined && this.log.newestIn(sampledBy(key, this.#world.voxelSize)) !== undefined
    );
  }

  dispose(): void {
    this.#stopListening?.();
  }
}

import type { Box } from '../math/space.ts';
import { CHUNK_CELLS, type ChunkKey, chunkSize } from '../mesh/chunk.ts';
import { EditLog } from '../world/edits/edit-log.ts';
import type { Stroke } from '../world/edits/stroke.ts';
import type { World } from '../world/world.ts';

/** What `StreamEdits` needs of a world. One that cannot be edited needs neither of the last two. */
export type EditableWorld = Pick<World, 'voxelSize'> & Partial<Pick<World, 'editLog' | 'onEdit'>>;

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

  /** Returns the strokes that have come or gone. */
  catchUp(): Stroke[] {
    this.taken = this.made;
    return this.log.moveTo(this.#world.editLog?.head);
  }

  /** Whether any edit may affect a chunk. */
  touches(key: ChunkKey): boolean {
    return this.log.head !== undefined && this.log.newestIn(this.sampledBy(key)) !== undefined;
  }

  /** What a mesh's id ends in. It changes when an edit that may affect the mesh is made or undone. */
  tagOf(key: ChunkKey): string {
    const newest = this.log.head && this.log.newestIn(this.sampledBy(key));
    return newest ? `@${newest.serial}` : '';
  }

  /** A chunk's box, and its halo. */
  sampledBy({ x, y, z, level }: ChunkKey): Box {
    const size = chunkSize(level, this.#world.voxelSize);
    const [before, after] = [-size / CHUNK_CELLS, size + size / CHUNK_CELLS];
    return {
      min: [x * size + before, y * size + before, z * size + before],
      max: [x * size + after, y * size + after, z * size + after],
    };
  }

  dispose(): void {
    this.#stopListening?.();
  }
}

import type { Edit, Presence, World } from 'karst';
import type { Status } from '../ui/messages.ts';

/** A world, and where its edits go: into the browser's storage, to a host, or nowhere. */
export interface Session {
  readonly world: World;
  /** Its save's name. The player's place is kept under it too. */
  readonly name: string | undefined;
  readonly status: Status;
  /** Whether leaving now would lose an edit. */
  readonly isAtRisk: boolean;
  readonly others: ReadonlyMap<number, Presence>;
  /** Says what the player should know on arriving. */
  greet?(): void;
  /** The player is told if it does not stand. */
  edit(edit: Edit): void;
  undo(): void;
  setPresence?(presence: Presence): void;
  close?(): Promise<void>;
}

export const NOBODY: Session['others'] = new Map();

import type { World } from 'karst';
import { showNotice } from '../ui/messages.ts';
import { NOBODY, type Session } from './session.ts';

/** A world with no save behind it. Given a `refusal`, it takes no edits, and says that. */
export function unsavedSession(world: World, greet: () => void, refusal?: string): Session {
  return {
    world,
    name: undefined,
    others: NOBODY,
    status: { text: refusal ? 'Looking only' : 'Not saved', isTroubled: true },
    get isAtRisk() {
      return world.editCount > 0;
    },
    greet,
    edit: (edit) => (refusal ? showNotice(refusal) : world.edit(edit)),
    undo: () => world.undo() ?? showNotice('There is nothing to undo.'),
  };
}

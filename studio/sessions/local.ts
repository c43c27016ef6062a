// Finds the save for a world in this browser, and tells the player when there can be none.
import { listBrowserSaves, openWorld, type Recipe, SaveError } from 'karst';
import { recall } from '../memory.ts';
import { showMessage } from '../ui/messages.ts';
import { isOtherVersion, newestIn, nextIn, seriesFor } from './save-names.ts';
import { SavedSession } from './saved-session.ts';
import type { Session } from './session.ts';
import { seemsUnedited } from './unedited-saves.ts';
import { unsavedSession } from './unsaved-session.ts';

export interface LocalWorld {
  readonly label: string;
  readonly recipe: Recipe;
  readonly seed: string;
  readonly isAfresh?: boolean;
  /** Whether the player has only just changed the recipe, and so need not be told that it has changed. */
  readonly isRevision?: boolean;
}

/** What a message can offer. */
export interface Remedies {
  retry(): unknown;
  startAfresh(): unknown;
}

/** It returns `current` if that has the save already. */
export async function openLocal(
  wanted: LocalWorld,
  current: Session | undefined,
  remedies: Remedies,
): Promise<Session> {
  const { label, recipe, seed, isAfresh, isRevision } = wanted;
  // A browser save needs Web Locks, which such a page lacks.
  if (!isSecureContext) {
    const text =
      'Nothing is being saved, since this page is not from HTTPS. You can still dig, and download the save.';
    return unsavedSession(openWorld(recipe, { seed }), () => current ?? showMessage(text));
  }
  try {
    const names = await listBrowserSaves();
    const name = (isAfresh ? nextIn : newestIn)(await seriesFor(label, seed, recipe), names);
    if (name === current?.name) return current;
    const session = await SavedSession.open(name, { recipe, seed });
    const hasChanged = names.some((other) => isOtherVersion(name, other) && !seemsUnedited(other));
    if (hasChanged && !isAfresh && !isRevision && recall(`visit ${name}`) === undefined) {
      session.greet = () =>
        showMessage(
          `${label} has changed, so this is a new world. The one that you dug in is kept under Files.`,
        );
    }
    return session;
  } catch (error) {
    if (error instanceof SaveError) return withoutSave(wanted, error, remedies);
    throw error;
  }
}

function withoutSave(
  { recipe, seed }: LocalWorld,
  error: SaveError,
  { retry, startAfresh }: Remedies,
): Session {
  const world = openWorld(recipe, { seed });
  if (error.code === 'SAVE_LOCKED') {
    const text = 'This world is open in another tab. Here you see it without your edits, and cannot dig.';
    return unsavedSession(
      world,
      () => showMessage(text, { 'Try again': retry }),
      'This world is open in another tab.',
    );
  }
  if (error.code === 'SAVE_IO' || error.code === 'SAVE_DISK_FULL') {
    const text = `Nothing is being saved: ${error.message}. You can still dig, and download the save.`;
    return unsavedSession(world, () => showMessage(text, { 'Try again': retry }));
  }
  const text = `This world’s edits cannot be shown: ${error.message}. It has been left as it is.`;
  const greet = (): void => showMessage(text, { 'Start a new save beside it': startAfresh });
  return unsavedSession(world, greet, 'The save cannot be read. To dig, choose Files and Start afresh.');
}

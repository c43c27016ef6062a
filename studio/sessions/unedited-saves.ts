// Every world that is looked at gets a save, and most are left with nothing in it.
import { deleteBrowserSave, listBrowserSaves, openBrowserSave, SaveError } from 'karst';
import { recall, remember } from '../memory.ts';
import { isMadeUnasked } from './save-names.ts';
import type { Session } from './session.ts';

/** Only a hint: a page may have crashed between an edit and the note of it. */
export const seemsUnedited = (name: string): boolean => recall(`visit ${name}`)?.editCount === 0;

/** The player's place in each is kept. So is a save that is open in another tab, or cannot be read. */
export async function deleteUneditedSaves(current: string | undefined): Promise<void> {
  for (const name of (await listBrowserSaves().catch(passOver)) ?? []) {
    if (name !== current && isMadeUnasked(name) && seemsUnedited(name))
      await deleteIfUnedited(name).catch(passOver);
  }
}

/** Closes one version of a changing recipe. Unless it was dug in, it leaves neither a save nor a place behind. */
export async function closeVersion(session: Session): Promise<void> {
  const { name, world } = session;
  await session.close?.();
  if (name === undefined || !isMadeUnasked(name) || world.editCount > 0) return;
  await deleteBrowserSave(name).then(() => remember(`visit ${name}`, undefined), passOver);
}

async function deleteIfUnedited(name: string): Promise<void> {
  const save = await openBrowserSave(name);
  await save.close();
  if (save.world.editCount === 0) await deleteBrowserSave(name);
}

function passOver(error: unknown): undefined {
  if (!(error instanceof SaveError)) throw error;
}

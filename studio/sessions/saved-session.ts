import { type Edit, openBrowserSave, type Save, type SaveError, type SaveOptions, type World } from 'karst';
import { showMessage, showNotice } from '../ui/messages.ts';
import { download } from './save-files.ts';
import { NOBODY, type Session } from './session.ts';

/** A world that is kept in the browser's storage. */
export class SavedSession implements Session {
  readonly world: World;
  readonly name: string;
  readonly others = NOBODY;
  greet?: () => void;
  readonly #save: Save;

  static async open(name: string, options: Omit<SaveOptions, 'onError'> = {}): Promise<SavedSession> {
    const onError = (error: SaveError): void => session.#warn(error);
    const session: SavedSession = new SavedSession(
      name,
      await openBrowserSave(name, { ...options, onError }),
    );
    return session;
  }

  private constructor(name: string, save: Save) {
    this.world = save.world;
    this.name = name;
    this.#save = save;
  }

  get status(): Session['status'] {
    const { error, isSaved } = this.#save;
    if (error) return { text: 'Not saved', isTroubled: true };
    return { text: isSaved ? 'Saved' : 'Saving…', isTroubled: false };
  }

  get isAtRisk(): boolean {
    return !this.#save.isSaved;
  }

  edit(edit: Edit): void {
    this.world.edit(edit);
  }

  undo(): void {
    if (!this.world.undo()) showNotice('There is nothing to undo.');
  }

  close(): Promise<void> {
    return this.#save.close();
  }

  #warn(error: SaveError): void {
    const cause =
      error.code === 'SAVE_DISK_FULL' ? 'the disk, or this site’s share of it, is full' : error.message;
    showMessage(
      `Your latest edits are not saved: ${cause}. They stay in this page, and each new edit tries again.`,
      {
        'Download the save': () => download(this.world),
        'Try again': () => this.#save.flush().catch((again) => this.#warn(again)),
      },
    );
  }
}

import { deleteBrowserSave, listBrowserSaves } from 'karst';
import { FolderOpen } from 'lucide';
import { remember } from '../memory.ts';
import { download } from '../sessions/save-files.ts';
import type { Studio } from '../studio.ts';
import { byId, create } from './page.ts';
import { Drawer } from './toolbar.ts';

export function bindSaveMenu(studio: Studio): void {
  byId('download').addEventListener('click', () => studio.session && download(studio.session.world));
  byId('afresh').addEventListener('click', () => studio.startAfresh());
  const drawer = new Drawer({ label: 'Files', icon: FolderOpen }, byId('save-menu'), () => listSaves(studio));
  studio.onSaves(() => drawer.isOpen && listSaves(studio));
}

async function listSaves(studio: Studio): Promise<void> {
  // The player has been told already if there is no storage.
  const names = await listBrowserSaves().catch(() => []);
  const others = names.filter((name) => name !== studio.session?.name);
  byId('saves').replaceChildren(...others.map((name) => rowFor(name, studio)));
}

function rowFor(name: string, studio: Studio): HTMLElement {
  const row = create('div', {});
  const remove = async (): Promise<void> => {
    if (!confirm(`Delete the save “${name}” for good?`)) return;
    await deleteBrowserSave(name);
    remember(`visit ${name}`, undefined);
    await listSaves(studio);
  };
  row.append(
    create('button', {
      textContent: name,
      onclick: () => studio.open({ save: name }),
    }),
    create('button', { textContent: '×', ariaLabel: 'Delete', title: 'Delete', onclick: remove }),
  );
  return row;
}

import { presets } from 'karst';
import { Mountain } from 'lucide';
import type { Choice } from '../address.ts';
import { recall, remember } from '../memory.ts';
import { byId, canvas } from './page.ts';
import { Drawer } from './toolbar.ts';

const worldPicker = byId<HTMLSelectElement>('world');
const seedBox = byId<HTMLInputElement>('seed');
const nameBox = byId<HTMLInputElement>('name');

export function bindWorldBar(launched: string | undefined, open: (choice: Choice) => unknown): void {
  new Drawer({ label: 'World', icon: Mountain }, byId('world-menu'));
  const names = new Set([launched ?? [], Object.keys(presets)].flat());
  worldPicker.append(...[...names].map((name) => new Option(name, name)));
  const openChosen = (): unknown =>
    open({ world: worldPicker.value || undefined, seed: seedBox.value || undefined });
  byId('choice').addEventListener('submit', (event) => {
    event.preventDefault();
    openChosen();
  });
  worldPicker.addEventListener('change', openChosen);
  byId('shuffle').addEventListener('click', () => {
    seedBox.value = String(Math.floor(Math.random() * 1e6));
    openChosen();
  });

  nameBox.value = recall('name') ?? `Caver ${Math.floor(100 + Math.random() * 900)}`;
  remember('name', nameBox.value);
  nameBox.addEventListener('change', () => {
    remember('name', nameBox.value);
    canvas.focus();
  });
}

/** A stored save is of none of the listed worlds, so it leaves the picker blank. */
export function showChoice(world: string | undefined, seed: string): void {
  if (world && ![...worldPicker.options].some(({ value }) => value === world))
    worldPicker.add(new Option(world, world), 0);
  worldPicker.value = world ?? '';
  seedBox.value = seed;
  document.title = world ? `${world} · Karst` : 'Karst';
}

export const playerName = (): string => nameBox.value;

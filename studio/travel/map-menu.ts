import { Map as MapIcon } from 'lucide';
import type { Game } from '../play/game.ts';
import { byId } from '../ui/page.ts';
import { Drawer } from '../ui/toolbar.ts';
import { Atlas } from './atlas.ts';

/** Adds the Map drawer, and returns what to call in every frame. No worker starts until it is opened. */
export function bindMapMenu(): (game: Game) => void {
  let atlas: Atlas | undefined;
  const drawer = new Drawer({ label: 'Map', icon: MapIcon }, byId('map-menu'), () => atlas?.reveal());
  // On a phone it hides the place that has been reached.
  const onArrival = (): unknown => matchMedia('(pointer: coarse)').matches && drawer.close();
  byId('map-menu').querySelector('[data-action=spawn]')?.addEventListener('click', onArrival);
  return (game) => {
    if (!drawer.isOpen) return;
    atlas ??= new Atlas(game, onArrival);
    atlas.update(game);
  };
}

// What stays on the screen in play: the marker, a prompt under the crosshair, the belt and the list of keys.
import type { Action, Input } from '../input/input.ts';
import { recall, remember } from '../memory.ts';
import { isDiggable } from '../play/aim.ts';
import type { Game } from '../play/game.ts';
import type { Stage } from '../stage/stage.ts';
import { showMarker } from './marker.ts';
import { byId, canvas, setState, setText } from './page.ts';

/** Metres a second: the speed of a fall of 20 m. */
const LONG_FALL = 28;
const TORCH_WORDS = { auto: 'auto', true: 'on', false: 'off' };

export function bindHud(input: Input): void {
  byId('keys').hidden = recall('hidesKeys') ?? false;
  for (const button of document.querySelectorAll<HTMLElement>('[data-action]')) {
    button.addEventListener('click', () => {
      input.tap(button.dataset.action as Action);
      canvas.focus();
    });
  }
}

export function toggleKeys(): void {
  const hidesKeys = !byId('keys').hidden;
  byId('keys').hidden = hidesKeys;
  remember('hidesKeys', hidesKeys);
}

export function showHud(game: Game, { camera, look }: Stage, hasMouse: boolean): void {
  const { travel } = game.player;
  const { aim, radius } = game.tools;
  const hit = hasMouse && aim.hit && !aim.hit.plant && isDiggable(aim.hit) ? aim.hit : undefined;
  showMarker(hit && { center: hit.point, normal: hit.normal, radius }, camera);
  setText(byId('prompt'), hasMouse ? promptFor(game) : 'Click to play');
  setText(byId('size'), `${Number((2 * radius).toFixed(2))} m`);
  setText(byId('torch'), TORCH_WORDS[`${look.torch}`]);
  setText(byId('travel'), travel === 'fly' ? 'Walk' : 'Fly');
  setState('travel', travel);
}

function promptFor({ player, tools, session }: Game): string {
  const { hit, door } = tools.aim;
  if (player.fallSpeed > LONG_FALL) return 'F to fly';
  if (hit?.plant) return `Click to remove the ${hit.plant.species}`;
  if (!door) return '';
  const verb = session.world.doors.isOpen(door.house, door.name) ? 'close' : 'open';
  return `E to ${verb} the ${door.name === 'cellar' ? 'hatch' : 'door'}`;
}

// What stays on the screen in play: the marker, a prompt under the crosshair, the belt and the list of keys.

import {
  BrickWall,
  ChevronDown,
  ChevronUp,
  CircleDashed,
  DoorOpen,
  Feather,
  Flashlight,
  type IconNode,
  Shovel,
  Undo2,
} from 'lucide';
import type { Action, Input } from '../input/input.ts';
import type { Mouse } from '../input/mouse.ts';
import { recall, remember } from '../memory.ts';
import { isDiggable } from '../play/aim.ts';
import type { Game } from '../play/game.ts';
import type { Stage } from '../stage/stage.ts';
import { showMarker } from './marker.ts';
import { byId, canvas, iconOf, setState, setText } from './page.ts';

export type PointerMode = Mouse['mode'] | 'touch';

/** Metres a second: the speed of a fall of 20 m. */
const LONG_FALL = 28;
const TORCH_WORDS = { auto: 'auto', true: 'on', false: 'off' };

const ICONS: Partial<Record<Action, IconNode>> = {
  dig: Shovel,
  fill: BrickWall,
  up: ChevronUp,
  down: ChevronDown,
  door: DoorOpen,
  size: CircleDashed,
  undo: Undo2,
  torch: Flashlight,
  fly: Feather,
};

/** Those that are for a thumb as well as for a mouse. */
export const playButtons = document.querySelectorAll<HTMLElement>(':is(#belt, #pad) [data-action]');

export function bindHud(input: Input): void {
  byId('keys').hidden = recall('hidesKeys') ?? false;
  for (const button of document.querySelectorAll<HTMLElement>('[data-action]')) {
    const action = button.dataset.action as Action;
    const icon = ICONS[action];
    if (icon) button.prepend(iconOf(icon));
    button.addEventListener('click', () => {
      input.tap(action);
      canvas.focus();
    });
  }
}

export function toggleKeys(): void {
  const hidesKeys = !byId('keys').hidden;
  byId('keys').hidden = hidesKeys;
  remember('hidesKeys', hidesKeys);
}

export function showHud(game: Game, { camera, look }: Stage, mode: PointerMode): void {
  const { travel } = game.player;
  const { aim, radius } = game.tools;
  const hit = mode !== 'free' && aim.hit && !aim.hit.plant && isDiggable(aim.hit) ? aim.hit : undefined;
  showMarker(hit && { center: hit.point, normal: hit.normal, radius }, camera);
  setText(byId('prompt'), mode === 'free' ? '' : promptFor(game, mode === 'touch'));
  if (byId('door').hidden !== !aim.door) byId('door').hidden = !aim.door;
  setState('mouse', mode);
  setText(byId('size'), `${Number((2 * radius).toFixed(2))} m`);
  setText(byId('torch'), TORCH_WORDS[`${look.torch}`]);
  setText(byId('travel'), travel === 'fly' ? 'Walk' : 'Fly');
  setState('travel', travel);
}

function promptFor({ player, tools, session }: Game, isTouch: boolean): string {
  const { hit, door } = tools.aim;
  if (player.fallSpeed > LONG_FALL) return isTouch ? 'Fly, to stop falling' : 'F to fly';
  if (hit?.plant) return `${isTouch ? 'Dig' : 'Click'} to remove the ${hit.plant.species}`;
  if (!door || isTouch) return '';
  const verb = session.world.doors.isOpen(door.house, door.name) ? 'close' : 'open';
  return `E to ${verb} the ${door.name === 'cellar' ? 'hatch' : 'door'}`;
}

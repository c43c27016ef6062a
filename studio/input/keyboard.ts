import type { Action, Input } from './input.ts';

/** Keys by position, so that every layout has them under the left hand. */
const ACTIONS: Record<string, Action | undefined> = {
  KeyW: 'forward',
  KeyS: 'back',
  KeyA: 'left',
  KeyD: 'right',
  ArrowUp: 'forward',
  ArrowDown: 'back',
  ArrowLeft: 'left',
  ArrowRight: 'right',
  Space: 'up',
  KeyC: 'down',
  KeyQ: 'down',
  ShiftLeft: 'run',
  ShiftRight: 'run',
  KeyR: 'size',
  KeyZ: 'undo',
  KeyE: 'door',
  KeyO: 'door',
  KeyT: 'torch',
  KeyF: 'fly',
  KeyH: 'keys',
  KeyV: 'cells',
  KeyX: 'freeze',
};

/** Keys count only while the world has the focus, so typing a seed moves nobody. */
export function listenToKeyboard(surface: HTMLElement, input: Input): void {
  surface.addEventListener('keydown', (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const action = isShortcut ? event.key === 'z' && 'undo' : ACTIONS[event.code];
    if (!action) return;
    event.preventDefault();
    if (action === 'undo') input.tap(action);
    else if (!event.repeat) input.press(action);
  });
  surface.addEventListener('keyup', ({ code }) => {
    const action = ACTIONS[code];
    if (action) input.release(action);
  });
  surface.addEventListener('blur', () => input.releaseAll());
}

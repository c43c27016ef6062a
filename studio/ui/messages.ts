// Three ways to tell the player something: a status that is always there, a notice that fades, and a message that stays.
import { byId, canvas, create, setText } from './page.ts';

export interface Status {
  readonly text: string;
  readonly isTroubled: boolean;
}

const NOTICE_MS = 4000;

export function showStatus({ text, isTroubled }: Status): void {
  setText(byId('status'), text);
  byId('status').dataset.troubled = String(isTroubled);
}

export function showNotice(text: string): void {
  const notice = byId('notice');
  setText(notice, text);
  for (const fade of notice.getAnimations()) fade.cancel();
  notice.animate({ opacity: [1, 1, 0], offset: [0, 0.85] }, NOTICE_MS);
}

/** Each choice is a button, which also puts the message away. */
export function showMessage(text: string, choices: Record<string, () => unknown> = {}): void {
  const buttons = Object.entries({ ...choices, Close: () => {} }).map(([textContent, choose]) =>
    create('button', {
      textContent,
      onclick() {
        clearMessage();
        canvas.focus();
        return choose();
      },
    }),
  );
  byId('message').replaceChildren(create('p', { textContent: text }), ...buttons);
  byId('message').hidden = false;
  document.exitPointerLock?.();
}

export function showError(error: unknown): void {
  showMessage(error instanceof Error ? error.message : String(error));
}

export function clearMessage(): void {
  byId('message').hidden = true;
}

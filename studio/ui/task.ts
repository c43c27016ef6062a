import { byId, create } from './page.ts';

/** A card that says what long job is under way, and how far it has come. Several may show at once. */
export class Task {
  readonly #card = create('div', { className: 'task panel' });
  readonly #text = create('span', {});
  readonly #bar = create('progress', {});

  /** With `cancel`, it has a button that calls that. */
  constructor(text: string, cancel?: () => unknown) {
    this.#card.append(this.#text, this.#bar);
    if (cancel) this.#card.append(create('button', { textContent: 'Cancel', onclick: cancel }));
    this.update(text);
    byId('words').append(this.#card);
  }

  /** `share` runs from 0 to 1. Without it, the bar says only that work goes on. */
  update(text: string, share?: number): void {
    this.#text.textContent = this.#bar.ariaLabel = text;
    if (share === undefined) this.#bar.removeAttribute('value');
    else this.#bar.value = share;
  }

  end(): void {
    this.#card.remove();
  }
}

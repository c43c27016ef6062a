import { byId, create } from '../ui/page.ts';

/** A line of the Files drawer for a file that is in the world, with a button that takes it out again. */
export class ShelfRow {
  readonly #element = create('div', { className: 'shelved stack', role: 'group' });

  constructor(name: string, undoLabel: string, undo: () => void, ...controls: HTMLElement[]) {
    const onclick = (): void => {
      this.remove();
      undo();
    };
    const heading = create('header', {});
    heading.append(
      create('span', { textContent: name, title: name }),
      create('button', { textContent: undoLabel, onclick }),
    );
    this.#element.ariaLabel = name;
    this.#element.append(heading, ...controls);
    byId('shelf').append(this.#element);
  }

  remove(): void {
    this.#element.remove();
  }
}

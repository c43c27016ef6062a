// The row of buttons at the top of the page, and the drawers that they open, one at a time.
import { type IconNode, X } from 'lucide';
import { byId, canvas, create, iconOf } from './page.ts';

interface Tool {
  /** A word or two. A narrow window shows only the icon. */
  readonly label: string;
  readonly icon: IconNode;
}

const toolbar = byId('toolbar');
let opened: Drawer | undefined;

/** A panel under the toolbar, or a sheet at the bottom of a phone. It stays open while the player looks around. */
export class Drawer {
  readonly #button: HTMLButtonElement;
  readonly #panel: HTMLElement;
  readonly #onOpen: (() => unknown) | undefined;

  /** Adds its button to the toolbar, and moves `content` into the drawer, where it scrolls. */
  constructor({ label, icon }: Tool, content: HTMLElement, onOpen?: () => unknown) {
    this.#onOpen = onOpen;
    this.#button = toolButton({ label, icon }, () => (this.isOpen ? this.#dismiss() : this.open()));
    this.#button.ariaExpanded = 'false';
    byId('divider').before(this.#button);

    const hide = create('button', { className: 'plain', ariaLabel: 'Hide', onclick: () => this.#dismiss() });
    hide.append(iconOf(X));
    const header = create('header', {});
    header.append(create('h2', { textContent: label }), hide);
    const body = create('div', {});
    body.append(content);
    this.#panel = create('section', { className: 'drawer panel', hidden: true });
    this.#panel.append(header, body);
    toolbar.after(this.#panel);
    new ResizeObserver(() => {
      // The style sheet lifts the world over a phone's sheet by this.
      document.body.style.setProperty('--drawer-height', `${opened ? opened.#panel.offsetHeight : 0}px`);
    }).observe(this.#panel);
    for (const part of [this.#button, this.#panel])
      part.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#dismiss());
  }

  get isOpen(): boolean {
    return opened === this;
  }

  open(): void {
    opened?.close();
    opened = this;
    this.#panel.hidden = false;
    this.#button.ariaExpanded = 'true';
    this.#onOpen?.();
  }

  close(): void {
    if (this.isOpen) opened = undefined;
    this.#panel.hidden = true;
    this.#button.ariaExpanded = 'false';
  }

  #dismiss(): void {
    this.close();
    canvas.focus();
  }
}

/** Adds a button that acts at once, after those that open drawers. */
export function addButton(tool: Tool, act: () => unknown): HTMLButtonElement {
  return toolbar.appendChild(toolButton(tool, act));
}

function toolButton({ label, icon }: Tool, onclick: () => unknown): HTMLButtonElement {
  const button = create('button', { className: 'plain', ariaLabel: label, title: label, onclick });
  button.append(iconOf(icon), create('span', { textContent: label }));
  return button;
}

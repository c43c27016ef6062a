import type { Recipe, RecipeInput } from 'karst';
import { Pane } from 'tweakpane';
import { isSameRecipe } from '../shelf.ts';
import type { Studio } from '../studio.ts';
import { copyText } from '../ui/clipboard.ts';
import { create, setText } from '../ui/page.ts';
import { Controls } from './controls.ts';
import { tuned, untuned } from './labels.ts';
import { type Data, RECIPE } from './schema.ts';
import { moduleOf } from './source.ts';
import './panel.css';

/** Building a world would make a slider stutter, so that waits for the hand to rest. */
const REST_MS = 250;
const MOST_UNDOS = 100;
const HINTS = {
  tunable: 'Point at a setting, or touch it, to see what it does.',
  readOnly: 'A save or a shared world keeps its recipe. Copy it out to make another world from it.',
};

/** Tunes a draft of the recipe on show. A draft that is refused stays, so that it can be mended. */
export class Panel {
  readonly #studio: Studio;
  readonly #tree = create('div', { className: 'tree' });
  readonly #hint = create('p', { className: 'hint' });
  readonly #undo = create('button', { textContent: 'Undo', onclick: () => this.#takeBack() });
  readonly #reset = create('button', { textContent: 'Reset', onclick: () => this.#replace(this.#original) });
  readonly #expanded = new Set(['/ops', '/ops/terrain', '/ops/terrain/height']);
  /** The drafts that have been tried, oldest first. */
  #history: Data[] = [];
  #draft: Data = {};
  #pane: Pane | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The label of the world that the draft is of. It is none for one that cannot be tuned. */
  #label: string | undefined;
  /** The recipe that was on show when the panel last heard. */
  #shown: Recipe | undefined;

  constructor(content: HTMLElement, studio: Studio) {
    this.#studio = studio;
    const copier = (textContent: string, textOf: (recipe: Recipe) => string): HTMLElement =>
      create('button', { textContent, onclick: () => this.#shown && copyText(textOf(this.#shown)) });
    const buttons = create('div', { className: 'row' });
    buttons.append(this.#undo, this.#reset, copier('Copy world.ts', moduleOf), copier('Copy JSON', jsonOf));
    const foot = create('footer', { className: 'stack' });
    foot.append(this.#hint, buttons);
    content.append(this.#tree, foot);
    for (const type of ['pointerover', 'focusin'])
      this.#tree.addEventListener(type, ({ target }) => this.#explain(target));
    studio.onWorld((cause) => this.#follow(cause === this));
    this.#follow(false);
  }

  get #original(): Recipe | undefined {
    return this.#label === undefined ? undefined : this.#studio.shelf.find(this.#label);
  }

  /** A world that came from elsewhere replaces the draft. */
  #follow(isOwn: boolean): void {
    const { session, label } = this.#studio;
    this.#shown = session?.world.recipe;
    if (isOwn || !this.#shown) return;
    clearTimeout(this.#timer);
    const origin = label && untuned(label);
    if (origin !== this.#label) this.#history = [];
    this.#label = origin;
    this.#draft = copyOf(this.#shown);
    this.#note();
    this.#build();
    setText(this.#hint, origin === undefined ? HINTS.readOnly : HINTS.tunable);
  }

  #build(): void {
    const { activeElement } = document;
    const focused = this.#tree.contains(activeElement) ? nameOf(activeElement as HTMLElement) : undefined;
    const last = this.#pane;
    // The new one comes before the old one goes, so that the drawer does not scroll.
    this.#pane = new Pane({ container: this.#tree });
    new Controls({
      isReadOnly: this.#label === undefined,
      expanded: this.#expanded,
      onTune: () => this.#trySoon(),
      onReshape: () => this.#replace(this.#draft),
    }).addKeys(this.#pane, this.#draft, RECIPE);
    last?.dispose();
    const controls = [...this.#tree.querySelectorAll<HTMLElement>('[aria-label]')];
    controls.find((control) => nameOf(control) === focused)?.focus({ preventScroll: true });
  }

  #replace(draft: object | undefined): void {
    this.#draft = copyOf(draft);
    // The control that asked is still in its event.
    queueMicrotask(() => this.#build());
    this.#trySoon();
  }

  #takeBack(): void {
    this.#note();
    this.#history.pop();
    this.#replace(this.#history.at(-1));
    this.#note();
  }

  #trySoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#try(), REST_MS);
  }

  #try(): void {
    if (this.#label === undefined) return;
    this.#note();
    const label = isSameRecipe(this.#draft, this.#original) ? this.#label : tuned(this.#label);
    void this.#studio.showRecipe(copyOf(this.#draft) as RecipeInput, {
      label,
      keepsCamera: true,
      cause: this,
    });
  }

  #note(): void {
    if (!isSameRecipe(this.#draft, this.#history.at(-1)))
      this.#history = [...this.#history.slice(-MOST_UNDOS), copyOf(this.#draft)];
    this.#undo.disabled = this.#label === undefined || this.#history.length < 2;
    this.#reset.disabled = !this.#original || isSameRecipe(this.#draft, this.#original);
  }

  #explain(target: EventTarget | null): void {
    const hint = (target as Element).closest<HTMLElement>('[data-hint]')?.dataset.hint;
    if (hint) setText(this.#hint, hint);
  }
}

/** Unlike `structuredClone`, it shares text, of which a heightmap has megabytes. */
function copyOf(value: unknown): Data {
  if (typeof value !== 'object' || !value) return value as never;
  if (Array.isArray(value)) return value.map(copyOf) as never;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copyOf(inner)]));
}

const jsonOf = (recipe: Recipe): string => `${JSON.stringify(recipe, null, 2)}\n`;

const nameOf = (control: HTMLElement): string =>
  `${control.closest<HTMLElement>('[data-path]')?.dataset.path} ${control.ariaLabel}`;

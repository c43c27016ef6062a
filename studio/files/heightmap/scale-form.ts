import type { ScaleOptions } from 'karst/import';
import { canvas, create } from '../../ui/page.ts';
import { fieldOf, numberInput } from '../fields.ts';
import type { Question } from './heightmap.worker.ts';
import { type Field, LABELS } from './labels.ts';

type Control = HTMLInputElement | HTMLSelectElement;

/** What is offered when a file leaves them open: hills that can be walked. */
const OFFERS: Partial<Record<Field, readonly number[]>> = { spacing: [10], range: [0, 600] };
/** The names of the files that a field applies to, unless it applies to all. */
const APPLIES_TO: Partial<Record<Field, RegExp>> = {
  size: /\.(raw|r16|hgt)$/i,
  byteOrder: /\.(raw|r16|hgt)$/i,
  heightUnit: /\.tiff?$/i,
};

/** Asks how to read a heightmap. It keeps its answers from one question to the next. */
export class ScaleForm {
  readonly #dialog = create('dialog', { id: 'scale', className: 'panel' });
  readonly #words = create('p', { className: 'hint' });
  readonly #controls: Record<Field, Control[]> = {
    spacing: pairOf(['X', 'Z, if other'], { min: 0.001, max: 100_000 }),
    range: pairOf(['low', 'high'], { min: -1e6, max: 1e6 }),
    size: pairOf(['columns', 'rows'], { min: 2, max: 1e8, isWhole: true }),
    byteOrder: [choiceOf('little', 'big')],
    heightUnit: [choiceOf('metres', 'feet')],
  };

  constructor(name: string) {
    const fields = (Object.keys(LABELS) as Field[]).filter((field) => APPLIES_TO[field]?.test(name) ?? true);
    const buttons = create('div', { className: 'row' });
    // The first that submits is the one that Enter presses.
    buttons.append(
      create('button', { textContent: 'Make it the world', value: 'import' }),
      create('button', { textContent: 'Cancel', type: 'button', onclick: () => this.#dialog.close() }),
    );
    const form = create('form', { method: 'dialog', className: 'stack', oninput: () => this.#checkPairs() });
    form.append(
      create('h2', { textContent: name }),
      this.#words,
      ...fields.map((field) => fieldOf(LABELS[field], ...this.#controls[field])),
      buttons,
    );
    for (const field of fields) {
      for (const control of this.#controls[field])
        if ('placeholder' in control) control.ariaLabel = `${LABELS[field]}: ${control.placeholder}`;
    }
    this.#dialog.ariaLabel = `The scale of ${name}`;
    this.#dialog.append(form);
  }

  get scale(): ScaleOptions {
    const { spacing, range, size, byteOrder, heightUnit } = this.#controls;
    const pairIn = ([first, second]: Control[]): [number, number] | undefined =>
      first.value === '' ? undefined : [Number(first.value), Number(second.value || first.value)];
    return {
      spacing: pairIn(spacing),
      range: pairIn(range),
      size: pairIn(size),
      byteOrder: (byteOrder[0].value || undefined) as ScaleOptions['byteOrder'],
      heightUnit: (heightUnit[0].value || undefined) as ScaleOptions['heightUnit'],
    };
  }

  get isBlank(): boolean {
    return Object.values(this.scale).every((value) => value === undefined);
  }

  /** Gives false if the player cancels. */
  async ask({ message, wanted }: Question): Promise<boolean> {
    const dialog = this.#dialog;
    // The heading names the file.
    const words = message.replace(`cannot import ${dialog.querySelector('h2')?.textContent}: `, '');
    this.#words.textContent = `${words[0].toUpperCase()}${words.slice(1).replace(/\.?$/, '.')}`;
    for (const field of wanted.filter((each) => this.scale[each] === undefined))
      for (const [at, offer] of OFFERS[field]?.entries() ?? [])
        this.#controls[field][at].value = String(offer);
    this.#checkPairs();

    document.exitPointerLock?.();
    document.body.append(dialog);
    dialog.returnValue = '';
    dialog.showModal();
    this.#controls[wanted[0]]?.[0].focus();
    await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
    dialog.remove();
    canvas.focus();
    return dialog.returnValue === 'import';
  }

  /** Half a pair is no answer, except that one spacing does for both ways. */
  #checkPairs(): void {
    const { spacing, range, size } = this.#controls;
    for (const [first, second] of [spacing, range, size]) {
      first.required = second.value !== '';
      second.required = first.value !== '' && first !== spacing[0];
    }
    const [low, high] = this.scale.range ?? [0, 1];
    range[1].setCustomValidity(low < high ? '' : 'The second height must be above the first.');
  }
}

function pairOf(placeholders: readonly string[], settings: Parameters<typeof numberInput>[0]): Control[] {
  return placeholders.map((placeholder) => Object.assign(numberInput(settings), { placeholder }));
}

function choiceOf(...values: string[]): Control {
  const select = create('select', {});
  select.append(new Option('as the file suggests', ''), ...values.map((value) => new Option(value)));
  return select;
}

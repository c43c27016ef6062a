// Builds Tweakpane's controls for a draft of a recipe. They change the draft in place.
import { ArrowDown, ArrowUp, type IconNode, Plus, X } from 'lucide';
import type { BladeApi, FolderApi, ListBladeApi } from 'tweakpane';
import { create, iconOf } from '../ui/page.ts';
import { addNumber } from './number-control.ts';
import { type Data, isOpaque, keysOf, kindOf, kindsIn, opOf, type Schema, starterOf } from './schema.ts';

export interface ControlOptions {
  readonly isReadOnly: boolean;
  /** The paths of the folders that are open. It is kept up to date. */
  readonly expanded: Set<string>;
  /** A value has changed, and may go on changing. */
  onTune(): void;
  /** Something has been added, removed or moved, so the controls must be built again. */
  onReshape(): void;
}

/** Where a value is in the draft. `path` names it in a way that survives a move. */
interface Slot {
  readonly holder: Data;
  readonly key: string;
  readonly schema: Schema;
  readonly label: string;
  readonly path: string;
}

type Action = readonly [name: string, icon: IconNode, act: (() => unknown) | false];

const isLeaf = (schema: Schema): boolean => isOpaque(schema) || !(schema.properties || schema.items);
const isFolder = (schema: Schema): boolean => !isLeaf(schema) && !Array.isArray(schema.items);

export class Controls {
  readonly #options: ControlOptions;

  constructor(options: ControlOptions) {
    this.#options = options;
  }

  addKeys(folder: FolderApi, holder: Data, schema: Schema, parent = ''): void {
    const keys = keysOf(schema).sort(([, a], [, b]) => Number(isFolder(a)) - Number(isFolder(b)));
    for (const [key, inner] of keys) {
      const slot = { holder, key, schema: inner, label: key, path: `${parent}/${key}` };
      const isOptional = inner.default === undefined && !schema.required?.includes(key);
      if (holder[key] === undefined) this.#addUnset(folder, slot);
      else this.#add(folder, slot, isOptional ? [['Remove', X, () => delete holder[key]]] : []);
    }
  }

  #add(folder: FolderApi, slot: Slot, actions: readonly Action[]): void {
    const { holder, key, schema, label } = slot;
    if (isFolder(schema)) {
      this.#dress(this.#addFolder(folder, slot), slot, actions);
    } else if (Array.isArray(schema.items)) {
      const ends = schema.title?.split(' and ') ?? ['low', 'high'];
      for (const [index, end] of schema.items.entries()) {
        const inner = {
          ...end,
          description: schema.description,
          default: (schema.default as number[])?.[index],
        };
        const part = { holder: holder[key] as Data, key: `${index}`, label: `${label} ${ends[index]}` };
        this.#add(folder, { ...slot, ...part, schema: inner }, index === 0 ? actions : []);
      }
    } else {
      this.#dress(this.#addLeaf(folder, slot), slot, actions);
    }
  }

  #addLeaf(folder: FolderApi, { holder, key, schema, label }: Slot): BladeApi {
    if (isOpaque(schema)) {
      const { nodes } = holder[key] as { nodes?: unknown[] };
      return addRemark(folder, label, nodes ? `a field of ${nodes.length} nodes` : 'packed data');
    }
    const options = schema.enum?.map((value) => ({ text: value, value }));
    // Tweakpane would take any text that looks like a colour for one.
    const view = schema.maxLength ? 'text' : undefined;
    const control =
      schema.minimum === undefined
        ? folder.addBinding(holder, key, { label, options, view, picker: 'inline' })
        : addNumber(folder, holder, key, schema, label);
    control.disabled = this.#options.isReadOnly;
    return control.on('change', () => this.#options.onTune());
  }

  #addUnset(folder: FolderApi, slot: Slot): void {
    const { holder, key, schema, path } = slot;
    const starter = starterOf(schema, key);
    if (starter === undefined) return;
    const add = (): void => {
      holder[key] = starter;
      this.#options.expanded.add(path);
    };
    this.#dress(addRemark(folder, key, 'none'), slot, [['Add', Plus, add]]);
  }

  /** It is filled when it is first opened: a large recipe has a thousand controls. */
  #addFolder(parent: FolderApi, slot: Slot): FolderApi {
    const { holder, key, schema, label, path } = slot;
    const { expanded } = this.#options;
    const folder = parent.addFolder({ title: label, expanded: expanded.has(path) });
    const fill = (): void => {
      if (!folder.expanded) return void expanded.delete(path);
      expanded.add(path);
      if (folder.children.length > 0) return;
      if (schema.properties) this.addKeys(folder, holder[key] as Data, schema, path);
      else this.#addItems(folder, holder[key] as unknown[], slot);
    };
    fill();
    return folder.on('fold', fill);
  }

  #addItems(folder: FolderApi, items: unknown[], list: Slot): void {
    const { minItems = 0, maxItems = Infinity } = list.schema;
    const move = (from: number, to: number): unknown => items.splice(to, 0, ...items.splice(from, 1));
    for (const [index, label] of labelsOf(items).entries()) {
      const schema = { description: list.schema.description, ...kindOf(list.schema, items[index]) };
      const slot = {
        holder: items as unknown as Data,
        key: `${index}`,
        schema,
        label,
        path: `${list.path}/${label}`,
      };
      this.#add(folder, slot, [
        ['Move up', ArrowUp, index > 0 && (() => move(index, index - 1))],
        ['Move down', ArrowDown, index < items.length - 1 && (() => move(index, index + 1))],
        ['Remove', X, items.length > minItems && (() => items.splice(index, 1))],
      ]);
    }
    if (items.length < maxItems && !this.#options.isReadOnly) this.#addAdder(folder, items, list);
  }

  #addAdder(folder: FolderApi, items: unknown[], { schema, key, path }: Slot): void {
    const starters = kindsIn(schema).map((kind) => starterOf(kind, freeName(key, items)));
    const add = (index: number): void => {
      items.push(starters[index]);
      this.#options.expanded.add(`${path}/${labelsOf(items).at(-1)}`);
      this.#options.onReshape();
    };
    if (starters.length === 1)
      return void folder.addButton({ title: `Add to ${key}` }).on('click', () => add(0));
    const ops = kindsIn(schema)
      .flatMap((kind, value) => (starters[value] ? { text: opOf(kind) as string, value } : []))
      .sort((a, b) => a.text.localeCompare(b.text));
    const options = [{ text: 'Add an op…', value: -1 }, ...ops];
    const picker = folder.addBlade({ view: 'list', options, value: -1 }) as ListBladeApi<number>;
    picker.on('change', ({ value }) => add(value));
    nameControlIn(picker.element, `Add to ${key}`);
  }

  /** Gives a row its hint, its name for assistive tools, and its buttons. */
  #dress({ element }: BladeApi, { schema, label, path }: Slot, actions: readonly Action[]): void {
    Object.assign(element.dataset, { path, hint: hintOf(label, schema) });
    if (isLeaf(schema)) nameControlIn(element, label);
    if (this.#options.isReadOnly || actions.length === 0) return;
    const row = element.appendChild(create('div', { className: 'actions' }));
    for (const [name, icon, act] of actions) {
      const onclick = (): void => {
        if (act) act();
        this.#options.onReshape();
      };
      const button = create('button', {
        className: 'plain',
        title: name,
        ariaLabel: `${name}: ${label}`,
        disabled: !act,
        onclick,
      });
      row.appendChild(button).append(iconOf(icon));
    }
  }
}

function addRemark(folder: FolderApi, label: string, text: string): BladeApi {
  return folder.addBinding({ text }, 'text', { label, readonly: true, interval: 0 });
}

function nameControlIn(element: HTMLElement, name: string): void {
  element.querySelector('input, select')?.setAttribute('aria-label', name);
}

/** An item goes by its op or its name, and one with neither by its number. */
function labelsOf(items: readonly unknown[]): string[] {
  const names = (items as Data[]).map(({ op, name }, index) => `${op ?? name ?? index + 1}`);
  return names.map((name, index) => {
    const count = names.slice(0, index + 1).filter((other) => other === name).length;
    return count > 1 ? `${name} #${count}` : name;
  });
}

function freeName(stem: string, items: readonly unknown[]): string {
  const taken = labelsOf(items);
  let number = items.length + 1;
  while (taken.includes(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

function hintOf(label: string, schema: Schema): string {
  const { description = '', minimum, maximum, default: usual } = schema;
  const facts = [
    description.replace(/ See \[.*$/, '').replaceAll('`', ''),
    minimum === undefined ? '' : `From ${minimum.toLocaleString('en')} to ${maximum?.toLocaleString('en')}.`,
    usual === undefined || !isLeaf(schema) ? '' : `The default is ${usual}.`,
  ];
  return `${label}: ${facts.filter(Boolean).join(' ')}`;
}

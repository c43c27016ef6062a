// Text reaches the page only as text, never as markup.
import { createElement, type IconNode } from 'lucide';

export const byId = <Type extends Element = HTMLElement>(id: string): Type =>
  document.getElementById(id) as Element as Type;

export const canvas = byId<HTMLCanvasElement>('view');

/** It may be called in every frame: the same text again costs no layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export const iconOf = (icon: IconNode): SVGElement =>
  createElement(icon, { class: 'icon', 'aria-hidden': 'true' });

/** The style sheet shows and hides controls by these. */
export function setState(name: 'mouse' | 'travel' | 'company', value: string): void {
  if (document.body.dataset[name] !== value) document.body.dataset[name] = value;
}

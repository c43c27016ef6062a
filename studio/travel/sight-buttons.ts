// How a sight shows on the page: as a pin on the map, and as a row in the list.
import type { Vec3 } from 'karst';
import {
  ArrowDownToLine,
  ArrowUpFromLine,
  CircleDot,
  DoorClosed,
  Flag,
  House,
  type IconNode,
  Waves,
} from 'lucide';
import { create, iconOf } from '../ui/page.ts';
import { angleBetween, levelDistance } from './bearings.ts';
import type { Sight, SightKind } from './sights.ts';

const ICONS: Record<SightKind, IconNode> = {
  mouth: [['path', { d: 'M2 20C3 10 7 5 12 5s9 5 10 15h-6v-3a4 4 0 0 0-8 0v3z' }]],
  lake: Waves,
  hamlet: House,
  house: DoorClosed,
  landing: Flag,
  room: CircleDot,
  up: ArrowUpFromLine,
  down: ArrowDownToLine,
};
/** By eighths of a turn from +X. The top of the map is north. */
const POINTS = ['E', 'SE', 'S', 'SW', 'W', 'NW', 'N', 'NE'];

export function pinFor({ kind, name }: Sight, onclick: () => unknown): HTMLButtonElement {
  // The list serves the keyboard.
  const pin = create('button', {
    className: `pin ${kind}`,
    title: name,
    ariaLabel: name,
    tabIndex: -1,
    onclick,
  });
  pin.append(iconOf(ICONS[kind]));
  return pin;
}

export function rowFor(
  { kind, name, position }: Sight,
  eye: Vec3,
  onclick: () => unknown,
): HTMLButtonElement {
  const metres = levelDistance(eye, position);
  const distance = metres < 995 ? `${Math.round(metres / 10) * 10} m` : `${(metres / 1000).toFixed(1)} km`;
  const point = POINTS.at(Math.round((angleBetween(eye, position) * 4) / Math.PI));
  const row = create('button', { className: `plain ${kind}`, onclick });
  row.append(
    iconOf(ICONS[kind]),
    create('span', { textContent: name }),
    create('span', { className: 'hint', textContent: metres < 5 ? 'here' : `${distance} ${point}` }),
  );
  return row;
}

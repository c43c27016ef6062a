import { QUALITIES, type Quality, WEATHERS, type WeatherKind } from 'karst/three';
import { SunMedium } from 'lucide';
import type { Look } from '../stage/stage.ts';
import { byId, canvas } from './page.ts';
import { Drawer } from './toolbar.ts';

const hour = byId<HTMLInputElement>('hour');
const weather = byId<HTMLSelectElement>('weather');
const quality = byId<HTMLSelectElement>('quality');
const BOXES = [
  ['animates', byId<HTMLInputElement>('animate')],
  ['showsCells', byId<HTMLInputElement>('cells')],
  ['isFrozen', byId<HTMLInputElement>('freeze')],
] as const;

export function bindViewMenu(adjust: (changes: Partial<Look>) => void): void {
  new Drawer({ label: 'View', icon: SunMedium }, byId('view-menu'));
  weather.append(...WEATHERS.map((name) => new Option(name)));
  quality.append(...QUALITIES.map((name) => new Option(name)));
  const bind = (control: HTMLElement, read: () => Partial<Look>): void =>
    control.addEventListener('change', () => {
      adjust(read());
      canvas.focus();
    });
  bind(weather, () => ({ weather: weather.value as WeatherKind }));
  bind(quality, () => ({ quality: quality.value as Quality }));
  for (const [name, box] of BOXES) bind(box, () => ({ [name]: box.checked }));
  hour.addEventListener('input', () => adjust({ hour: hour.valueAsNumber }));
  hour.addEventListener('pointerup', () => canvas.focus());
}

export function showLook(look: Look): void {
  hour.value = String(look.hour);
  weather.value = look.weather;
  quality.value = look.quality;
  for (const [name, box] of BOXES) box.checked = look[name];
}

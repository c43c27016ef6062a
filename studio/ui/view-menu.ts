import { QUALITIES, WEATHERS, type WeatherKind } from 'karst/three';
import { CloudRain, type IconNode, Snowflake, Sun, SunMedium } from 'lucide';
import type { Look } from '../stage/stage.ts';
import { byId, create, iconOf } from './page.ts';
import { Drawer } from './toolbar.ts';

const WEATHER_ICONS: Record<WeatherKind, IconNode> = { clear: Sun, rain: CloudRain, snow: Snowflake };

const hour = byId<HTMLInputElement>('hour');
const BOXES = [
  ['animates', byId<HTMLInputElement>('animate')],
  ['showsCells', byId<HTMLInputElement>('cells')],
  ['isFrozen', byId<HTMLInputElement>('freeze')],
] as const;

export function bindViewMenu(adjust: (changes: Partial<Look>) => void): void {
  new Drawer({ label: 'View', icon: SunMedium }, byId('view-menu'));
  for (const weather of WEATHERS)
    addChoice('weather', weather, () => adjust({ weather })).prepend(iconOf(WEATHER_ICONS[weather]));
  for (const quality of QUALITIES) addChoice('quality', quality, () => adjust({ quality }));
  for (const [name, box] of BOXES) box.addEventListener('change', () => adjust({ [name]: box.checked }));
  hour.addEventListener('input', () => adjust({ hour: hour.valueAsNumber }));
}

export function showLook(look: Look): void {
  hour.value = String(look.hour);
  hour.disabled = look.hdri !== undefined;
  const minutes = Math.round(60 * (look.hour ?? hour.valueAsNumber));
  byId('clock').textContent = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
  for (const group of ['weather', 'quality'] as const) {
    for (const button of byId(group).querySelectorAll('button'))
      button.ariaPressed = String(button.value === look[group]);
  }
  for (const [name, box] of BOXES) box.checked = look[name];
}

function addChoice(group: string, value: string, choose: () => void): HTMLButtonElement {
  const button = create('button', { value, textContent: value });
  button.onclick = () => button.ariaPressed === 'true' || choose();
  return byId(group).appendChild(button);
}

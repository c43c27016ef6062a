import type { StudioLaunch } from 'karst/node';
import { Link } from 'lucide';
import { recall, remember } from '../memory.ts';
import type { Stage } from '../stage/stage.ts';
import type { Studio } from '../studio.ts';
import { copyText } from '../ui/clipboard.ts';
import { create, setText } from '../ui/page.ts';
import { Drawer } from '../ui/toolbar.ts';
import { invitationTo, linkTo } from './link.ts';

/** The link follows the player while the drawer is open. */
const REFRESH_MS = 1000;
const THIS_MACHINE = ['127.0.0.1', 'localhost', '[::1]'];

const NOTES = {
  world: 'It opens this world at this place, hour and weather. It carries no edits, models or HDRI.',
  local: 'It works only where Karst is running on this port. For anyone else, give the site of a studio.',
  invitation: 'It joins this shared world, at this place.',
  withToken: 'Anyone who has this link can join and dig.',
  withoutToken: 'Nobody can join by this link without the token.',
};

export function bindShareDrawer(studio: Studio, stage: Stage, { shared, world: served }: StudioLaunch): void {
  const token = new URLSearchParams(location.search).get('token') ?? undefined;
  const link = create('input', { id: 'link', readOnly: true, onfocus: () => link.select() });
  const site = create('input', { value: recall('site') ?? '', placeholder: location.host, inputMode: 'url' });
  const givesToken = create('input', { type: 'checkbox' });
  const tokenRow = labelled('check', 'Include the token', givesToken);
  const note = create('p', { id: 'link-note', className: 'hint' });
  const copy = create('button', {
    textContent: 'Copy the link',
    onclick: () => refresh().then(() => copyText(link.value)),
  });
  const content = create('div', { className: 'stack' });
  content.append(labelled('field', 'Link', link), labelled('field', 'Site', site), tokenRow, note, copy);

  async function describe(): Promise<[link: string, ...notes: string[]]> {
    const { game, label = served ?? 'save' } = studio;
    if (!game) return ['', 'No world is open.'];
    const sight = { hour: stage.look.hour, weather: stage.look.weather, place: game.player.place };
    const base = site.value.trim();
    if (shared && !base) {
      const warnings = token ? [givesToken.checked ? NOTES.withToken : NOTES.withoutToken] : [];
      return [invitationTo(sight, givesToken.checked ? token : undefined), NOTES.invitation, ...warnings];
    }
    const href = await linkTo(base || location.href, game.session.world, label, sight);
    return [href, NOTES.world, ...(THIS_MACHINE.includes(new URL(href).hostname) ? [NOTES.local] : [])];
  }

  async function refresh(): Promise<void> {
    tokenRow.hidden = !shared || !token || site.value.trim() !== '';
    const [href, ...notes] = await describe().catch((error: Error) => ['', error.message]);
    if (link.value !== href) link.value = href;
    copy.disabled = href === '';
    setText(note, notes.join(' '));
  }

  const drawer = new Drawer({ label: 'Share', icon: Link }, content, () => {
    // Each invitation is asked for anew.
    givesToken.checked = false;
    return refresh();
  });
  content.addEventListener('input', () => {
    remember('site', site.value || undefined);
    void refresh();
  });
  setInterval(() => drawer.isOpen && refresh(), REFRESH_MS);
}

function labelled(className: string, textContent: string, control: HTMLElement): HTMLElement {
  const label = create('label', { className, textContent });
  label.append(control);
  return label;
}

import { SlidersHorizontal } from 'lucide';
import type { Studio } from '../studio.ts';
import { create } from '../ui/page.ts';
import { Drawer } from '../ui/toolbar.ts';
import type { Panel } from './panel.ts';

/** The panel, with Tweakpane and the schema, is loaded when the drawer is first opened. */
export function bindDesignDrawer(studio: Studio): void {
  const content = create('div', { id: 'design' });
  let panel: Panel | undefined;
  new Drawer({ label: 'Design', icon: SlidersHorizontal }, content, async () => {
    const { Panel } = await import('./panel.ts');
    if (!panel) panel = new Panel(content, studio);
  });
}

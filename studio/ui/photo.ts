import { Camera } from 'lucide';
import type { Stage } from '../stage/stage.ts';
import { downloadBlob } from './download.ts';
import { showNotice } from './messages.ts';
import { canvas } from './page.ts';
import { addButton } from './toolbar.ts';

/** Adds the button that saves a PNG of the world, with none of the page over it. */
export function bindPhotoButton(stage: Stage): void {
  addButton({ label: 'Photo', icon: Camera }, async () => {
    if (!stage.view) return;
    const name = `karst-${stage.view.world.seed}.png`;
    // A canvas keeps its picture only until it is shown, so it is read in the task that draws it.
    await new Promise(requestAnimationFrame);
    stage.invalidate();
    stage.draw();
    const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
    if (!picture) throw new Error('The browser could not make a picture of this size.');
    downloadBlob(picture, name);
    showNotice(`Saved ${name}`);
    canvas.focus();
  });
}

// The controls for files in and out. What they do is loaded on first use.
import type { Stage } from '../stage/stage.ts';
import type { Studio } from '../studio.ts';
import { showError } from '../ui/messages.ts';
import { byId } from '../ui/page.ts';
import { type Batch, batchOf, listenForDrops } from './drops.ts';
import type { Opener } from './opener.ts';

export class FileTools {
  readonly #load: () => Promise<Opener>;
  #opener: Opener | undefined;
  /** Batches are opened one at a time, in the order given. */
  #opening: Promise<void> = Promise.resolve();

  constructor(studio: Studio, stage: Stage, isShared: boolean) {
    this.#load = async () => new (await import('./opener.ts')).Opener(studio, stage, isShared);
    listenForDrops((batch) => this.#open(batch));

    const picker = byId<HTMLInputElement>('file');
    byId('open').addEventListener('click', () => picker.click());
    picker.addEventListener('change', () => {
      this.#open(batchOf(picker.files ?? []));
      // Or the same file could not be chosen again.
      picker.value = '';
    });

    const [glb, side] = [byId<HTMLButtonElement>('glb'), byId<HTMLSelectElement>('glb-side')];
    glb.addEventListener('click', async () => {
      if (!studio.game) return;
      const { session, player } = studio.game;
      glb.disabled = true;
      try {
        const { downloadGlb } = await import('./glb/download-glb.ts');
        await downloadGlb(session.world, player.feet, Number(side.value));
      } finally {
        glb.disabled = false;
      }
    });
  }

  /** Call before each frame. */
  update(seconds: number): void {
    this.#opener?.props.update(seconds);
  }

  #open(batch: Batch): void {
    const open = async (): Promise<void> => {
      this.#opener ??= await this.#load();
      await this.#opener.open(batch);
    };
    this.#opening = this.#opening.then(open).catch(showError);
  }
}

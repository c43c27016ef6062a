// Does with each file what its name calls for.
import { KarstError } from 'karst';
import { readRecipe } from 'karst/import';
import { readHdri } from 'karst/three';
import { upload } from '../sessions/save-files.ts';
import type { Stage } from '../stage/stage.ts';
import type { Studio } from '../studio.ts';
import { clearMessage, showMessage, showNotice } from '../ui/messages.ts';
import { Task } from '../ui/task.ts';
import type { Batch } from './drops.ts';
import { openHeightmap } from './heightmap/open-heightmap.ts';
import { type Kind, sortBatch } from './kinds.ts';
import { Props } from './models/props.ts';
import { ShelfRow } from './shelf-row.ts';

/** A model or a panorama is read whole, and takes several times its length in memory. */
const MOST_BYTES = 1e9;

export class Opener {
  readonly props: Props;

  readonly #studio: Studio;
  readonly #stage: Stage;
  readonly #isShared: boolean;
  #lightRow: ShelfRow | undefined;

  constructor(studio: Studio, stage: Stage, isShared: boolean) {
    this.props = new Props(stage);
    this.#studio = studio;
    this.#stage = stage;
    this.#isShared = isShared;
  }

  /** A file that fails changes nothing, and the others are still opened. */
  async open(batch: Batch): Promise<void> {
    const { wanted, problems } = sortBatch(batch);
    clearMessage();
    for (const { kind, path } of wanted)
      await this.#openOne(kind, path, batch).catch((error) => problems.push(error.message));
    if (problems.length > 0) showMessage(problems.join('\n'));
  }

  async #openOne(kind: Kind, path: string, batch: Batch): Promise<void> {
    const file = batch.get(path) as File;
    const studio = this.#studio;
    const refuse = (reason: string): never => {
      throw new KarstError(`cannot open ${file.name}: ${reason}`);
    };
    if (kind === 'model' || kind === 'light') {
      if (!this.#stage.view) refuse('no world is open yet');
    } else if (this.#isShared) refuse('a shared world cannot be swapped for another');
    if (kind === 'heightmap') return openHeightmap(file, batch.get(`${path}.json`), studio);
    if (file.size > MOST_BYTES) refuse(`it is over ${MOST_BYTES / 1e9} GB`);

    const task = new Task(`Opening ${file.name}`);
    try {
      if (kind === 'save')
        await studio.open({ save: await upload(file).catch((error) => refuse(error.message)) });
      else if (kind === 'recipe')
        await studio.showRecipe(await readRecipe(file), { label: studio.shelf.labelFor(file) });
      else if (kind === 'light') await this.#lightBy(file);
      else await this.#place(path, batch).catch((error) => refuse(error.message));
    } finally {
      task.end();
    }
  }

  async #lightBy(file: File): Promise<void> {
    const stage = this.#stage;
    stage.adjust({ hdri: await readHdri(await file.arrayBuffer(), file.name) });
    this.#lightRow?.remove();
    this.#lightRow = new ShelfRow(file.name, 'Back to the sky', () => stage.adjust({ hdri: undefined }));
    showNotice(`${file.name} lights the world. The way back to the sky is under Files.`);
  }

  async #place(path: string, batch: Batch): Promise<void> {
    const { readModel } = await import('./models/read-model.ts');
    this.props.add((batch.get(path) as File).name, await readModel(path, batch, this.#stage.renderer));
  }
}

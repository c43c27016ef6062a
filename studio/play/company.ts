import type { Presence } from 'karst';
import type { WorldView } from 'karst/three';
import type { Stage } from '../stage/stage.ts';
import { Companion } from './companion.ts';

/** Keeps a companion on the stage for each of the other players. */
export class Company {
  readonly #stage: Stage;
  readonly #companions = new Map<number, Companion>();
  #view: WorldView | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  update(players: ReadonlyMap<number, Presence>, seconds: number): void {
    const { view, camera } = this.#stage;
    for (const [id, companion] of this.#companions) {
      if (players.has(id) && view === this.#view) continue;
      companion.dispose();
      this.#companions.delete(id);
      this.#stage.invalidate();
    }
    this.#view = view;
    if (!view) return;
    for (const [id, presence] of players) {
      const companion = this.#companions.get(id) ?? new Companion(view, id);
      this.#companions.set(id, companion);
      if (companion.follow(presence, camera, seconds)) this.#stage.invalidate();
    }
  }
}

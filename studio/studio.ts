import { defineWorld, KarstError, listBrowserSaves, type RecipeInput } from 'karst';
import type { StudioLaunch } from 'karst/node';
import { type Address, type Choice, writeAddress } from './address.ts';
import type { Input } from './input/input.ts';
import { recall, remember } from './memory.ts';
import { Game } from './play/game.ts';
import { keepPlace, stepBetween } from './play/keep-place.ts';
import { type Place, spawnOf } from './play/player.ts';
import { type LocalWorld, openLocal } from './sessions/local.ts';
import { nextIn, seriesOf } from './sessions/save-names.ts';
import { SavedSession } from './sessions/saved-session.ts';
import type { Session } from './sessions/session.ts';
import { joinSharedWorld } from './sessions/shared-session.ts';
import { closeVersion, deleteUneditedSaves } from './sessions/unedited-saves.ts';
import { fragmentOf } from './share/fragment.ts';
import { Shelf } from './shelf.ts';
import type { Stage } from './stage/stage.ts';
import { clearMessage, showError, showNotice } from './ui/messages.ts';
import { canvas } from './ui/page.ts';
import { showChoice } from './ui/world-bar.ts';

export interface RecipeOptions {
  /** Its name in the list of worlds, and in the names of its saves. */
  readonly label: string;
  /** Whether the player stays, and sees the last world until this one can be drawn. If not, it opens as any other. */
  readonly keepsCamera?: boolean;
  /** Is passed to listeners, so that whoever revises a world can tell its own revisions from others'. */
  readonly cause?: unknown;
}

/** Goes from one world to another, and keeps the player's place in each. */
export class Studio {
  readonly shelf: Shelf;

  readonly #launch: StudioLaunch;
  readonly #stage: Stage;
  readonly #input: Input;
  readonly #listeners: ((cause: unknown) => void)[] = [];
  readonly #saveListeners: (() => unknown)[] = [];
  #game: Game | undefined;
  #choice: Choice = {};
  /** What was last asked for. A first world that comes late still starts there. */
  #asked: Address = {};
  /** Worlds are opened one at a time, in the order asked for. */
  #opening: Promise<unknown> = Promise.resolve();
  /** A revision that is not yet on show gives way to whatever is asked for next. */
  #revising = new AbortController();

  constructor(launch: StudioLaunch, stage: Stage, input: Input) {
    this.shelf = new Shelf(launch);
    this.#launch = launch;
    this.#stage = stage;
    this.#input = input;
  }

  get game(): Game | undefined {
    return this.#game;
  }

  get session(): Session | undefined {
    return this.#game?.session;
  }

  /** The shelf's name for the recipe on show. A shared world and a stored save have none. */
  get label(): string | undefined {
    return this.#choice.world;
  }

  /** Calls `listener` each time that another world is on show. */
  onWorld(listener: (cause: unknown) => void): void {
    this.#listeners.push(listener);
  }

  /** Calls `listener` once the world that was left has had its save kept or dropped. */
  onSaves(listener: () => unknown): void {
    this.#saveListeners.push(listener);
  }

  /** Shows another world. If it cannot be opened, the player is told, and the last one stays. */
  async open(address: Address, isAfresh = false): Promise<void> {
    this.#asked = address;
    await this.#inTurn(() => this.#open(address, isAfresh));
  }

  /** Swaps in a recipe, under the same seed, and says whether it did. A failure is shown over the last world. */
  showRecipe(input: RecipeInput, { label, keepsCamera, cause }: RecipeOptions): Promise<boolean> {
    return this.#inTurn(async (signal) => {
      if (this.#launch.shared) throw new KarstError('A shared world cannot be swapped for another.');
      const recipe = defineWorld(input);
      const known = this.shelf.find(label);
      this.shelf.put(label, recipe);
      try {
        const game = this.#game;
        if (!game)
          return await this.#open({ ...this.#asked, world: label, save: undefined, recipe: undefined });
        const { seed } = game.session.world;
        return await (keepsCamera
          ? this.#revise(game, { label, recipe, seed }, signal, cause)
          : this.#open({ world: label, seed }));
      } catch (error) {
        if (known && error !== signal.reason) this.shelf.put(label, known);
        throw error;
      }
    });
  }

  /** Opens the same world with no edits, in a new save. */
  startAfresh(): Promise<void> {
    return this.open(this.#choice, true);
  }

  /** Writes down where the player is, for a reload and for the next visit. */
  record(fragment?: string): void {
    if (!this.#game) return;
    const { place } = this.#game.player;
    noteVisit(this.#game.session, place);
    writeAddress({ ...this.#choice, ...this.#stage.look, place }, fragment);
  }

  #inTurn(job: (signal: AbortSignal) => Promise<boolean>): Promise<boolean> {
    this.#revising.abort();
    this.#revising = new AbortController();
    const { signal } = this.#revising;
    const outcome = this.#opening
      .then(() => job(signal))
      .catch((error) => {
        if (error !== signal.reason) showError(error);
        return false;
      });
    this.#opening = outcome;
    return outcome;
  }

  async #open(address: Address, isAfresh = false): Promise<boolean> {
    const last = this.session;
    if (last?.isAtRisk && !confirmLoss()) return false;
    this.record();
    const [session, choice] = await this.#connect(address, isAfresh);
    if (session !== last) {
      try {
        this.#enter(session, address);
      } catch (error) {
        await closeVersion(session);
        throw error;
      }
    }
    await this.#announce(session, choice);
    canvas.focus();
    if (session === last) return true;
    clearMessage();
    session.greet?.();
    if (isAfresh && last?.name && last.world.editCount > 0)
      showNotice('The world that you left is kept under Files.');
    await last?.close?.();
    void deleteUneditedSaves(session.name).then(() => this.#announceSaves());
    return true;
  }

  /** The player goes on playing in the last world until the next takes over. */
  async #revise(
    { session: last, player }: Game,
    wanted: LocalWorld,
    signal: AbortSignal,
    cause: unknown,
  ): Promise<boolean> {
    signal.throwIfAborted();
    const session = await this.#openLocal({ ...wanted, isRevision: true });
    const placeThere = (): Place => keepPlace(player.place, last.world, session.world);
    const takeOver = (): void => {
      if (last.isAtRisk && last.status.isTroubled && !confirmLoss()) return;
      this.record();
      this.#enter(session, { place: placeThere() });
    };
    if (session !== last) {
      try {
        // It throws for a world with nowhere to stand.
        session.world.spawn();
        const place = placeThere();
        noteVisit(session, place);
        await this.#stage.prepare(session.world, stepBetween(player.eye, place.from), signal, takeOver);
      } finally {
        if (this.session !== session) await closeVersion(session);
      }
    }
    if (this.session !== session) return false;
    await this.#announce(session, { world: wanted.label, seed: wanted.seed }, cause);
    clearMessage();
    if (session === last) return true;
    session.greet?.();
    if (last.name && last.world.editCount > 0)
      showNotice('What you dug stays with the last recipe, under Files.');
    await closeVersion(last);
    this.#announceSaves();
    return true;
  }

  async #connect(address: Address, isAfresh: boolean): Promise<[Session, Choice]> {
    const launch = this.#launch;
    const last = this.session;
    if (launch.shared) return [await joinSharedWorld(launch.world ?? ''), {}];
    if (address.save !== undefined) {
      const save = isAfresh ? nextIn(seriesOf(address.save), await listBrowserSaves()) : address.save;
      const origin = isAfresh ? { recipe: last?.world.recipe, seed: last?.world.seed } : {};
      const session = save === last?.name ? last : await SavedSession.open(save, origin);
      return [
        session,
        { save, world: address.world && this.shelf.adopt(address.world, session.world.recipe) },
      ];
    }
    const { recipe, world = launch.world ?? 'valley', seed = launch.seed ?? '0' } = address;
    const label = recipe === undefined ? world : this.shelf.adopt(world, recipe);
    return [
      await this.#openLocal({ label, recipe: this.shelf.get(label), seed, isAfresh }),
      { world: label, seed },
    ];
  }

  #openLocal(wanted: LocalWorld): Promise<Session> {
    const retry = (): unknown => this.open({ world: wanted.label, seed: wanted.seed });
    return openLocal(wanted, this.session, { retry, startAfresh: () => this.startAfresh() });
  }

  #enter(session: Session, address: Address): void {
    const { world, name } = session;
    const { look } = this.#stage;
    const { hour = look.hour, weather = look.weather, quality = look.quality } = address;
    const visit = name === undefined ? undefined : recall(`visit ${name}`);
    const place = address.place ?? visit?.place ?? spawnOf(world);
    this.#stage.show(world, { hour, weather, quality });
    const game = new Game(session, place, this.#stage, this.#input);
    if (this.#game) game.inherit(this.#game);
    this.#game = game;
    this.#input.listener = game;
  }

  /** A recipe that only this page has must outlive a reload: in the address if it fits, and else in its save. */
  async #announce({ world, name }: Session, choice: Choice, cause?: unknown): Promise<void> {
    const isOwn = choice.world !== undefined && !this.shelf.isLasting(choice.world);
    const fragment = isOwn ? await fragmentOf(world.recipe) : '';
    this.#choice = fragment === undefined ? { ...choice, save: name } : choice;
    this.record(fragment ?? '');
    showChoice(choice.world, world.seed);
    for (const listener of this.#listeners) listener(cause);
  }

  #announceSaves(): void {
    for (const listener of this.#saveListeners) listener();
  }
}

const confirmLoss = (): boolean => confirm('Some edits here are not saved. Leave, and lose them?');

function noteVisit({ name, world }: Session, place: Place): void {
  if (name !== undefined) remember(`visit ${name}`, { place, editCount: world.editCount });
}

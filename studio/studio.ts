import { defineWorld, listBrowserSaves, presetNamed, type Recipe, type RecipeInput } from 'karst';
import type { StudioLaunch } from 'karst/node';
import { type Address, type Choice, writeAddress } from './address.ts';
import type { Input } from './input/input.ts';
import { recall, remember } from './memory.ts';
import { Game } from './play/game.ts';
import { spawnOf } from './play/player.ts';
import { openLocal } from './sessions/local.ts';
import { nextIn, seriesOf } from './sessions/save-names.ts';
import { SavedSession } from './sessions/saved-session.ts';
import type { Session } from './sessions/session.ts';
import { joinSharedWorld } from './sessions/shared-session.ts';
import { deleteUneditedSaves } from './sessions/unedited-saves.ts';
import type { Stage } from './stage/stage.ts';
import { clearMessage, showError, showNotice } from './ui/messages.ts';
import { canvas } from './ui/page.ts';
import { showChoice } from './ui/world-bar.ts';

export interface RecipeOptions {
  /** Its name in the list of worlds, and in the names of its saves. */
  readonly label: string;
  /** Whether the player stays where they are. If not, they start at the spawn, or where they last left off. */
  readonly keepsCamera?: boolean;
}

/** Goes from one world to another, and keeps the player's place in each. */
export class Studio {
  readonly #launch: StudioLaunch;
  readonly #stage: Stage;
  readonly #input: Input;
  /** The worlds that are not presets, by label. */
  readonly #recipes = new Map<string, Recipe>();
  #game: Game | undefined;
  #choice: Choice = {};
  /** Worlds are opened one at a time, in the order asked for. */
  #opening: Promise<void> = Promise.resolve();

  constructor(launch: StudioLaunch, stage: Stage, input: Input) {
    this.#launch = launch;
    this.#stage = stage;
    this.#input = input;
    if (launch.world && launch.recipe) this.#recipes.set(launch.world, launch.recipe);
  }

  get game(): Game | undefined {
    return this.#game;
  }

  get session(): Session | undefined {
    return this.#game?.session;
  }

  /** Shows another world. If it cannot be opened, the player is told, and the last one stays. */
  open(address: Address, isAfresh = false): Promise<void> {
    this.#opening = this.#opening.then(() => this.#open(address, isAfresh)).catch(showError);
    return this.#opening;
  }

  /** Swaps in a recipe, under the same seed. If it cannot be shown, the player is told, and the last world stays. */
  showRecipe(input: RecipeInput, { label, keepsCamera }: RecipeOptions): Promise<boolean> {
    const swap = async (): Promise<boolean> => {
      if (this.#launch.shared) throw new Error('A shared world cannot be swapped for another.');
      const recipe = defineWorld(input);
      const place = keepsCamera ? this.#game?.player.place : undefined;
      await this.#open({ world: label, seed: this.session?.world.seed, place }, false, recipe);
      this.#recipes.set(label, recipe);
      return true;
    };
    const outcome = this.#opening.then(swap).catch((error) => {
      showError(error);
      return false;
    });
    this.#opening = outcome.then(() => {});
    return outcome;
  }

  /** Opens the same world with no edits, in a new save. */
  startAfresh(): Promise<void> {
    return this.open(this.#choice, true);
  }

  /** Writes down where the player is, for a reload and for the next visit. */
  record(): void {
    if (!this.#game) return;
    const { place } = this.#game.player;
    const { name, world } = this.#game.session;
    if (name !== undefined) remember(`visit ${name}`, { place, editCount: world.editCount });
    writeAddress({ ...this.#choice, ...this.#stage.look, place });
  }

  async #open(address: Address, isAfresh: boolean, recipe?: Recipe): Promise<void> {
    const last = this.session;
    if (last?.isAtRisk && !confirm('Some edits here are not saved. Leave, and lose them?')) return;
    this.record();
    const [session, choice] = await this.#connect(address, isAfresh, recipe);
    if (session !== last) {
      try {
        this.#enter(session, address);
      } catch (error) {
        await session.close?.();
        throw error;
      }
    }
    this.#choice = choice;
    this.record();
    showChoice(choice.world, session.world.seed);
    canvas.focus();
    if (session === last) return;
    clearMessage();
    session.greet?.();
    if (isAfresh && last?.name && last.world.editCount > 0)
      showNotice('The world that you left is kept under Files.');
    await last?.close?.();
    void deleteUneditedSaves(session.name);
  }

  async #connect(address: Choice, isAfresh: boolean, given?: Recipe): Promise<[Session, Choice]> {
    const launch = this.#launch;
    const last = this.session;
    if (launch.shared) return [await joinSharedWorld(launch.world ?? ''), {}];
    if (address.save !== undefined) {
      const save = isAfresh ? nextIn(seriesOf(address.save), await listBrowserSaves()) : address.save;
      const origin = isAfresh ? { recipe: last?.world.recipe, seed: last?.world.seed } : {};
      return [save === last?.name ? last : await SavedSession.open(save, origin), { save }];
    }
    const { world = launch.world ?? 'valley', seed = launch.seed ?? '0' } = address;
    const recipe = given ?? this.#recipes.get(world) ?? presetNamed(world);
    const remedies = { retry: () => this.open({ world, seed }), startAfresh: () => this.startAfresh() };
    return [await openLocal({ label: world, recipe, seed, isAfresh }, last, remedies), { world, seed }];
  }

  #enter(session: Session, address: Address): void {
    const { world, name } = session;
    const { look } = this.#stage;
    const { hour = look.hour, weather = look.weather, quality = look.quality } = address;
    const visit = name === undefined ? undefined : recall(`visit ${name}`);
    const place = address.place ?? visit?.place ?? spawnOf(world);
    this.#stage.show(world, { hour, weather, quality });
    this.#game = new Game(session, place, this.#stage, this.#input);
    this.#input.listener = this.#game;
  }
}

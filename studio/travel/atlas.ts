import type { Vec3, World } from 'karst';
import type { Game } from '../play/game.ts';
import type { Place } from '../play/player.ts';
import { showError, showNotice } from '../ui/messages.ts';
import { byId, canvas, create } from '../ui/page.ts';
import { levelDistance, raised } from './bearings.ts';
import { type Cut, cutAt, cutThrough, hasSky } from './levels.ts';
import { MapView, type Spans } from './map-view.ts';
import { Scout } from './scout.ts';
import type { Frame } from './sheet.ts';
import { rowFor } from './sight-buttons.ts';
import type { Sight } from './sights.ts';

const SPANS = {
  relief: { usual: 2400, most: 40_000 },
  overhead: { usual: 500, most: 2000 },
  slice: { usual: 240, most: 1500 },
} satisfies Record<string, Spans>;
/** A sheet is this much wider than the map, so that a short pan needs no other. */
const OVERSCAN = 1.4;
/** Pixels along a sheet: a draft, which comes at once, and the most for the one that follows it. */
const SHEET_PIXELS = { draft: 128, most: 768 };
/** Metres that the player may climb before the cut follows. */
const CUT_SLACK = 2;
/** Metres: how far landmarks are listed, and how far the player goes before they are listed again. */
const LIST = { radius: 5000, slack: 10 };
/** Of each kind, so that houses and chambers leave room for the rest. */
const MOST_LISTED = 3;

const levelPicker = byId<HTMLSelectElement>('level');
const hint = (textContent: string): HTMLElement => create('p', { className: 'hint', textContent });

/** The map and the list of landmarks, and the journeys that a click on either starts. */
export class Atlas {
  readonly #scout = new Scout();
  readonly #map = new MapView({
    pick: (point, reach) => this.#goNear(point, reach),
    visit: (sight) => this.#visit(sight),
  });
  readonly #onArrival: () => void;
  #game: Game;
  #cut: Cut;
  #spans: Spans | undefined;
  #drawn: (Frame & { editCount: number; isDraft: boolean }) | undefined;
  #listed: { eye: Vec3; cut: Cut } | undefined;
  /** The worker has one job of drawing or listing at a time, so that a journey never waits behind many. */
  #isBusy = false;
  /** Another try in the same world would bring the same message in every frame. */
  #hasFailed = false;

  constructor(game: Game, onArrival: () => void) {
    this.#game = game;
    this.#onArrival = onArrival;
    this.#meetWorld();
    this.reveal();
  }

  get #world(): World {
    return this.#game.session.world;
  }

  /** Call it when the map comes into sight. */
  reveal(): void {
    this.#map.measure();
    this.#map.follow();
  }

  /** Call it in every frame while the map is in sight. */
  update(game: Game): void {
    const last = this.#world;
    this.#game = game;
    if (this.#world !== last) this.#meetWorld();
    this.#chooseLevel();
    this.#map.update(game.player.eye, this.#angle);
    if (!this.#isBusy && !this.#hasFailed) void this.#work();
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    try {
      await (this.#drawDraft() ?? this.#list() ?? this.#drawInFull());
    } catch (error) {
      this.#hasFailed = true;
      showError(error);
    }
    this.#isBusy = false;
  }

  get #angle(): number {
    const [x, , z] = this.#game.player.facing;
    return Math.atan2(z, x);
  }

  /** Forgets the last world, and lists the levels of this one. The chosen level stays if this one has it too. */
  #meetWorld(): void {
    this.#drawn = this.#listed = undefined;
    this.#hasFailed = false;
    this.#map.clear();
    const world = this.#world;
    const sky = hasSky(world) ? [new Option('Surface', 'sky')] : [];
    const strata = world.strata.map((stratum) => new Option(stratum.name, String(cutThrough(stratum))));
    const chosen = levelPicker.selectedOptions[0]?.text;
    levelPicker.replaceChildren(new Option('Where you are', ''), ...sky, ...strata);
    for (const option of [...sky, ...strata]) if (option.text === chosen) option.selected = true;
    byId('levels').hidden = sky.length + strata.length < 2;
    byId('sights').replaceChildren(hint('Looking…'));
  }

  #chooseLevel(): void {
    const { value } = levelPicker;
    const picked = value === 'sky' ? undefined : Number(value);
    const cut = value ? picked : cutAt(this.#world, this.#game.player.eye);
    if (value || !(Math.abs(Number(cut) - Number(this.#cut)) < CUT_SLACK)) this.#cut = cut;
    const spans = SPANS[cut !== undefined ? 'slice' : this.#world.ground ? 'relief' : 'overhead'];
    if (spans === this.#spans) return;
    this.#spans = spans;
    this.#drawn = undefined;
    this.#map.reset(spans);
  }

  /** Only where the last sheet is of no use at all. */
  #drawDraft(): Promise<void> | undefined {
    const { center, span } = this.#map.shown;
    const drawn = this.#drawn;
    const isOfUse = drawn && levelDistance(center, drawn.center) + span / 4 < drawn.span / 2;
    return isOfUse ? undefined : this.#draw(true);
  }

  #drawInFull(): Promise<void> | undefined {
    const { center, span } = this.#map.shown;
    const drawn = this.#drawn;
    const isSame = drawn && !drawn.isDraft && drawn.cut === this.#cut;
    const covers = isSame && 2 * levelDistance(center, drawn.center) + span < drawn.span;
    const isSharp = covers && drawn.span < 1.2 * OVERSCAN * span;
    // Relief is of the height stack, which no edit changes.
    const isCurrent = isSharp && (this.#spans === SPANS.relief || drawn.editCount === this.#world.editCount);
    return isCurrent ? undefined : this.#draw(false);
  }

  async #draw(isDraft: boolean): Promise<void> {
    const [world, spans] = [this.#world, this.#spans];
    const { center, span } = this.#map.shown;
    const frame = { center, span: OVERSCAN * span, cut: this.#cut };
    const pixels = Math.min(Math.round(OVERSCAN * this.#map.pixels * devicePixelRatio), SHEET_PIXELS.most);
    this.#drawn = { ...frame, editCount: world.editCount, isDraft };
    const width = isDraft ? SHEET_PIXELS.draft : pixels;
    const sheet = await this.#scout.ask(world, (jobs) => jobs.drawSheet(frame, width, isDraft));
    if (world === this.#world && spans === this.#spans) this.#map.add(sheet);
  }

  #list(): Promise<void> | undefined {
    const [world, cut, listed] = [this.#world, this.#cut, this.#listed];
    const { eye } = this.#game.player;
    if (listed && listed.cut === cut && levelDistance(eye, listed.eye) < LIST.slack) return undefined;
    this.#listed = { eye, cut };
    return this.#scout
      .ask(world, (jobs) => jobs.sightsAround(eye, LIST.radius, cut, MOST_LISTED))
      .then((sights) => {
        if (world !== this.#world) return;
        const rows = sights.map((sight) => rowFor(sight, eye, () => this.#visit(sight)));
        byId('sights').replaceChildren(...(rows.length > 0 ? rows : [hint('There are none near here.')]));
      });
  }

  /** A flyer stays as high over the land as before. */
  async #goNear(point: Vec3, reach: number): Promise<void> {
    const [game, world, cut, angle] = [this.#game, this.#world, this.#cut, this.#angle];
    const { feet, travel, facing } = game.player;
    const place = await this.#scout.ask(world, (jobs) => jobs.placeNear(point, cut, reach, angle));
    if (!place || travel !== 'fly' || cut !== undefined) return this.#arrive(game, place);
    const height = world.ground ? feet[1] - world.ground.heightAt(feet[0], feet[2]) : 0;
    const [x, y, z] = raised(place.from, Math.max(height, 0));
    this.#arrive(game, {
      from: [x, y, z],
      to: [x + facing[0], y + facing[1], z + facing[2]],
      isFlying: true,
    });
  }

  async #visit(sight: Sight): Promise<void> {
    const game = this.#game;
    this.#arrive(game, await this.#scout.ask(this.#world, (jobs) => jobs.viewpointOf(sight)));
  }

  #arrive(game: Game, place: Place | undefined): void {
    if (!place) showNotice('There is nowhere to stand there.');
    if (!place || game !== this.#game) return;
    game.player.goTo(place);
    levelPicker.value = '';
    this.#map.follow();
    canvas.focus();
    this.#onArrival();
  }
}

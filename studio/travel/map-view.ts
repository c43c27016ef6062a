import { pointer, select } from 'd3-selection';
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomTransform } from 'd3-zoom';
import type { Vec3 } from 'karst';
import { Locate, Minus, Plus } from 'lucide';
import { byId, iconOf, setText } from '../ui/page.ts';
import { Chart } from './chart.ts';
import type { Sheet } from './sheet.ts';
import { pinFor } from './sight-buttons.ts';
import type { Sight } from './sights.ts';

export interface MapListener {
  /** A click on a point of the world, and how many metres a fingertip covers there. */
  pick(point: Vec3, reach: number): unknown;
  visit(sight: Sight): unknown;
}

/** Metres across the map: at first, and at the most. */
export interface Spans {
  readonly usual: number;
  readonly most: number;
}

const LEAST_SPAN = 40;
const FINGERTIP_PIXELS = 14;
/** A press that moves less far than this many pixels is a click. */
const CLICK_PIXELS = 4;

/** The map on the page. It pans and zooms, and keeps the player in its middle until it is dragged. */
export class MapView {
  readonly #element = byId('map');
  readonly #selection = select(this.#element);
  readonly #zoom = zoom<HTMLElement, unknown>().clickDistance(CLICK_PIXELS);
  readonly #chart = new Chart(byId('chart'));
  readonly #listener: MapListener;
  #pins: { position: Vec3; button: HTMLElement }[] = [];
  /** In CSS pixels. It is kept, since reading it in each frame would force a layout. */
  #size = [1, 1];
  #follows = true;
  /** What the canvas was last painted from. */
  #painted = '';

  constructor(listener: MapListener) {
    this.#listener = listener;
    this.#zoom.extent(() => [[0, 0], this.#size as [number, number]]);
    this.#zoom.on('zoom', ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) this.#setFollows(false);
    });
    // A double click has already travelled.
    this.#selection.call(this.#zoom).on('dblclick.zoom', null);
    byId('chart').addEventListener('click', (event) => {
      const [x, z] = this.#view.invert(pointer(event, this.#element));
      listener.pick([x, 0, z], FINGERTIP_PIXELS / this.#view.k);
    });
    const controls = [
      ['zoom-in', Plus, () => this.#zoom.scaleBy(this.#selection, 2)],
      ['zoom-out', Minus, () => this.#zoom.scaleBy(this.#selection, 0.5)],
      ['locate', Locate, () => this.follow()],
    ] as const;
    for (const [id, icon, onclick] of controls) Object.assign(byId(id), { onclick }).append(iconOf(icon));
    new ResizeObserver(() => this.measure()).observe(this.#element);
  }

  /** The point in its middle, and the metres along its longer side. */
  get shown(): { center: Vec3; span: number } {
    const [x, z] = this.#view.invert([this.#size[0] / 2, this.#size[1] / 2]);
    return { center: [x, 0, z], span: this.pixels / this.#view.k };
  }

  /** CSS pixels along its longer side. */
  get pixels(): number {
    return Math.max(...this.#size);
  }

  get #view(): ZoomTransform {
    return zoomTransform(this.#element);
  }

  measure(): void {
    const { clientWidth, clientHeight } = this.#element;
    if (clientWidth > 0) this.#size = [clientWidth, clientHeight];
  }

  follow(): void {
    this.#setFollows(true);
  }

  clear(): void {
    this.#chart.clear();
    this.#showPins([]);
  }

  /** Empties it, for another kind of map. */
  reset({ usual, most }: Spans): void {
    this.clear();
    this.#zoom.scaleExtent([this.pixels / most, this.pixels / LEAST_SPAN]);
    this.#zoom.scaleTo(this.#selection, this.pixels / usual);
    this.follow();
  }

  add(sheet: Sheet): void {
    this.#chart.add(sheet);
    this.#showPins(sheet.pins);
  }

  /** Call it in every frame, with the player's eye and heading. It paints only once the map has moved. */
  update([x, , z]: Vec3, angle: number): void {
    if (this.#follows) this.#zoom.translateTo(this.#selection, x, z);
    const view = this.#view;
    const place = ({ style }: HTMLElement, x: number, z: number): void => {
      style.translate = `${view.applyX(x).toFixed(1)}px ${view.applyY(z).toFixed(1)}px`;
    };
    place(byId('you'), x, z);
    byId('you').style.rotate = `${angle.toFixed(2)}rad`;
    const state = `${view.k} ${Math.round(2 * view.x)} ${Math.round(2 * view.y)} ${this.#size}`;
    if (state === this.#painted) return;
    this.#painted = state;
    this.#chart.paint(view, this.#size);
    showScale(view.k, this.#size[0] / 4);
    for (const { position, button } of this.#pins) place(button, position[0], position[2]);
  }

  #showPins(sights: readonly Sight[]): void {
    this.#pins = sights.map((sight) => ({
      position: sight.position,
      button: pinFor(sight, () => this.#listener.visit(sight)),
    }));
    byId('pins').replaceChildren(...this.#pins.map(({ button }) => button));
    this.#painted = '';
  }

  #setFollows(follows: boolean): void {
    this.#follows = follows;
    byId('locate').ariaPressed = String(follows);
  }
}

/** A bar of a round length. */
function showScale(pixelsPerMetre: number, mostPixels: number): void {
  const most = mostPixels / pixelsPerMetre;
  const decade = 10 ** Math.floor(Math.log10(most));
  const metres = decade * ([5, 2].find((step) => step * decade <= most) ?? 1);
  byId('ruler').style.width = `${metres * pixelsPerMetre}px`;
  setText(byId('ruler'), metres < 1000 ? `${metres} m` : `${metres / 1000} km`);
}

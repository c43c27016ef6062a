// The models that the player has put into the world, and their controls. They last until the page is left.
import type { WorldView } from 'karst/three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import type { Stage } from '../../stage/stage.ts';
import { showNotice } from '../../ui/messages.ts';
import { create } from '../../ui/page.ts';
import { fieldOf, numberInput } from '../fields.ts';
import { ShelfRow } from '../shelf-row.ts';
import { Prop } from './prop.ts';
import { clearOf, seatOf, spotBefore } from './spot.ts';

/** Metres along a model's longest side, as the player may set it. */
const SIZES = { min: 0.01, max: 10_000 };

const rounded = (value: number): number => Number(value.toPrecision(3));

export class Props {
  readonly #stage: Stage;
  readonly #props = new Set<Prop>();
  /** The view that they are in. */
  #view: WorldView | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Stands a model where the player looks. If that fails, nothing has changed. */
  add(name: string, gltf: GLTF): void {
    const prop = new Prop(gltf);
    this.#followView();
    try {
      this.#bring(prop);
    } catch (error) {
      prop.dispose();
      throw error;
    }
    this.#props.add(prop);
    new ShelfRow(name, 'Remove', () => this.#remove(prop), ...this.#controlsOf(prop));
    const own = prop.size === prop.ownSize ? '' : `, where the file says ${rounded(prop.ownSize)}`;
    showNotice(`${name} is ${rounded(prop.size)} m in size${own}. Change or remove it under Files.`);
  }

  /** Call before each frame. */
  update(seconds: number): void {
    this.#followView();
    if (this.#stage.look.animates) for (const prop of this.#props) prop.animate(seconds);
  }

  /** In another world each keeps its place on the map, and finds the ground anew. */
  #followView(): void {
    const [last, view] = [this.#view, this.#stage.view];
    if (!view || view === last) return;
    this.#view = view;
    for (const prop of this.#props) {
      const place = prop.object.position.toArray();
      prop.enter(view, view.world === last?.world ? place : seatOf(view.world, place));
    }
  }

  /** Stands it where the player looks, and turns it to face them. */
  #bring(prop: Prop): void {
    const { camera } = this.#stage;
    const view = this.#view as WorldView;
    // Or the gaze would stop at the building itself.
    prop.leave();
    const others = [...this.#props].filter((other) => other !== prop);
    const spot = clearOf(
      others,
      spotBefore(camera, view.world, prop.radius),
      prop.radius,
      camera,
      view.world,
    );
    prop.object.rotation.y = Math.atan2(camera.position.x - spot[0], camera.position.z - spot[2]);
    prop.enter(view, spot);
    this.#stage.invalidate();
  }

  #remove(prop: Prop): void {
    this.#props.delete(prop);
    prop.dispose();
    this.#stage.invalidate();
  }

  #controlsOf(prop: Prop): HTMLElement[] {
    const stage = this.#stage;
    const size = numberInput({ ...SIZES, value: rounded(prop.size), isRequired: true });
    size.onchange = () => {
      if (!size.reportValidity()) return;
      prop.size = size.valueAsNumber;
      prop.enter(this.#view as WorldView, prop.object.position.toArray());
      stage.invalidate();
    };
    const bring = create('button', {
      textContent: 'Move here',
      title: 'To where you look',
      onclick: () => this.#bring(prop),
    });
    const sizing = create('div', { className: 'row' });
    // A building's cells and portals are measured in metres.
    sizing.append(...(prop.isBuilding ? [] : [fieldOf('Size, m', size)]), bring);
    if (prop.clips.length < 2) return [sizing];

    const clips = create('select', {});
    clips.append(...prop.clips.map((clip) => new Option(clip.name, undefined, false, clip === prop.clip)));
    clips.onchange = () => {
      prop.play(prop.clips[clips.selectedIndex]);
      stage.invalidate();
    };
    return [sizing, fieldOf('Clip', clips)];
  }
}

import type { Presence } from 'karst';
import type { Lamp, Model, WorldView } from 'karst/three';
import { type Camera, Color, MathUtils, Vector3 } from 'three/webgpu';
import { byId, create, setText } from '../ui/page.ts';
import { toPixels } from '../ui/projection.ts';
import { Figure } from './figure.ts';

/** News comes 20 times a second. Easing twice over, by this many seconds, keeps speed smooth as well as place. */
const EASE_SECONDS = 0.06;
/** In metres: a jump that is not eased; what counts as having arrived; and a figure that would be in one's eyes. */
const DISTANCE = { leap: 40, still: 0.002, tooNear: 0.6 };
const TAG_HEIGHT = 2;
/** A headlamp, in candela, for where the daylight is under `dusk`. It is checked after each `metres` of the way. */
const HEADLAMP = { intensity: 6, dusk: 0.3, metres: 1 };
const GOLDEN_ANGLE = 0.381966;

const point = new Vector3();

/** Another player, as a figure with a name over it. */
export class Companion {
  readonly #view: WorldView;
  readonly #figure: Figure;
  readonly #model: Model;
  readonly #lamp: Lamp;
  readonly #tag = create('span', {});
  readonly #lead = new Vector3(Infinity, 0, 0);
  readonly #gaze = new Vector3(0, 0, -1);
  readonly #litAt = new Vector3(Infinity, 0, 0);

  constructor(view: WorldView, id: number) {
    const coat = new Color(`hsl(${Math.round(360 * ((id * GOLDEN_ANGLE + 0.65) % 1))}, 62%, 50%)`);
    this.#view = view;
    this.#figure = new Figure(coat);
    this.#model = view.addModel(this.#figure);
    this.#lamp = view.addLamp({ parent: this.#figure, position: [0, 2, -1], intensity: 0 });
    this.#tag.style.borderColor = coat.getStyle();
    byId('tags').append(this.#tag);
  }

  /** Returns whether it has moved. */
  follow({ position, facing = [0, 0, -1], name }: Presence, camera: Camera, seconds: number): boolean {
    const share = 1 - Math.exp(-seconds / EASE_SECONDS);
    const [hasWalked, hasTurned] = [
      this.#walk(point.fromArray(position), share, seconds),
      this.#turn(facing, share),
    ];
    const { position: feet } = this.#figure;
    const isNear = point.copy(camera.position).sub(feet).setY(0).length() < DISTANCE.tooNear;
    this.#figure.visible = !isNear || Math.abs(camera.position.y - feet.y - 1) > 1.5;
    this.#light();

    setText(this.#tag, name || 'Guest');
    point.copy(feet).y += TAG_HEIGHT;
    this.#tag.hidden = !toPixels(point, camera) || !this.#figure.visible;
    this.#tag.style.transform = `translate(${point.x.toFixed(1)}px, ${point.y.toFixed(1)}px)`;
    return hasWalked || hasTurned;
  }

  dispose(): void {
    this.#tag.remove();
    this.#lamp.remove();
    this.#model.remove();
    this.#figure.dispose();
  }

  #walk(goal: Vector3, share: number, seconds: number): boolean {
    const { position } = this.#figure;
    const isFar = this.#lead.distanceTo(goal) > DISTANCE.leap;
    if (isFar) position.copy(this.#lead.copy(goal));
    if (position.distanceTo(goal) < DISTANCE.still) return isFar;
    const { x, z } = position;
    position.lerp(this.#lead.lerp(goal, share), share);
    if (seconds > 0) this.#figure.stride(Math.hypot(position.x - x, position.z - z) / seconds, seconds);
    return true;
  }

  #turn(facing: NonNullable<Presence['facing']>, share: number): boolean {
    if (point.fromArray(facing).normalize().distanceTo(this.#gaze) < DISTANCE.still) return false;
    const { x, y, z } = this.#gaze.lerp(point, share);
    this.#figure.gaze(Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z)));
    return true;
  }

  #light(): void {
    const { position } = this.#figure;
    if (position.distanceTo(this.#litAt) < HEADLAMP.metres) return;
    const { x, y, z } = this.#litAt.copy(position);
    const daylight = this.#view.world.daylight(x, y + 1, z);
    this.#lamp.intensity = HEADLAMP.intensity * (1 - MathUtils.smoothstep(daylight, 0, HEADLAMP.dusk));
  }
}

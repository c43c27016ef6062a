// The lamps that users add.

import { Color, type ColorRepresentation, Object3D, type Scene, Vector3 } from 'three/webgpu';
import * as z from 'zod/mini';
import type { Vec3 } from '../../index.ts';
import { checkRange } from '../../math/options.ts';
import { object, parse, vec3 } from '../../math/schema.ts';
import { object3dSchema } from '../renderer/objects.ts';
import type { Glow } from './lamp-light.ts';

/** What `view.addLamp` makes. */
export interface LampOptions {
  /** In metres, in the space of `parent`. The default is its origin. */
  readonly position?: Vec3;
  /** The default is that of a flame. */
  readonly color?: ColorRepresentation;
  /** In candela, as for a `PointLight`. The default is 10. */
  readonly intensity?: number;
  /** Metres at which its light ends. The default is 20. */
  readonly distance?: number;
  /** What it moves with. The default is the scene. */
  readonly parent?: Object3D;
}

/** A point light. Changing, adding or removing one compiles nothing. */
export interface Lamp {
  /** Move or hide it as you would any object. */
  readonly object: Object3D;
  /** Linear. Change it in place. */
  readonly color: Color;
  /** In candela, 0 to 1,000,000. */
  intensity: number;
  /** Metres at which its light ends, 0.01 to 1,000. */
  distance: number;
  /** Puts it out, and takes its object from its parent. */
  remove(): void;
}

const FLAME = 0xffc58a;
/** Metres. */
const LAMP_RADIUS = 0.25;

const isColor = (value: unknown): boolean =>
  Object(value).isColor ||
  Number.isInteger(value) ||
  (typeof value === 'string' &&
    (value.toLowerCase() in Color.NAMES || /^(#([\da-f]{3}){1,2}$|rgb|hsl)/i.test(value)));

const optionsSchema = object({
  position: z._default(vec3(), [0, 0, 0]),
  color: z._default(
    z.custom<ColorRepresentation>(isColor, { error: 'it must be a Color, a number or a CSS colour' }),
    FLAME,
  ),
  intensity: z._default(z.custom<number>(), 10),
  distance: z._default(z.custom<number>(), 20),
  parent: z.optional(object3dSchema),
});

class UserLamp implements Lamp {
  readonly object = new Object3D();
  readonly color = new Color();
  readonly glow: Glow = { position: new Vector3(), power: new Color(), distance: 0, radius: LAMP_RADIUS };
  readonly #all: Set<UserLamp>;
  #intensity = 0;

  constructor(all: Set<UserLamp>) {
    this.#all = all;
  }

  get intensity(): number {
    return this.#intensity;
  }

  set intensity(candela: number) {
    this.#intensity = checkRange('intensity', candela, 0, 1e6);
  }

  get distance(): number {
    return this.glow.distance;
  }

  set distance(metres: number) {
    this.glow.distance = checkRange('distance', metres, 0.01, 1000);
  }

  remove(): void {
    this.#all.delete(this);
    this.object.removeFromParent();
  }
}

export class Lamps {
  readonly #scene: Scene;
  readonly #all = new Set<UserLamp>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  add(options: LampOptions = {}): Lamp {
    const {
      position,
      color,
      intensity,
      distance,
      parent = this.#scene,
    } = parse(optionsSchema, options, 'lamp');
    const lamp = Object.assign(new UserLamp(this.#all), { intensity, distance });
    lamp.color.set(color);
    lamp.object.name = 'karst lamp';
    lamp.object.position.set(...position);
    parent.add(lamp.object);
    this.#all.add(lamp);
    return lamp;
  }

  /** Adds those that shine to a list. */
  listInto(glows: Glow[]): void {
    for (const { object, color, intensity, glow } of this.#all) {
      if (intensity === 0 || !this.#isShown(object)) continue;
      object.getWorldPosition(glow.position);
      glow.power.copy(color).multiplyScalar(intensity);
      glows.push(glow);
    }
  }

  dispose(): void {
    for (const lamp of this.#all) lamp.remove();
  }

  /** A camera need not be in the scene, so what hangs from one counts too. */
  #isShown(object: Object3D): boolean {
    const { visible, parent } = object;
    return visible && (parent ? this.#isShown(parent) : object === this.#scene || 'isCamera' in object);
  }
}

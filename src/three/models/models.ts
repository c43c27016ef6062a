import {
  context,
  diffuseColor,
  highpModelNormalViewMatrix,
  highpModelViewMatrix,
  materialAO,
  materialEmissive,
  normalWorld,
  uniform,
} from 'three/tsl';
import {
  type Material,
  type MeshStandardNodeMaterial,
  type Object3D,
  type Scene,
  type SkinnedMesh,
  Vector3,
  Vector4,
} from 'three/webgpu';
import { KarstError } from '../../math/error.ts';
import type { World } from '../../world/world.ts';
import type { Clock } from '../frame/clock.ts';
import { CANDLELIGHT, FIRELIGHT } from '../houses/house-material.ts';
import type { SunShaded } from '../light/sun.ts';
import { originNear } from '../renderer/exact-position.ts';
import { checkObject, isMesh } from '../renderer/objects.ts';
import { localLight } from './local-light.ts';
import { steadySkin } from './steady-skin.ts';

/** Something of yours that moves about the world, such as a character. */
export interface Model {
  /** What was given to `addModel`. */
  readonly object: Object3D;
  /** Makes it a plain object again, and takes it out of the scene if `addModel` put it there. It disposes nothing. */
  remove(): void;
}

/** Light is found this many metres over a model's origin, and again once it has moved as far as the second. */
const PROBE = { height: 0.5, step: 0.25 };
const EASING_SECONDS = 0.15;

const OPEN_AIR = new Vector4(1, 1, 0, 0);
const lights = new WeakMap<Object3D, Vector4>();
const adopted = new WeakSet<Material>();
/** It is read for each object, so models that share a material are each lit by their own place. */
const light = uniform(OPEN_AIR).onObjectUpdate(({ object }) => (object && lights.get(object)) ?? OPEN_AIR);
const exactly = context({
  modelViewMatrix: highpModelViewMatrix,
  modelNormalViewMatrix: highpModelNormalViewMatrix,
});

/** three.js copies a plain material's properties to a node material, so nodes work on either. */
function adopt(given: Material): void {
  if (adopted.has(given)) return;
  adopted.add(given);
  const material = given as MeshStandardNodeMaterial & SunShaded;
  material.contextNode ??= exactly;
  material.needsUpdate = true;
  if (!material.emissive) return;
  // Lamps have no direction here, so they lean from above, which keeps shapes readable.
  const lamps = CANDLELIGHT.mul(light.z).add(FIRELIGHT.mul(light.w)).mul(normalWorld.y.mul(0.4).add(0.8));
  material.aoNode = light.x.mul((material.aoNode as typeof materialAO | null) ?? materialAO);
  material.emissiveNode = diffuseColor.rgb
    .mul(lamps)
    .add((material.emissiveNode as typeof lamps | null) ?? materialEmissive);
  material.sunShareNode = light.y;
}

const place = new Vector3();

class PlacedModel {
  readonly litAt = new Vector3(Infinity, 0, 0);
  readonly #object: Object3D;
  readonly #origin = new Vector3();
  readonly #light = OPEN_AIR.clone();
  readonly #goal = OPEN_AIR.clone();
  readonly #undoings: (() => void)[] = [];
  #isNew = true;

  constructor(object: Object3D, scene: Scene) {
    this.#object = object;
    if (!object.parent) {
      scene.add(object);
      this.#undoings.push(() => object.removeFromParent());
    }
    object.traverse((part) => {
      if (!isMesh(part)) return;
      const { castShadow } = part;
      part.castShadow = true;
      lights.set(part, this.#light);
      this.#undoings.push(() => lights.delete(Object.assign(part, { castShadow })));
      for (const material of [part.material].flat()) adopt(material);
      const skin = part as SkinnedMesh;
      // A detached skin's bones are not where it is drawn.
      if (skin.bindMode === 'attached') this.#undoings.push(steadySkin(skin, this.#origin));
    });
    object.updateMatrixWorld(true);
  }

  update(world: World, seconds: number): void {
    this.#object.getWorldPosition(place);
    if (place.distanceTo(this.litAt) > (seconds > 0 ? PROBE.step : 0)) {
      this.litAt.copy(place);
      localLight(this.#goal, world, [place.x, place.y + PROBE.height, place.z]);
    }
    this.#light.lerp(this.#goal, seconds === 0 || this.#isNew ? 1 : 1 - Math.exp(-seconds / EASING_SECONDS));
    this.#isNew = false;

    // Bones are measured from here.
    originNear(place.toArray(), place);
    if (place.equals(this.#origin)) return;
    this.#origin.copy(place);
    this.#object.updateMatrixWorld(true);
  }

  remove(): void {
    for (const undo of this.#undoings) undo();
  }
}

/** A view's models. They cast shadows, take the light of the cave or room that they are in, and are exact anywhere. */
export class Models {
  readonly #world: World;
  readonly #scene: Scene;
  readonly #clock: Clock;
  readonly #models = new Map<Object3D, PlacedModel>();
  #newestEdit: World['editLog']['head'];

  constructor(world: World, scene: Scene, clock: Clock) {
    this.#world = world;
    this.#scene = scene;
    this.#clock = clock;
  }

  add(object: Object3D): Model {
    checkObject(object, 'the model');
    object.traverse((part) => {
      if (this.#models.has(part) || lights.has(part))
        throw new KarstError(`"${part.name}" is already part of a model`);
    });
    const model = new PlacedModel(object, this.#scene);
    this.#models.set(object, model);
    return { object, remove: () => this.#remove(object, model) };
  }

  /** Call before each frame. */
  update(): void {
    const { head } = this.#world.editLog;
    const isEdited = head !== this.#newestEdit;
    this.#newestEdit = head;
    for (const model of this.#models.values()) {
      if (isEdited) model.litAt.x = Infinity;
      model.update(this.#world, this.#clock.step);
    }
  }

  dispose(): void {
    for (const [object, model] of this.#models) this.#remove(object, model);
  }

  #remove(object: Object3D, model: PlacedModel): void {
    if (this.#models.get(object) !== model) return;
    this.#models.delete(object);
    model.remove();
  }
}

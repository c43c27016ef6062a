import {
  Box3,
  type BufferGeometry,
  type Material,
  Mesh,
  type Object3D,
  type Scene,
  Sphere,
  type Texture,
  Vector3,
} from 'three/webgpu';
import * as z from 'zod/mini';
import type { World } from '../../index.ts';
import { number, object, oneOf, parse, vec3 } from '../../math/schema.ts';
import { lerp, type Vec3 } from '../../math/space.ts';
import type { Clock } from '../frame/clock.ts';
import { withRole } from '../frame/scenery.ts';
import type { Sky } from '../light/sky.ts';
import { object3dSchema } from '../renderer/objects.ts';
import { BIRTHS, createEmitterMaterial, type EmitterState } from './emitter-material.ts';
import { createQuads } from './particle-material.ts';
import { type EmitterKind, PLUMES, type Plume, SLOWEST, WIND } from './plumes.ts';

/** What `view.addEmitter` makes. */
export interface EmitterOptions {
  /** At a `size` of 1, smoke is 7 m tall, fire 0.8 m and spray 3 m. */
  readonly kind: EmitterKind;
  /** In metres, in the space of `parent`. The default is its origin. */
  readonly position?: Vec3;
  /** Scales the plume, 0.01 to 100. At the default of 1, it suits a chimney, a hearth, or the foot of a small waterfall. */
  readonly size?: number;
  /** An object for it to follow. The default is the scene. */
  readonly parent?: Object3D;
}

/** A plume of smoke, fire or spray. */
export interface Emitter {
  /** Move, scale or hide it as you would any object. Its plume stays upright. */
  readonly object: Object3D;
  /** Ends it, and takes its object from its parent. */
  remove(): void;
}

const optionsSchema = object({
  kind: oneOf(Object.keys(PLUMES) as EmitterKind[]),
  position: z._default(vec3(), [0, 0, 0]),
  size: z._default(number(0.01, 100), 1),
  parent: z.optional(object3dSchema),
});

const place = new Vector3();

class EmitterMesh extends Mesh implements EmitterState {
  births = 0;
  daylight = 1;
  /** Where `daylight` was found, and after which edit. */
  readonly litAt = new Vector3(Infinity, 0, 0);
  litAfter: World['editLog']['head'];
  readonly plume: Plume;
  /** Keeps emitters out of step with one another. */
  readonly headStart: number;

  constructor(geometry: BufferGeometry, material: Material, plume: Plume, headStart: number) {
    super(geometry, material);
    this.plume = plume;
    this.headStart = headStart;
  }

  /** Smoke rises however its torch is held, so only the place and the size are kept. */
  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    const { matrixWorld } = this;
    const size = matrixWorld.getMaxScaleOnAxis();
    place.setFromMatrixPosition(matrixWorld);
    matrixWorld.makeScale(size, size, size).setPosition(place);
  }

  /** Its vertices are not places in the scene, so no ray hits it. */
  override raycast(): void {}
}

export interface EmittersOptions {
  readonly world: World;
  readonly scene: Scene;
  readonly clock: Clock;
  readonly waves: Texture;
  readonly sky: Sky;
}

/** A view's emitters. Each is one object, and all share a material. */
export class Emitters {
  readonly #options: EmittersOptions;
  readonly #material: Material;
  readonly #geometries = new Map<Plume, BufferGeometry>();
  readonly #meshes = new Set<EmitterMesh>();
  #understudy: EmitterMesh | undefined;

  constructor(options: EmittersOptions) {
    this.#options = options;
    this.#material = createEmitterMaterial(options.waves, options.sky);
  }

  /** One that is in no scene. three.js would let go of the shader with the last emitter that used it. */
  get meshes(): Mesh[] {
    this.#understudy ??= new EmitterMesh(this.#geometryOf(PLUMES.smoke), this.#material, PLUMES.smoke, 0);
    return [this.#understudy];
  }

  add(options: EmitterOptions): Emitter {
    const { kind, position, size, parent = this.#options.scene } = parse(optionsSchema, options, 'emitter');
    const plume = PLUMES[kind];
    // By place and not by turn, so that a picture does not depend on the way that the camera came.
    const headStart = Math.abs(position[0] * 137.1 + position[1] * 59.3 + position[2] * 291.7);
    const mesh = new EmitterMesh(this.#geometryOf(plume), this.#material, plume, headStart);
    mesh.name = `karst ${kind}`;
    mesh.position.set(...position);
    mesh.scale.setScalar(size);
    parent.add(withRole('emitter', mesh));
    this.#meshes.add(mesh);
    return { object: mesh, remove: () => this.#remove(mesh) };
  }

  /** Call before each frame. */
  update(): void {
    const { world, clock } = this.#options;
    const { head } = world.editLog;
    // After an edit they take turns, so that a dig among many chimneys is no hitch.
    let turns = clock.isHeld ? Infinity : 1;
    for (const mesh of this.#meshes) {
      const { particles, lifeSeconds, glow } = mesh.plume;
      mesh.births = ((clock.seconds * particles) / lifeSeconds + mesh.headStart) % BIRTHS;
      if (glow > 0) continue;
      const hasMoved = mesh.getWorldPosition(place).distanceTo(mesh.litAt) >= 0.5;
      if (!hasMoved && (mesh.litAfter === head || turns-- <= 0)) continue;
      mesh.litAfter = head;
      mesh.daylight = world.daylight(...mesh.litAt.copy(place).toArray());
    }
  }

  dispose(): void {
    for (const mesh of this.#meshes) this.#remove(mesh);
    for (const resource of [...this.#geometries.values(), this.#material]) resource.dispose();
  }

  #remove(mesh: EmitterMesh): void {
    if (this.#meshes.delete(mesh)) mesh.removeFromParent().dispose();
  }

  #geometryOf(plume: Plume): BufferGeometry {
    let geometry = this.#geometries.get(plume);
    if (!geometry) {
      geometry = createQuads(plume.particles);
      geometry.boundingBox = boundsOf(plume);
      geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
      this.#geometries.set(plume, geometry);
    }
    return geometry;
  }
}

/** Holds all that shows of every particle, from any side. */
function boundsOf({ rise, fall, drift, spread, radius, stretch }: Plume): Box3 {
  const bounds = new Box3();
  for (let age = 0; age <= 1; age += 1 / 32) {
    const reach = lerp(...radius, age) * stretch;
    const aside = lerp(...spread, age) + reach;
    const blown = new Vector3(...WIND).multiplyScalar(drift * age ** 1.5);
    bounds.expandByPoint(new Vector3(-aside, (SLOWEST * rise - fall * age) * age - reach, -aside).add(blown));
    bounds.expandByPoint(new Vector3(aside, (rise - fall * age) * age + reach, aside).add(blown));
  }
  return bounds;
}

import type { Vec3 } from 'karst';
import { isBuilding, obstacleOf, type WorldView } from 'karst/three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  Group,
  type Light,
  type Mesh,
  type Object3D,
  PropertyBinding,
  type Texture,
  Vector3,
} from 'three/webgpu';

/** glTF is in metres. A model whose longest side is outside these is taken to be in some other unit. */
const BELIEVABLE = { least: 0.2, most: 50 };
/** Such a model is scaled by a power of ten, until that side is this many metres at most, and over a tenth of it. */
const RESCALED = 5;
/** A model with less than this share of its height under its origin, such as roots or a sword, stands on that origin. */
const BURIED_SHARE = 0.25;
/** The names of clips that suit a figure that stays where it is, best first. */
const AT_EASE = [/^idle$/i, /idle/i, /stand|survey/i];

/** A model from a file. It stands on its origin, and faces +Z. */
export class Prop {
  readonly object = new Group();
  readonly isBuilding: boolean;
  readonly clips: readonly AnimationClip[];
  /** Metres along its longest side, as the file has it. */
  readonly ownSize: number;

  readonly #mixer: AnimationMixer;
  readonly #ownRadius: number;
  #clip: AnimationClip | undefined;
  #parts: { remove(): void }[] = [];

  constructor({ scene, animations }: GLTF) {
    this.object.add(scene ?? new Group());
    this.isBuilding = isBuilding(this.object);
    this.clips = animations;
    this.#mixer = new AnimationMixer(this.object);
    this.object.traverse((part) => {
      // A light of three.js would have every shader of the world compiled again.
      if ((part as Light).isLight) part.layers.disableAll();
      // A skin is culled by the bounds of its first pose.
      if ('isSkinnedMesh' in part) part.frustumCulled = false;
      if ('isMesh' in part) part.castShadow = true;
    });
    this.play(
      AT_EASE.flatMap((name) => animations.filter((clip) => name.test(clip.name)))[0] ?? animations[0],
    );

    this.object.updateMatrixWorld(true);
    const bounds = new Box3().setFromObject(this.object, true);
    const { x, y, z } = bounds.getSize(new Vector3());
    this.ownSize = Math.max(x, y, z);
    this.#ownRadius = Math.hypot(x, z) / 2;
    if (!(this.ownSize > 0 && this.ownSize < Infinity)) throw new Error('it holds nothing to draw');
    // What lies under a building's origin is its cellar.
    const mostBuried = this.isBuilding ? y : BURIED_SHARE * y;
    const foot = bounds.min.y < 0 && -bounds.min.y < mostBuried ? 0 : bounds.min.y;
    scene.position.sub(bounds.getCenter(new Vector3()).setY(foot));
    const isBelieved =
      this.isBuilding || (this.ownSize >= BELIEVABLE.least && this.ownSize <= BELIEVABLE.most);
    if (!isBelieved) this.object.scale.setScalar(10 ** Math.floor(Math.log10(RESCALED / this.ownSize)));
  }

  /** Metres along its longest side. A change takes effect on its solid parts at the next `enter`. */
  get size(): number {
    return this.ownSize * this.object.scale.x;
  }

  set size(metres: number) {
    this.object.scale.setScalar(metres / this.ownSize);
  }

  /** Metres from its middle to its corners, on the level. */
  get radius(): number {
    return this.#ownRadius * this.object.scale.x;
  }

  get clip(): AnimationClip | undefined {
    return this.#clip;
  }

  play(clip: AnimationClip | undefined): void {
    this.#clip = clip;
    this.#mixer.stopAllAction();
    if (clip) this.#mixer.clipAction(clip).play();
    this.#mixer.update(0);
  }

  animate(seconds: number): void {
    this.#mixer.update(seconds);
  }

  /** Stands at a place in a view's world. It throws if it is a building whose marks are wrong. */
  enter(view: WorldView, place: Vec3): void {
    const { object } = this;
    this.leave();
    object.position.set(...place);
    this.#parts.push(this.isBuilding ? view.addBuilding(object) : view.addModel(object));
    if (this.isBuilding) this.#parts.push(view.world.addObstacle(obstacleOf(object, this.#movingParts())));
  }

  leave(): void {
    for (const part of this.#parts.splice(0)) part.remove();
  }

  dispose(): void {
    this.leave();
    this.object.traverse((part) => {
      const { geometry, material } = part as Partial<Mesh>;
      geometry?.dispose();
      for (const each of [material ?? []].flat()) {
        for (const value of Object.values(each)) if ((value as Texture | null)?.isTexture) value.dispose();
        each.dispose();
      }
    });
  }

  /** An obstacle cannot follow them, and a door that stayed solid as it swung would bar the way. */
  #movingParts(): Object3D[] {
    const names = this.clips.flatMap(({ tracks }) =>
      tracks.map(({ name }) => PropertyBinding.parseTrackName(name).nodeName),
    );
    return [...new Set(names)].map((name) => PropertyBinding.findNode(this.object, name) as Object3D);
  }
}

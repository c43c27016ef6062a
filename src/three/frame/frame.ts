import type { Camera, Mesh, Scene, WebGPURenderer } from 'three/webgpu';
import type { SightWatcher } from '../../visibility/portals/sight-watcher.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { Pile } from '../../visibility/walk/pile.ts';
import { type Room, roomsInSight } from '../../visibility/walk/rooms.ts';
import { Transcript } from '../../visibility/walk/transcript.ts';
import { FrameWalk } from '../../visibility/walk/walk.ts';
import type { SunPass } from '../light/sun-pass.ts';
import type { Output } from '../post/output.ts';
import { rehearse } from '../renderer/rehearse.ts';
import type { Terrain } from '../terrain/terrain.ts';
import type { Buildings } from './building.ts';
import { CameraLens } from './camera-lens.ts';
import { Catcher, type Submit } from './catcher.ts';
import type { CaughtDraw } from './caught-draw.ts';
import { Replay } from './replay.ts';
import type { Scenery } from './scenery.ts';

export interface FrameOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly output: Output;
  /** Whether walls and rock cull. */
  readonly portals: boolean;
  readonly scenery: readonly Scenery[];
  readonly terrain: Terrain;
  readonly sunPass: SunPass;
  readonly buildings: Buildings;
  readonly transcript: ((frame: string) => void) | undefined;
}

/** Walks what a camera sees, and replays it. */
export class Frame {
  /** Whether to go on culling from where the camera last was. */
  isFrozen = false;
  portals: boolean;
  readonly watchers = new Set<SightWatcher<Room>>();

  readonly #options: FrameOptions;
  readonly #lens = new CameraLens();
  readonly #walk = new FrameWalk();
  readonly #catcher: Catcher;
  readonly #replay: Replay;
  /** Portals need lines of sight that meet at an eye. */
  readonly #hasEye: boolean;
  #sight: Sight | undefined;
  #landTriangles = 0;
  /** What the render under way submits in place of a frame. */
  #rehearsed: readonly Mesh[] | undefined;

  constructor(options: FrameOptions) {
    const { renderer, camera, portals, terrain, transcript } = options;
    this.#options = options;
    this.#hasEye = !('isOrthographicCamera' in camera);
    this.portals = portals;
    this.#walk.transcript = transcript && new Transcript(transcript, () => terrain.listGround());
    this.#catcher = new Catcher(options, this.#collectAndReplay);
    this.#replay = new Replay(renderer);
  }

  /** Of the view's own objects, in the last frame. */
  get triangles(): number {
    return this.#landTriangles + this.#replay.triangles;
  }

  get draws(): number {
    return this.#replay.draws;
  }

  get roomsInSight(): Room[] {
    return roomsInSight(this.#walk);
  }

  get relightings(): number {
    return this.#catcher.relightings;
  }

  /** What it may draw besides the scene. */
  get meshes(): Mesh[] {
    return [this.#replay.apertures];
  }

  /** Builds the shaders that frames would need for some meshes. Resolves when they have been compiled. */
  rehearse(meshes: readonly Mesh[]): Promise<unknown> {
    const { renderer, output, sunPass } = this.#options;
    const isGround = meshes.some((mesh) => sunPass.meshes.includes(mesh));
    output.fit();
    sunPass.fit(output.target);
    this.#rehearsed = meshes;
    try {
      // The sun pass draws all the ground or none.
      return rehearse(renderer, isGround ? sunPass.meshes : meshes, () =>
        output.drawInto(isGround ? this.#render : this.#renderScene),
      );
    } finally {
      this.#rehearsed = undefined;
    }
  }

  /** Call before shadows are drawn, since scenery casts by what it finds here. */
  prepare(): void {
    const { camera, output, scenery } = this.#options;
    output.govern();
    output.fit();
    if (!this.isFrozen || !this.#sight) this.#lens.follow(camera, output.target.height);
    for (const part of scenery) part.prepare?.(this.#lens);
  }

  draw(): void {
    const { output, scenery, terrain, buildings } = this.#options;
    this.#walk.culls = this.portals && this.#hasEye;
    const outlook = this.#walk.look(this.#lens, buildings.all);
    const sight = this.#walk.culls ? terrain.narrow(outlook) : outlook;
    this.#sight = sight;
    this.#landTriangles = 0;
    for (const part of scenery) this.#landTriangles += part.show(sight);
    output.present(this.#render);
    for (const watcher of this.watchers) watcher.update({ cells: this.roomsInSight });
  }

  dispose(): void {
    this.#replay.dispose();
  }

  readonly #render = (): void => this.#options.sunPass.before(this.#renderScene);
  readonly #renderScene = (): void => this.#catcher.render();

  readonly #collectAndReplay = (draws: Pile<CaughtDraw>, submit: Submit): void => {
    if (this.#rehearsed) {
      for (const mesh of this.#rehearsed) this.#replay.rehearse(mesh, submit);
      return;
    }
    const record = this.#walk.collect(this.#sight as Sight, this.#options.buildings.all, draws);
    // Apertures are places on the screen, which are wrong for a camera that has flown on.
    this.#replay.play(record, draws.items, submit, this.#hasEye && !this.isFrozen);
  };
}

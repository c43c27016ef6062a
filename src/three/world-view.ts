import type { Object3D, WebGPURenderer } from 'three/webgpu';
import { type Anchor, KarstError, type Vec3, type World } from '../index.ts';
import { checkPoint } from '../math/check.ts';
import { checkSwitch } from '../math/options.ts';
import type { CaveCells } from '../visibility/caves/cave-cells.ts';
import { type SightChanges, SightWatcher } from '../visibility/portals/sight-watcher.ts';
import type { Building } from '../visibility/walk/building.ts';
import { type Room, roomAt } from '../visibility/walk/rooms.ts';
import type { Doors } from '../world/houses/doors.ts';
import type { Lamp, LampOptions } from './dark/lamps.ts';
import { checkTorch, type TorchSetting } from './dark/torch.ts';
import type { UserBuilding } from './gltf-building/user-buildings.ts';
import type { Model } from './models/models.ts';
import type { Emitter, EmitterOptions } from './particles/emitters.ts';
import { checkWeather } from './particles/weather.ts';
import type { WeatherKind } from './particles/weathers.ts';
import type { TerrainStats } from './terrain/terrain.ts';
import { ViewParts } from './view-parts.ts';
import { checkHour, checkTime, planView, type WorldViewOptions } from './view-settings.ts';

/** What the last frame drew of the world. The caller's own objects are not counted. */
export interface FrameStats extends TerrainStats {
  /** Those of the main view, without shadow maps. */
  readonly triangles: number;
  /** three.js objects submitted, however many chunks each holds. */
  readonly draws: number;
  /** The main thread's time in `render`, in milliseconds. */
  readonly cpuMs: number;
  /** The share of the picture's width and height that the scene was drawn at. */
  readonly renderScale: number;
}

/**
 * Draws a world into a three.js scene, with sun, sky and haze, and streams it in around the camera.
 *
 * @example
 * const view = new WorldView(world, { renderer, scene, camera });
 * renderer.setAnimationLoop(() => view.render());
 */
export class WorldView {
  /** The world that it draws. */
  readonly world: World;
  /** The world's own `doors`. */
  readonly doors: Doors;

  readonly #renderer: WebGPURenderer;
  readonly #parts: ViewParts;
  #hour: number;
  #cpuMs = 0;
  #isDisposed = false;

  /** Starts the workers, and adds to the scene. It throws a `KarstError` for a wrong option, and changes nothing then. */
  constructor(world: World, options: WorldViewOptions) {
    const plan = planView(world, options);
    this.world = world;
    this.#renderer = plan.renderer;
    this.#hour = plan.hour;
    this.#parts = new ViewParts(world, plan);
    this.doors = world.doors;
  }

  /** The time of day, 0 to 24. Changing it compiles nothing. */
  get hour(): number {
    return this.#hour;
  }

  set hour(hour: number) {
    this.#hour = checkHour(hour);
    this.#parts.sky.hour = hour;
  }

  /** Rain and snow set in, and stop, over a few seconds. */
  get weather(): WeatherKind {
    return this.#parts.weather.kind;
  }

  set weather(weather: WeatherKind) {
    this.#parts.weather.kind = checkWeather(weather);
  }

  /** Whether the camera carries a light. It fades in and out, and compiles nothing. */
  get torch(): TorchSetting {
    return this.#parts.dark.torch.setting;
  }

  set torch(torch: TorchSetting) {
    this.#parts.dark.torch.setting = checkTorch(torch);
  }

  /** How much of the camera's surroundings is at full detail, 0 to 1. */
  get progress(): number {
    return this.#parts.progress;
  }

  /** Figures for the last frame. */
  get stats(): FrameStats {
    const { triangles, draws } = this.#parts.frame;
    return {
      ...this.#parts.terrain.stats,
      triangles,
      draws,
      cpuMs: this.#cpuMs,
      renderScale: this.#parts.output.scale,
    };
  }

  /** Whether what is hidden behind walls and rock is culled. Changing it changes only the cost. */
  get portals(): boolean {
    return this.#parts.frame.portals;
  }

  set portals(culls: boolean) {
    this.#parts.frame.portals = checkSwitch('portals', culls);
  }

  /** While it is true, streaming and culling stay where the camera was, so that one can fly out and look at them. */
  get isCullingFrozen(): boolean {
    return this.#parts.frame.isFrozen;
  }

  set isCullingFrozen(isFrozen: boolean) {
    this.#parts.frame.isFrozen = checkSwitch('isCullingFrozen', isFrozen);
  }

  /** The user's buildings, and the houses that are near enough to look into. */
  get buildings(): readonly Building[] {
    return this.#parts.buildings.all;
  }

  /** The cells and portals of the caves on show. */
  get caves(): Pick<CaveCells, 'cellAt' | 'outlinesIn'> {
    return this.#parts.terrain.caves;
  }

  /** The rooms that the last frame saw into. */
  get roomsInSight(): Room[] {
    return this.#parts.frame.roomsInSight;
  }

  /** The room of one of `buildings` that holds a point, or null. */
  roomAt(point: Vec3): Room | null {
    checkPoint(point, 'the point');
    return roomAt(this.#parts.buildings.all, point);
  }

  /** Tells, after each frame, which rooms came into sight and which left it. Call the result to stop. */
  watchRooms(changes: SightChanges<Room>): () => void {
    if (!changes?.onShow && !changes?.onHide)
      throw new KarstError('watchRooms needs an object with onShow, onHide or both');
    const watcher = new SightWatcher(changes);
    this.#parts.frame.watchers.add(watcher);
    return () => void this.#parts.frame.watchers.delete(watcher);
  }

  /** Holds all animation at a time in seconds or, given none, lets it run on. */
  holdTime(seconds?: number): void {
    this.#parts.clock.hold(checkTime(seconds));
  }

  /**
   * Resolves when `render` would draw the camera's surroundings at full detail and, unless time is held, the shaders
   * that play may need have been compiled. Rejects if a worker fails.
   */
  async ready(): Promise<void> {
    this.#liveParts.followCamera();
    await this.#renderer.init();
    await this.#parts.ready();
  }

  /**
   * Keeps another place meshed, out to `distance` metres, until it is released. Once it is ready, the camera can
   * jump there and find it at full detail.
   */
  addAnchor(position: Vec3, distance?: number): Anchor {
    return this.#liveParts.stream.addAnchor(position, distance);
  }

  /** Draws a model by the cells and portals that are marked in it. It throws if a mark is wrong, and names the node. */
  addBuilding(object: Object3D): UserBuilding {
    return this.#liveParts.userBuildings.add(object);
  }

  /** Adds a point light. Unlike a `PointLight`, it compiles nothing. */
  addLamp(options?: LampOptions): Lamp {
    return this.#liveParts.dark.lamps.add(options);
  }

  /** Adds a character or a vehicle, which casts shadows and takes the light of the cave or room that it is in. */
  addModel(object: Object3D): Model {
    return this.#liveParts.models.add(object);
  }

  /** Adds smoke, fire or spray. */
  addEmitter(options: EmitterOptions): Emitter {
    return this.#liveParts.emitters.add(options);
  }

  /** Draws the whole scene, with as much of the world as has arrived. Throws if a worker has failed. */
  render(): void {
    const start = performance.now();
    this.#liveParts.followCamera();
    // Only `setAnimationLoop` waits for the renderer. A loop of the caller's own starts with a few empty frames.
    if (!this.#renderer.initialized) return void this.#renderer.init();
    this.#parts.draw(start);
    this.#cpuMs = performance.now() - start;
  }

  /** Stops the workers, frees the view's GPU resources, and leaves the scene as it was found. */
  dispose(): void {
    if (!this.#isDisposed) this.#parts.dispose();
    this.#isDisposed = true;
  }

  get #liveParts(): ViewParts {
    if (this.#isDisposed) throw new KarstError('this WorldView has been disposed');
    return this.#parts;
  }
}

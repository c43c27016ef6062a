import { type Camera, type Object3D, type Scene, Vector3, type WebGPURenderer } from 'three/webgpu';
import {
  type Anchor,
  CHUNK_STREAM_DEFAULTS,
  ChunkStream,
  type ChunkStreamOptions,
  KarstError,
  type Vec3,
  type World,
} from '../index.ts';
import { checkPoint } from '../math/check.ts';
import { show } from '../math/error.ts';
import { checkKeys, checkRange, checkSwitch } from '../math/options.ts';
import { STREAM_OPTIONS } from '../stream/chunk-stream.ts';
import type { Building } from '../visibility/building.ts';
import type { CaveCells } from '../visibility/caves/cave-cells.ts';
import { type Room, roomAt } from '../visibility/rooms.ts';
import { type SightChanges, SightWatcher } from '../visibility/sight-watcher.ts';
import { DarkPlaces, type DarkSettings } from './dark/dark-places.ts';
import type { Lamp, LampOptions } from './dark/lamps.ts';
import { checkTorch, type TorchSetting } from './dark/torch.ts';
import { Buildings } from './frame/building.ts';
import { Clock } from './frame/clock.ts';
import { Frame } from './frame/frame.ts';
import type { Scenery } from './frame/scenery.ts';
import { type UserBuilding, UserBuildings } from './gltf-building/user-buildings.ts';
import { GroundMaterial } from './ground-material.ts';
import { Doors } from './houses/doors.ts';
import { Houses } from './houses/houses.ts';
import { checkLight, LIGHT_OPTIONS, type LightSettings } from './light/settings.ts';
import { GROUND_OPTIONS, GroundLook, type GroundSettings } from './materials/ground-look.ts';
import { type Model, Models } from './models/models.ts';
import { Murk } from './murk.ts';
import { type Emitter, type EmitterOptions, Emitters } from './particles/emitters.ts';
import { Shelter } from './particles/shelter.ts';
import { checkWeather, Weather } from './particles/weather.ts';
import type { WeatherKind } from './particles/weathers.ts';
import { checkPlantModels, type PlantModels } from './plants/models/model.ts';
import { Vegetation } from './plants/vegetation.ts';
import { Output } from './post/output.ts';
import { POST_OPTIONS, type PostSettings, planPost } from './post/settings.ts';
import { Sky } from './sky.ts';
import { Terrain, type TerrainStats } from './terrain.ts';
import { WaterMaterial } from './water/water-material.ts';
import { createWaveTexture } from './wave-texture.ts';

/** How a world looks, and how it streams. */
export interface ViewSettings
  extends DarkSettings,
    PostSettings,
    LightSettings,
    ChunkStreamOptions,
    GroundSettings {
  /** The time of day, 0 to 24. The default is mid-afternoon. */
  readonly hour?: number;
  /** The default is `'clear'`. */
  readonly weather?: WeatherKind;
  /** Holds all animation at this many seconds, so that frames repeat exactly. By default it runs. */
  readonly time?: number;
  /** Whether what is hidden behind walls and rock is culled. It is by default, and changes only the cost. */
  readonly portals?: boolean;
  /** Is given the text of each frame's turns, which it does not change. */
  readonly transcript?: (frame: string) => void;
  /** The most mesh data that a frame sends to the GPU, give or take a chunk. The default is 2 MiB. */
  readonly uploadBytes?: number;
  /** Whether distant land is drawn from the height stack where that can stand for voxels. The default is true. */
  readonly farGround?: boolean;
  /** Whether the ground is drawn, and the water. Both are by default; switch one off to measure its cost. */
  readonly ground?: boolean;
  readonly water?: boolean;
  /** Whether the recipe's trees, bushes, flowers and rocks are drawn, and its blades of grass. Both are by default. */
  readonly trees?: boolean;
  readonly grass?: boolean;
  /** Your own models for the recipe's species, by name. */
  readonly plantModels?: PlantModels;
}

/** The caller's own three.js objects, which the view never disposes, and its settings. */
export interface WorldViewOptions extends ViewSettings {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  /** The ground fades into the sky before this camera's `far` plane. */
  readonly camera: Camera & { readonly far: number };
}

/** What the last frame drew of the world. The caller's own objects are not counted. */
export interface FrameStats extends TerrainStats {
  readonly triangles: number;
  /** three.js objects submitted, however many chunks each holds. */
  readonly draws: number;
  /** The main thread's time in `render`, in milliseconds. */
  readonly cpuMs: number;
  /** The share of the picture's width and height that the scene was drawn at. */
  readonly renderScale: number;
}

const VIEW_OPTIONS = [
  'renderer',
  'scene',
  'camera',
  'hour',
  'weather',
  'time',
  'portals',
  'transcript',
  'uploadBytes',
  'ground',
  'water',
  'trees',
  'grass',
  'plantModels',
  'torch',
  'props',
  ...LIGHT_OPTIONS,
  ...GROUND_OPTIONS,
  ...POST_OPTIONS,
  ...STREAM_OPTIONS,
];
const DEFAULT_HOUR = 15.5;
const DEFAULT_UPLOAD_BYTES = 2 * 1024 * 1024;

/**
 * Draws a world into a three.js scene, with sun, sky and haze, and streams it in around the camera.
 *
 * @example
 * const view = new WorldView(world, { renderer, scene, camera });
 * renderer.setAnimationLoop(() => view.render());
 */
export class WorldView {
  readonly world: World;
  /** Opens and closes the doors of the world's houses. */
  readonly doors: Doors;

  readonly #renderer: WebGPURenderer;
  readonly #camera: WorldViewOptions['camera'];
  readonly #eye = new Vector3();
  readonly #clock = new Clock();
  readonly #buildings = new Buildings();

  readonly #stream: ChunkStream;
  readonly #terrain: Terrain;
  readonly #vegetation: Vegetation | undefined;
  readonly #look: GroundLook;
  readonly #murk: Murk;
  readonly #sky: Sky;
  readonly #dark: DarkPlaces;
  readonly #houses: Houses | undefined;
  readonly #userBuildings: UserBuildings;
  readonly #models: Models;
  readonly #emitters: Emitters;
  readonly #weather: Weather;
  readonly #frame: Frame;
  readonly #output: Output;
  /** All that `dispose` frees. */
  readonly #owned: { dispose(): void }[];

  #hour: number;
  #cpuMs = 0;
  #isDisposed = false;

  constructor(world: World, options: WorldViewOptions) {
    checkThreeObjects(options);
    checkKeys(options, VIEW_OPTIONS);
    const {
      renderer,
      scene,
      camera,
      hour = DEFAULT_HOUR,
      weather = 'clear',
      time,
      portals = true,
      transcript,
      uploadBytes = DEFAULT_UPLOAD_BYTES,
      farGround = true,
      ground = true,
      water = true,
      trees = true,
      grass = true,
      plantModels = {},
      torch = 'auto',
      props = true,
      shadows,
      clouds,
      haze,
      hdri,
      materials,
      anisotropy,
      tiers,
      tier,
      weightSkip,
      ...others
    } = options;
    const { quality, post, ssao, bloom, exposure, renderScale, frameRate, ...streaming } = others;
    const plan = planPost({ quality, post, ssao, bloom, exposure, renderScale, frameRate });
    this.world = world;
    this.#renderer = renderer;
    this.#camera = camera;
    this.#hour = checkHour(hour);
    checkWeather(weather);
    const dark = { torch: checkTorch(torch), props: checkSwitch('props', props) };
    this.holdTime(time);
    checkSwitch('portals', portals);
    const grown = { trees: checkSwitch('trees', trees), grass: checkSwitch('grass', grass) };
    const models = checkPlantModels(plantModels, trees ? world?.plants?.species : undefined);
    if (transcript !== undefined && typeof transcript !== 'function')
      throw new KarstError(`transcript is ${show(transcript)}; it must be a function that takes text`);
    const light = checkLight({ shadows, clouds, haze, hdri });
    checkRange('uploadBytes', uploadBytes, 1, Infinity);
    const shows = { ground: checkSwitch('ground', ground), water: checkSwitch('water', water) };
    this.#look = new GroundLook({ materials, anisotropy, tiers, tier, weightSkip }, plan.quality);
    this.#stream = new ChunkStream(world, { ...streaming, farGround });

    const { caves, viewDistance } = this.#stream;
    const waves = createWaveTexture();
    this.#murk = new Murk(world, caves, this.#clock);
    this.#sky = new Sky(world, {
      renderer,
      scene,
      camera,
      clock: this.#clock,
      murk: this.#murk,
      caves,
      viewDistance,
      quality: plan.quality,
      ...light,
    });
    this.#sky.hour = hour;
    this.#terrain = new Terrain(world, {
      renderer,
      scene,
      stream: this.#stream,
      streaming,
      uploadBytes,
      shows,
      waterMaterial: new WaterMaterial({
        world,
        viewDistance,
        waves,
        clock: this.#clock,
        sky: this.#sky,
        murk: this.#murk,
        quality: plan.quality,
        rain: () => this.#weather.rain,
        isIndoors: () => this.roomAt(this.#eye.toArray()) !== null,
      }),
      createGroundMaterial: (shading, inputs) => new GroundMaterial(this.#look, this.#murk, shading, inputs),
    });

    if (ground) this.#sky.casters.push(this.#terrain.caster);

    const particles = { scene, waves, clock: this.#clock, sky: this.#sky };
    const shelter = new Shelter(this.#stream, this.#buildings, world.voxelSize);
    this.#userBuildings = new UserBuildings(scene, this.#buildings);
    this.#models = new Models(world, scene, this.#clock);
    this.#emitters = new Emitters({ ...particles, world });
    this.#weather = new Weather(weather, { ...particles, shelter, ceiling: caves.ceiling });

    const output = new Output(renderer, camera, this.#clock, plan);
    this.#output = output;
    const scenery: Scenery[] = [this.#terrain];
    this.#dark = new DarkPlaces(world, {
      ...dark,
      scene,
      camera,
      stream: this.#stream,
      detail: streaming.detail ?? CHUNK_STREAM_DEFAULTS.detail,
      quality: plan.quality,
      clock: this.#clock,
      look: this.#look,
      murk: this.#murk,
    });
    scenery.push(this.#dark);
    this.doors = new Doors(world);
    if (world.hamlets) {
      const shared = {
        scene,
        buildings: this.#buildings,
        doors: this.doors,
        emitters: this.#emitters,
        clock: this.#clock,
        viewDistance,
      };
      this.#houses = new Houses(world.hamlets, shared);
      scenery.push(this.#houses);
      this.#sky.casters.push(this.#houses);
    }
    if (world.plants && (trees || grass)) {
      const [workers, time] = [this.#stream.plantWorkers, this.#clock.node];
      const options = {
        ...grown,
        renderer,
        scene,
        workers,
        viewDistance,
        quality: plan.quality,
        time,
        models,
        look: this.#look,
      };
      this.#vegetation = new Vegetation(world, options);
      scenery.push(this.#vegetation);
      this.#sky.casters.push(this.#vegetation);
    }
    // Last, since it shelters under the buildings that the rest have listed.
    scenery.push(this.#weather);
    this.#frame = new Frame({
      renderer,
      scene,
      camera,
      output,
      portals,
      transcript,
      scenery,
      terrain: this.#terrain,
      buildings: this.#buildings,
    });
    this.#owned = [
      this.#frame,
      ...scenery,
      this.#userBuildings,
      this.#models,
      this.#emitters,
      waves,
      this.#look,
      this.#sky,
      output,
    ];
  }

  /** The time of day, 0 to 24. Changing it compiles nothing. */
  get hour(): number {
    return this.#hour;
  }

  set hour(hour: number) {
    this.#hour = checkHour(hour);
    this.#sky.hour = hour;
  }

  /** Rain and snow set in, and stop, over a few seconds. */
  get weather(): WeatherKind {
    return this.#weather.kind;
  }

  set weather(weather: WeatherKind) {
    this.#weather.kind = checkWeather(weather);
  }

  /** Whether the camera carries a light. It fades in and out, and compiles nothing. */
  get torch(): TorchSetting {
    return this.#dark.torch.setting;
  }

  set torch(torch: TorchSetting) {
    this.#dark.torch.setting = checkTorch(torch);
  }

  /** How much of the camera's surroundings is at full detail, 0 to 1. */
  get progress(): number {
    return Math.min(this.#terrain.progress, this.#vegetation?.progress ?? 1);
  }

  /** Figures for the last frame. */
  get stats(): FrameStats {
    const { triangles, draws } = this.#frame;
    return { ...this.#terrain.stats, triangles, draws, cpuMs: this.#cpuMs, renderScale: this.#output.scale };
  }

  /** Whether what is hidden behind walls and rock is culled. Changing it changes only the cost. */
  get portals(): boolean {
    return this.#frame.portals;
  }

  set portals(culls: boolean) {
    this.#frame.portals = checkSwitch('portals', culls);
  }

  /** While it is true, streaming and culling stay where the camera was, so that one can fly out and look at them. */
  get isCullingFrozen(): boolean {
    return this.#frame.isFrozen;
  }

  set isCullingFrozen(isFrozen: boolean) {
    this.#frame.isFrozen = checkSwitch('isCullingFrozen', isFrozen);
  }

  /** The user's buildings, and the houses that are near enough to look into. */
  get buildings(): readonly Building[] {
    return this.#buildings.all;
  }

  /** The cells and portals of the caves on show. */
  get caves(): Pick<CaveCells, 'cellAt' | 'outlinesIn'> {
    return this.#terrain.caves;
  }

  /** The rooms that the last frame saw into. */
  get roomsInSight(): Room[] {
    return this.#frame.roomsInSight;
  }

  /** The room of one of `buildings` that holds a point, or null. */
  roomAt(point: Vec3): Room | null {
    checkPoint(point, 'the point');
    return roomAt(this.#buildings.all, point);
  }

  /** Tells, after each frame, which rooms came into sight and which left it. Call the result to stop. */
  watchRooms(changes: SightChanges<Room>): () => void {
    const watcher = new SightWatcher(changes);
    this.#frame.watchers.add(watcher);
    return () => void this.#frame.watchers.delete(watcher);
  }

  /** Holds all animation at a time in seconds or, given none, lets it run on. */
  holdTime(seconds?: number): void {
    this.#clock.hold(seconds === undefined ? undefined : checkRange('time', seconds, 0, 1e9));
  }

  /** Resolves when `render` would draw the camera's surroundings at full detail. Rejects if a worker fails. */
  async ready(): Promise<void> {
    this.#followCamera();
    await this.#renderer.init();
    await this.#terrain.ready();
    await this.#vegetation?.ready(this.#eye);
    this.#houses?.catchUp();
  }

  /**
   * Keeps another place meshed, out to `distance` metres, until it is released. Once it is ready, the camera can
   * jump there and find it at full detail.
   */
  addAnchor(position: Vec3, distance?: number): Anchor {
    return this.#stream.addAnchor(position, distance);
  }

  /** Draws a model by the cells and portals that are marked in it. It throws if a mark is wrong, and names the node. */
  addBuilding(object: Object3D): UserBuilding {
    return this.#userBuildings.add(object);
  }

  /** Adds a point light. Unlike a `PointLight`, it compiles nothing. */
  addLamp(options?: LampOptions): Lamp {
    return this.#dark.lamps.add(options);
  }

  /** Adds a character or a vehicle, which casts shadows and takes the light of the cave or room that it is in. */
  addModel(object: Object3D): Model {
    return this.#models.add(object);
  }

  /** Adds smoke, fire or spray. */
  addEmitter(options: EmitterOptions): Emitter {
    return this.#emitters.add(options);
  }

  /** Draws the whole scene, with as much of the world as has arrived. Throws if a worker has failed. */
  render(): void {
    const start = performance.now();
    this.#followCamera();
    // Only `setAnimationLoop` waits for the renderer. A loop of the caller's own starts with a few empty frames.
    if (!this.#renderer.initialized) return void this.#renderer.init();
    this.#clock.tick(start);
    this.#userBuildings.update();
    this.#models.update();
    this.#emitters.update();
    this.#weather.advance();
    this.#look.fitTo(this.#renderer.domElement.height);
    this.#terrain.upload(this.#clock.step);
    this.#vegetation?.follow(this.#eye);
    this.#dark.update();
    this.#murk.update(this.#eye, this.#sky.brightness);
    this.#frame.prepare();
    this.#sky.update(Math.min(this.#stream.viewDistance, this.#camera.far), this.#terrain.isGroundMissing);
    this.#frame.draw();
    this.#cpuMs = performance.now() - start;
  }

  /** Stops the workers, frees the view's GPU resources, and leaves the scene as it was found. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    for (const resource of this.#owned) resource.dispose();
  }

  #followCamera(): void {
    if (this.#isDisposed) throw new KarstError('this WorldView has been disposed');
    this.#camera.getWorldPosition(this.#eye);
    if (!this.#frame.isFrozen) this.#terrain.follow(this.#eye);
  }
}

function checkThreeObjects(options: WorldViewOptions | undefined): void {
  const { renderer, scene, camera } = options ?? {};
  if (renderer && 'isWebGLRenderer' in renderer) {
    throw new KarstError(
      "WorldView cannot use WebGLRenderer; use WebGPURenderer from 'three/webgpu', which falls back to WebGL 2 by itself",
    );
  }
  const needs = (what: string): KarstError =>
    new KarstError(`WorldView needs ${what}: new WorldView(world, { renderer, scene, camera })`);
  if (!renderer?.isRenderer) throw needs("a WebGPURenderer from 'three/webgpu'");
  if (!scene?.isScene) throw needs('a Scene');
  if (!camera?.isCamera) throw needs('a Camera');
}

function checkHour(hour: number): number {
  return checkRange('hour', hour, 0, 24);
}

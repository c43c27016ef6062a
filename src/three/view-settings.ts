// What a view can be told, and the checks on it.
import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import { type ChunkStreamOptions, KarstError, type World } from '../index.ts';
import { show } from '../math/error.ts';
import { checkKeys, checkRange, checkSwitch, checkWorld } from '../math/options.ts';
import { STREAM_OPTIONS } from '../stream/chunk-stream.ts';
import type { DarkSettings } from './dark/dark-places.ts';
import { checkTorch } from './dark/torch.ts';
import {
  type CheckedLightSettings,
  checkLight,
  LIGHT_OPTIONS,
  type LightSettings,
} from './light/settings.ts';
import { GROUND_OPTIONS, type GroundSettings } from './materials/ground-look.ts';
import { checkWeather } from './particles/weather.ts';
import type { WeatherKind } from './particles/weathers.ts';
import { checkPlantModels, type PlantModels } from './plants/models/model.ts';
import { POST_OPTIONS, type PostPlan, type PostSettings, planPost } from './post/settings.ts';

/** How a world looks, and how it streams. */
export interface ViewSettings
  extends DarkSettings,
    PostSettings,
    LightSettings,
    ChunkStreamOptions,
    GroundSettings {
  /** The time of day, 0 to 24. The default is 15.5. */
  readonly hour?: number;
  /** What falls from the sky. The default is `'clear'`. */
  readonly weather?: WeatherKind;
  /** Holds all animation at this many seconds, so that frames repeat exactly. By default it runs. */
  readonly time?: number;
  /** Whether what is hidden behind walls and rock is culled. It is by default, and changes only the cost. */
  readonly portals?: boolean;
  /** Is given the text of each frame's turns, for `diffTranscripts`. */
  readonly transcript?: (frame: string) => void;
  /** The most bytes of mesh data that a frame sends to the GPU, give or take a chunk. The default is 2 MiB. */
  readonly uploadBytes?: number;
  /** Whether distant land is drawn from the height stack where that can stand for voxels. The default is true. */
  readonly farGround?: boolean;
  /** Whether the ground is drawn. It is by default; switch it off to measure its cost. */
  readonly ground?: boolean;
  /** Whether the water is drawn. It is by default. */
  readonly water?: boolean;
  /** Whether the recipe's trees, bushes, flowers and rocks are drawn. They are by default. */
  readonly trees?: boolean;
  /** Whether blades of grass are drawn. They are by default. */
  readonly grass?: boolean;
  /** Your own models for the recipe's species, by name. */
  readonly plantModels?: PlantModels;
}

/** The caller's own three.js objects, which the view never disposes, and its settings. */
export interface WorldViewOptions extends ViewSettings {
  /** From `three/webgpu`. It may use either back end, and need not have been initialised. */
  readonly renderer: WebGPURenderer;
  /** The view adds its own objects to this, and draws all of it. */
  readonly scene: Scene;
  /** The ground fades into the sky before this camera's `far` plane. */
  readonly camera: Camera & { readonly far: number };
}

/** Each is true unless it is switched off. */
const SWITCHES = ['portals', 'farGround', 'ground', 'water', 'trees', 'grass', 'props'] as const;
type Switches = Readonly<Record<(typeof SWITCHES)[number], boolean>>;

const VIEW_OPTIONS = [
  'renderer',
  'scene',
  'camera',
  'hour',
  'weather',
  'time',
  'transcript',
  'uploadBytes',
  'plantModels',
  'torch',
  ...SWITCHES,
  ...LIGHT_OPTIONS,
  ...GROUND_OPTIONS,
  ...POST_OPTIONS,
  ...STREAM_OPTIONS,
];
const DEFAULT_HOUR = 15.5;
const DEFAULT_UPLOAD_BYTES = 2 * 1024 * 1024;

/** A view's options, checked and with their defaults. The stream and the ground's look check their own. */
export interface ViewPlan
  extends Pick<WorldViewOptions, 'renderer' | 'scene' | 'camera' | 'time' | 'transcript'>,
    Required<Pick<ViewSettings, 'hour' | 'weather' | 'torch' | 'uploadBytes'>> {
  readonly switches: Switches;
  readonly plantModels: ReturnType<typeof checkPlantModels>;
  readonly light: CheckedLightSettings;
  readonly post: PostPlan;
  readonly look: GroundSettings;
  readonly streaming: ChunkStreamOptions;
}

export function planView(world: World, options: WorldViewOptions): ViewPlan {
  checkThreeObjects(options);
  checkKeys(options, VIEW_OPTIONS);
  checkWorld(world);
  const { renderer, scene, camera, time, transcript, plantModels = {} } = options;
  const {
    hour = DEFAULT_HOUR,
    weather = 'clear',
    torch = 'auto',
    uploadBytes = DEFAULT_UPLOAD_BYTES,
  } = options;
  if (transcript !== undefined && typeof transcript !== 'function')
    throw new KarstError(`transcript is ${show(transcript)}; it must be a function that takes text`);
  const switches = Object.fromEntries(
    SWITCHES.map((name) => [name, options[name] === undefined || checkSwitch(name, options[name])]),
  ) as Switches;
  const streaming = Object.fromEntries(
    Object.entries(options).filter(([name]) => STREAM_OPTIONS.includes(name)),
  );
  return {
    renderer,
    scene,
    camera,
    transcript,
    switches,
    time: checkTime(time),
    hour: checkHour(hour),
    weather: checkWeather(weather),
    torch: checkTorch(torch),
    uploadBytes: checkRange('uploadBytes', uploadBytes, 1, Infinity),
    plantModels: checkPlantModels(plantModels, switches.trees ? world.plants?.species : undefined),
    light: checkLight(options),
    post: planPost(options),
    look: options,
    streaming: { ...streaming, farGround: switches.farGround },
  };
}

export function checkHour(hour: number): number {
  return checkRange('hour', hour, 0, 24);
}

export function checkTime(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : checkRange('time', seconds, 0, 1e9);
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

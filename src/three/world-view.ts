import { type Camera, type Scene, Vector3, type WebGPURenderer } from 'three/webgpu';
import {
  type Anchor,
  CHUNK_CELLS,
  CHUNK_STREAM_DEFAULTS,
  ChunkStream,
  type ChunkStreamOptions,
  KarstError,
  type Vec3,
  type World,
} from '../index.ts';
import { STREAM_OPTIONS } from '../stream/chunk-stream.ts';
import { checkKeys, checkRange, checkSwitch } from '../stream/options.ts';
import type { Patch } from '../stream/patch-tree.ts';
import { type Tier, tierOf } from '../stream/tiers.ts';
import { ChunkLayer } from './chunk-layer.ts';
import { FarGround, NO_FAR_GROUND } from './far-ground/far-ground.ts';
import { GroundMaterial } from './ground-material.ts';
import type { PooledChunk } from './mesh-pool.ts';
import { Murk } from './murk.ts';
import { createNoiseVolumes, type NoiseVolumes } from './noise-volumes.ts';
import { Sky } from './sky.ts';
import { Uploader } from './uploader.ts';
import { WaterMaterial } from './water-material.ts';

/** How a world looks, and how it streams. */
export interface ViewSettings extends ChunkStreamOptions {
  /** The time of day, 0 to 24. The default is mid-afternoon. */
  readonly hour?: number;
  /** The most mesh data that a frame sends to the GPU, give or take a chunk. The default is 2 MiB. */
  readonly uploadBytes?: number;
  /** Whether distant land is drawn from the height stack where that can stand for voxels. The default is true. */
  readonly farGround?: boolean;
  /** Whether the ground is drawn, and the water. Both are by default; switch one off to measure its cost. */
  readonly ground?: boolean;
  readonly water?: boolean;
}

/** The caller's own three.js objects, which the view never disposes, and its settings. */
export interface WorldViewOptions extends ViewSettings {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  /** The ground fades into the sky before this camera's `far` plane. */
  readonly camera: Camera & { readonly far: number };
}

/** What the last frame drew of the world. The caller's own objects are not counted. */
export interface FrameStats {
  /** Chunks in view. */
  readonly chunks: number;
  /** Patches of far ground in view. */
  readonly patches: number;
  /** How many of those chunks and patches need each tier of shading. */
  readonly tiers: Readonly<Record<Tier, number>>;
  readonly triangles: number;
  /** three.js objects submitted, however many chunks each holds. */
  readonly draws: number;
  /** The main thread's time in `render`, in milliseconds. */
  readonly cpuMs: number;
  /** The size of the GPU buffers and tiles for ground and water. */
  readonly bytes: number;
  /** The size of the meshes in main memory, drawn or kept. */
  readonly meshBytes: number;
  /** The mesh data that it sent to the GPU. */
  readonly uploadedBytes: number;
  /** The tiles of far ground that it made. */
  readonly tilesMade: number;
}

const VIEW_OPTIONS = [
  'renderer',
  'scene',
  'camera',
  'hour',
  'uploadBytes',
  'ground',
  'water',
  ...STREAM_OPTIONS,
];
const DEFAULT_HOUR = 15.5;
const DEFAULT_UPLOAD_BYTES = 2 * 1024 * 1024;
/** A camera that moves this many metres in a frame has cut to another place, and a pause there goes unseen. */
const CUT_DISTANCE = 100;

/**
 * Draws a world into a three.js scene, with sun, sky and haze, and streams it in around the camera.
 *
 * @example
 * const view = new WorldView(world, { renderer, scene, camera });
 * renderer.setAnimationLoop(() => view.render());
 */
export class WorldView {
  readonly world: World;

  readonly #renderer: WebGPURenderer;
  readonly #scene: Scene;
  readonly #camera: WorldViewOptions['camera'];
  readonly #eye = new Vector3();

  readonly #stream: ChunkStream;
  readonly #uploader: Uploader;
  readonly #uploadBytes: number;
  readonly #shows: { readonly ground: boolean; readonly water: boolean };
  /** Whether the next frame shows all that the stream has, whatever the upload budget. */
  #mustCatchUp = true;
  #isGroundMissing = true;
  #lacksTiles = false;

  readonly #volumes: NoiseVolumes;
  readonly #murk: Murk;
  readonly #sky: Sky;
  readonly #ground: ChunkLayer;
  readonly #water: ChunkLayer;
  readonly #far: FarGround | undefined;
  #hour: number;
  #stats: FrameStats = {
    chunks: 0,
    patches: 0,
    tiers: { near: 0, far: 0, both: 0 },
    tilesMade: 0,
    triangles: 0,
    draws: 0,
    cpuMs: 0,
    bytes: 0,
    meshBytes: 0,
    uploadedBytes: 0,
  };
  #isDisposed = false;

  constructor(world: World, options: WorldViewOptions) {
    checkThreeObjects(options);
    checkKeys(options, VIEW_OPTIONS);
    const {
      renderer,
      scene,
      camera,
      hour = DEFAULT_HOUR,
      uploadBytes = DEFAULT_UPLOAD_BYTES,
      farGround = true,
      ground: showsGround = true,
      water: showsWater = true,
      ...streaming
    } = options;
    this.world = world;
    this.#renderer = renderer;
    this.#scene = scene;
    this.#camera = camera;
    this.#hour = checkHour(hour);
    this.#uploadBytes = checkRange('uploadBytes', uploadBytes, 1, Infinity);
    this.#shows = { ground: checkSwitch('ground', showsGround), water: checkSwitch('water', showsWater) };
    this.#stream = new ChunkStream(world, { ...streaming, farGround });

    const chunks = expectedChunks(world, streaming, this.#stream.hasFarGround);
    this.#uploader = new Uploader(chunks * VERTICES_PER_CHUNK.ground, chunks * VERTICES_PER_CHUNK.water);
    this.#volumes = createNoiseVolumes();
    this.#murk = new Murk(world, this.#stream.caves);
    this.#sky = new Sky(scene, this.#volumes, this.#murk);
    this.#sky.setHour(hour);
    const { ground, water } = this.#uploader;
    this.#ground = new ChunkLayer(ground, new GroundMaterial(this.#volumes, this.#murk), chunks);
    this.#water = new ChunkLayer(water, new WaterMaterial(this.#volumes, this.#sky, this.#murk), chunks >> 1);
    // First among translucent things, most of which are above it.
    this.#water.renderOrder = -1;
    scene.add(this.#ground, this.#water);

    if (!this.#stream.hasFarGround) return;
    this.#far = new FarGround(world, {
      viewDistance: this.#stream.viewDistance,
      detail: streaming.detail ?? CHUNK_STREAM_DEFAULTS.detail,
      renderer,
      pool: ground.pool,
      createMaterial: (inputs) => new GroundMaterial(this.#volumes, this.#murk, inputs),
    });
    scene.add(this.#far.mesh);
  }

  /** The time of day, 0 to 24. Changing it compiles nothing. */
  get hour(): number {
    return this.#hour;
  }

  set hour(hour: number) {
    this.#hour = checkHour(hour);
    this.#sky.setHour(hour);
  }

  /** How much of the camera's surroundings is at full detail, 0 to 1. */
  get progress(): number {
    const isUploaded = this.#mustCatchUp || this.#uploader.shows(this.#stream);
    return Math.min(this.#stream.progress, isUploaded && !this.#lacksTiles ? 1 : 0.99);
  }

  /** Figures for the last frame. */
  get stats(): FrameStats {
    return this.#stats;
  }

  /** Resolves when `render` would draw the camera's surroundings at full detail. Rejects if a worker fails. */
  async ready(): Promise<void> {
    this.#followCamera();
    await Promise.all([this.#stream.ready(), this.#renderer.init()]);
    this.#mustCatchUp = true;
    this.#lacksTiles = false;
    this.#far?.suspendBudgetAt(this.#eye);
  }

  /**
   * Keeps another place meshed, out to `distance` metres, until it is released. Once it is ready, the camera can
   * jump there and find it at full detail.
   */
  addAnchor(position: Vec3, distance?: number): Anchor {
    return this.#stream.addAnchor(position, distance);
  }

  /** Draws the whole scene, with as much of the world as has arrived. Throws if a worker has failed. */
  render(): void {
    const start = performance.now();
    this.#followCamera();
    // Only `setAnimationLoop` waits for the renderer. A loop of the caller's own starts with a few empty frames.
    if (!this.#renderer.initialized) return void this.#renderer.init();
    const uploadedBytes = this.#upload();
    const { caves, viewDistance } = this.#stream;
    const reach = Math.min(viewDistance, this.#camera.far);
    // Deep in the caves, all that lies beyond their distance is dark.
    const sight = caves.sightFrom(this.#eye.y).top < caves.ceiling ? caves.distance : viewDistance;
    const [groundSight, waterSight] = [this.#shows.ground, this.#shows.water].map((shows) =>
      shows ? sight : -1,
    );
    const far = this.#far?.update(this.#camera, groundSight, this.#uploader.shown) ?? NO_FAR_GROUND;
    this.#lacksTiles = far.hasStandIns;
    const ground = this.#ground.show(this.#camera, this.#eye, groundSight, far.hems);
    const water = this.#water.show(this.#camera, this.#eye, waterSight);
    this.#murk.update(this.#eye, this.#sky.brightness);
    this.#sky.update(reach, this.#isGroundMissing);
    this.#renderer.render(this.#scene, this.#camera);
    this.#stats = {
      chunks: ground.length,
      patches: far.patches.length,
      tiers: countTiers(ground, far.patches, this.#eye),
      triangles: countTriangles(ground) + countTriangles(water) + far.triangles,
      draws: [ground.length, far.patches.length, water.length, this.#sky.backdrop.visible].filter(Boolean)
        .length,
      cpuMs: performance.now() - start,
      bytes: this.#uploader.bytes + (this.#far?.bytes ?? 0),
      meshBytes: this.#stream.stats.residentBytes,
      uploadedBytes: uploadedBytes + far.uploadedBytes,
      tilesMade: far.tilesMade,
    };
  }

  /** Stops the workers, frees the view's GPU resources, and leaves the scene as it was found. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#far?.dispose();
    const batches = [this.#ground, this.#water];
    this.#scene.remove(...batches);
    const materials = batches.flatMap(({ material }) => material);
    const owned = [this.#stream, this.#sky, ...batches, ...materials, this.#uploader];
    for (const resource of [...owned, ...Object.values(this.#volumes)]) resource.dispose();
  }

  #followCamera(): void {
    if (this.#isDisposed) throw new KarstError('this WorldView has been disposed');
    const before = this.#eye.clone();
    this.#camera.getWorldPosition(this.#eye);
    this.#stream.update(this.#eye.toArray());
    this.#mustCatchUp ||= before.distanceTo(this.#eye) > CUT_DISTANCE;
  }

  /** Returns the bytes that it sent. */
  #upload(): number {
    const [stream, uploader] = [this.#stream, this.#uploader];
    const bytes = this.#mustCatchUp ? uploader.catchUp(stream) : uploader.advance(stream, this.#uploadBytes);
    this.#mustCatchUp = uploader.ground.shown.length === 0;
    const isBehind = this.#isGroundMissing && !uploader.shows(stream);
    this.#isGroundMissing = isBehind || !stream.isDetailedAt(this.#eye.toArray());
    return bytes;
  }
}

function countTriangles(chunks: readonly PooledChunk[]): number {
  return chunks.reduce((sum, { indices }) => sum + indices.count / 3, 0);
}

function countTiers(
  chunks: readonly PooledChunk[],
  patches: readonly Patch[],
  from: Vector3,
): FrameStats['tiers'] {
  const counts = { near: 0, far: 0, both: 0 };
  const eye = from.toArray();
  for (const { bounds } of chunks)
    counts[tierOf({ min: bounds.min.toArray(), max: bounds.max.toArray() }, eye)]++;
  for (const { tier } of patches) counts[tier]++;
  return counts;
}

/** A generous mean over the chunks of a view, many of which have little or no surface. */
const VERTICES_PER_CHUNK = { ground: 1300, water: 100 };
/** Beyond this many levels, far ground draws all but the largest overhangs. */
const VOXEL_LEVELS = 6;

/** Buffers start with room for this many chunks, because growing them in play is a hitch. */
function expectedChunks(
  { voxelSize, strata }: World,
  options: ChunkStreamOptions,
  hasFarGround: boolean,
): number {
  const { viewDistance = CHUNK_STREAM_DEFAULTS.viewDistance, detail = CHUNK_STREAM_DEFAULTS.detail } =
    options;
  const allLevels = 1 + Math.max(0, Math.log2(viewDistance / (detail * 2 * CHUNK_CELLS * voxelSize)));
  const levels = hasFarGround ? Math.min(allLevels, VOXEL_LEVELS) : allLevels;
  // The chunks of a level that split lie within `detail` widths of the eye. Slopes stack some of their children.
  const chunksALevel = 5 * (1 + 4 * detail + Math.PI * detail ** 2);
  // A storey of caves has about as much surface as four levels of landscape.
  return Math.min(Math.ceil(chunksALevel * (levels + (strata.length > 0 ? 4 : 0))), 2048);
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

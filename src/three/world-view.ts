import { type Camera, type Scene, Vector3, type WebGPURenderer } from 'three/webgpu';
import {
  ChunkStream,
  type ChunkStreamOptions,
  type DrawnChunks,
  diffChunks,
  KarstError,
  type World,
} from '../index.ts';
import { ChunkBatch } from './chunk-batch.ts';
import { collectVisible } from './collect.ts';
import { GeometryPool, type PooledChunk } from './geometry-pool.ts';
import { GroundMaterial } from './ground-material.ts';
import { createNoiseVolumes, type NoiseVolumes } from './noise-volumes.ts';
import { Sky } from './sky.ts';

/** How a world looks, and how it streams. */
export interface ViewSettings extends ChunkStreamOptions {
  /** The time of day, 0 to 24. The default is mid-afternoon. */
  readonly hour?: number;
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
  readonly triangles: number;
  /** three.js objects submitted, however many chunks each holds. */
  readonly draws: number;
  /** The main thread's time in `render`, in milliseconds. */
  readonly cpuMs: number;
  /** The size of the ground's GPU buffers. */
  readonly bytes: number;
}

const DEFAULT_HOUR = 15.5;
/** The ground is measured from a multiple of this many metres, so chunks' offsets are exact in float32. */
const ANCHOR_SPACING = 64;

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
  readonly #pool = new GeometryPool();
  readonly #pooled = new Map<string, PooledChunk>();
  #shown: DrawnChunks = new Map();

  readonly #volumes: NoiseVolumes;
  readonly #material: GroundMaterial;
  readonly #ground: ChunkBatch;
  readonly #sky: Sky;
  #hour: number;
  #stats: FrameStats = { chunks: 0, triangles: 0, draws: 0, cpuMs: 0, bytes: 0 };
  #isDisposed = false;

  constructor(world: World, options: WorldViewOptions) {
    checkThreeObjects(options);
    const { renderer, scene, camera, hour = DEFAULT_HOUR, ...streaming } = options;
    this.world = world;
    this.#renderer = renderer;
    this.#scene = scene;
    this.#camera = camera;
    this.#hour = checkHour(hour);
    this.#stream = new ChunkStream(world, streaming);

    this.#volumes = createNoiseVolumes();
    this.#sky = new Sky(scene, this.#volumes);
    this.#sky.setHour(hour);
    this.#material = new GroundMaterial(this.#volumes);
    this.#ground = new ChunkBatch(this.#pool, this.#material);
    this.#ground.name = 'karst ground';
    scene.add(this.#ground);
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
    return this.#stream.progress;
  }

  /** Figures for the last frame. */
  get stats(): FrameStats {
    return this.#stats;
  }

  /** Resolves when `render` would draw the camera's surroundings at full detail. Rejects if a worker fails. */
  async ready(): Promise<void> {
    this.#followCamera();
    await Promise.all([this.#stream.ready(), this.#renderer.init()]);
  }

  /** Draws the whole scene, with as much of the world as has arrived. Throws if a worker has failed. */
  render(): void {
    const start = performance.now();
    this.#followCamera();
    this.#admitChunks();
    const visible = collectVisible(this.#pooled.values(), this.#camera);
    this.#replay(visible);
    this.#stats = {
      chunks: visible.length,
      triangles: visible.reduce((sum, { indices }) => sum + indices.count / 3, 0),
      draws: Number(this.#ground.visible) + Number(this.#sky.backdrop.visible),
      cpuMs: performance.now() - start,
      bytes: this.#pool.bytes,
    };
  }

  /** Stops the workers, frees the view's GPU resources, and leaves the scene as it was found. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#scene.remove(this.#ground);
    const owned = [this.#stream, this.#sky, this.#ground, this.#material, this.#pool];
    for (const resource of [...owned, ...Object.values(this.#volumes)]) resource.dispose();
    this.#pooled.clear();
    this.#shown = new Map();
  }

  #followCamera(): void {
    if (this.#isDisposed) throw new KarstError('this WorldView has been disposed');
    this.#camera.getWorldPosition(this.#eye);
    this.#stream.update(this.#eye.toArray());
  }

  /** Brings the pool in line with the stream, all in one frame: only a whole set of chunks is free of cracks. */
  #admitChunks(): void {
    const { entered, left } = diffChunks(this.#shown, this.#stream.drawn);
    this.#shown = this.#stream.drawn;
    for (const { id } of left) {
      this.#pool.remove(this.#pooled.get(id) as PooledChunk);
      this.#pooled.delete(id);
    }
    for (const { id, mesh } of entered) this.#pooled.set(id, this.#pool.add(mesh));
  }

  #replay(visible: readonly PooledChunk[]): void {
    const ground = this.#ground;
    ground.position.copy(this.#eye).divideScalar(ANCHOR_SPACING).round().multiplyScalar(ANCHOR_SPACING);
    ground.setChunks(visible);
    ground.visible = visible.length > 0;
    this.#sky.update(Math.min(this.#stream.viewDistance, this.#camera.far));
    this.#renderer.render(this.#scene, this.#camera);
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
  if (Number.isFinite(hour) && hour >= 0 && hour <= 24) return hour;
  throw new KarstError(`hour is ${hour}, but must be a number from 0 to 24`);
}

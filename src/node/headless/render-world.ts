import type { Pose, World } from '../../index.ts';
import { checkPoint } from '../../math/check.ts';
import { KarstError } from '../../math/error.ts';
import { checkWorld } from '../../math/options.ts';
import type { ViewSettings } from '../../three/index.ts';
import { createHeadlessRenderer, type Picture } from './headless-renderer.ts';

/** What `renderWorld` draws, and the settings of its view. `time` is held at 0 by default. */
export interface RenderOptions extends ViewSettings {
  /** In pixels, 1 to 8192. */
  width: number;
  /** In pixels, 1 to 8192. */
  height: number;
  /** Where the camera stands and what it looks at. The default is `world.shot('spawn')`. */
  pose?: Pose;
  /** Frames to time after the first, which also compiles shaders. With 0, the default, the first is timed. */
  frames?: number;
  /** Called now and then while chunks are built, with the share that is done, 0 to 1. */
  onProgress?: (progress: number) => void;
}

/** A picture and what it cost. Times are medians, in milliseconds. */
export interface Rendering {
  /** The last frame. */
  picture: Picture;
  /** Those of the world in the main view. */
  triangles: number;
  /** The three.js objects that were submitted for them. */
  draws: number;
  /** From the start of a frame until the GPU has finished it. */
  frameMs: number;
  /** The main thread's part of that. */
  cpuMs: number;
  /** The name of the GPU or software driver. */
  adapter: string;
}

const PROGRESS_INTERVAL_MS = 200;

/** Draws a world at full detail with no window. On one driver, the same options give the same picture. */
export async function renderWorld(world: World, options: RenderOptions): Promise<Rendering> {
  checkWorld(world);
  const { width, height, pose = world.shot('spawn'), frames = 0, onProgress, ...settings } = { ...options };
  if (!Number.isInteger(frames) || frames < 0) {
    throw new KarstError(`frames must be a whole number, 0 or more, not ${frames}`);
  }
  checkPoint(pose.from, 'pose.from');
  checkPoint(pose.to, 'pose.to');
  // Loaded on use, so that the rest of `karst/node` starts quickly.
  const { PerspectiveCamera, Scene } = await import('three/webgpu');
  const { WorldView } = await import('../../three/index.ts');
  const camera = new PerspectiveCamera(60, width / height, 0.1, 100_000);
  camera.position.set(...pose.from);
  camera.lookAt(...pose.to);

  const headless = await createHeadlessRenderer({
    width,
    height,
    antialias: true,
    reversedDepthBuffer: true,
  });
  let view: InstanceType<typeof WorldView> | undefined;
  const reporter = setInterval(() => view && onProgress?.(view.progress), PROGRESS_INTERVAL_MS);
  try {
    view = new WorldView(world, {
      time: 0,
      ...settings,
      renderer: headless.renderer,
      scene: new Scene(),
      camera,
    });
    await view.ready();
    clearInterval(reporter);
    onProgress?.(1);

    const timings: { frameMs: number; cpuMs: number }[] = [];
    for (let frame = 0; frame <= frames; frame++) {
      const start = performance.now();
      await headless.frame(() => view?.render());
      timings.push({ frameMs: performance.now() - start, cpuMs: view.stats.cpuMs });
    }
    if (frames > 0) timings.shift();
    return {
      picture: await headless.read(),
      triangles: view.stats.triangles,
      draws: view.stats.draws,
      frameMs: median(timings.map(({ frameMs }) => frameMs)),
      cpuMs: median(timings.map(({ cpuMs }) => cpuMs)),
      adapter: headless.adapter,
    };
  } finally {
    clearInterval(reporter);
    view?.dispose();
    await headless.dispose();
  }
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

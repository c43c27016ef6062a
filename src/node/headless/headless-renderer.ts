import type { WebGPURenderer, WebGPURendererParameters } from 'three/webgpu';
import { KarstError } from '../../math/error.ts';
import { openDevice } from './gpu.ts';

/** Pixels that every WebGPU device allows along a texture's side. */
export const MAX_PICTURE_SIDE = 8192;
/** WebGPU pads each row that it copies to a multiple of this many bytes. */
const ROW_ALIGNMENT = 256;

/** Resting lengthens a wait for the GPU by no more than this share. */
const OVERSLEEP = 0.03;
const LONGEST_REST_MS = 4;

/** 8-bit sRGB pixels as RGBA, top row first. */
export interface Picture {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** Four bytes to a pixel. */
  readonly data: Uint8Array;
}

/** The picture's size in pixels, and settings for three.js's renderer. */
export interface HeadlessOptions
  extends Pick<WebGPURendererParameters, 'antialias' | 'reversedDepthBuffer' | 'stencil'> {
  /** In pixels, 1 to 8192. */
  width: number;
  /** In pixels, 1 to 8192. */
  height: number;
}

/** A three.js renderer with no window. Its animation loop never runs: draw frames with `frame`. */
export interface HeadlessRenderer {
  /** It has been initialised, and draws to the picture that `read` returns. */
  readonly renderer: WebGPURenderer;
  /** The name of the GPU or software driver. */
  readonly adapter: string;
  /** Starts a frame, calls `draw`, and waits for the GPU. Rejects if the GPU reports an error. */
  frame(draw: () => void): Promise<void>;
  /** Changes the picture's size, as a window would: it has `pixelRatio` pixels to each unit of these sides. */
  resize(width: number, height: number, pixelRatio?: number): void;
  /** Reads back the last frame. */
  read(): Promise<Picture>;
  /** Frees the renderer and its device. */
  dispose(): Promise<void>;
}

/**
 * Opens a renderer with no window. It needs the `webgpu` package and, with no GPU, uses the software driver of an
 * installed Chromium.
 */
export async function createHeadlessRenderer(options: HeadlessOptions): Promise<HeadlessRenderer> {
  const { width, height, ...parameters } = { ...options };
  checkSize(width, height);
  const { device, adapter } = await openDevice();
  // Loaded on use, so that the rest of `karst/node` starts quickly.
  const { WebGPURenderer } = await import('three/webgpu');

  const createScreen = (size: number[]): GPUTexture =>
    device.createTexture({
      size,
      format: navigator.gpu.getPreferredCanvasFormat(),
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    });
  let screen = createScreen([width, height]);
  const context = { configure() {}, unconfigure() {}, getCurrentTexture: () => screen };
  const canvas = { width, height, getContext: () => context } as unknown as OffscreenCanvas;
  const renderer = new WebGPURenderer({ ...parameters, canvas, device, alpha: false });
  await renderer.init();

  return {
    renderer,
    adapter,
    async frame(draw) {
      device.pushErrorScope('out-of-memory');
      device.pushErrorScope('validation');
      let errors: Promise<(GPUError | null)[]>;
      try {
        renderer.updateFrame();
        draw();
      } finally {
        errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
      }
      await restfully(device.queue.onSubmittedWorkDone());
      const error = (await errors).find(Boolean);
      if (error) throw new Error(`the GPU could not draw the frame: ${error.message}`);
    },
    resize(width, height, pixelRatio = 1) {
      checkSize(Math.floor(width * pixelRatio), Math.floor(height * pixelRatio));
      renderer.setDrawingBufferSize(width, height, pixelRatio);
      screen.destroy();
      screen = createScreen([canvas.width, canvas.height]);
    },
    read: () => readTexture(device, screen),
    async dispose() {
      await renderer.dispose();
      device.destroy();
    },
  };
}

/** Dawn polls from the event loop with no pause, which would take a whole core from a software driver. */
async function restfully(work: Promise<unknown>): Promise<void> {
  const start = performance.now();
  const neverSet = new Int32Array(new SharedArrayBuffer(4));
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  const rest = (): void => {
    if (isDone) return;
    Atomics.wait(neverSet, 0, 0, Math.min((performance.now() - start) * OVERSLEEP, LONGEST_REST_MS));
    setImmediate(rest);
  };
  setImmediate(rest);
  await done;
}

function checkSize(width: number, height: number): void {
  if ([width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_PICTURE_SIDE))
    return;
  throw new KarstError(`a picture's sides are 1 to ${MAX_PICTURE_SIDE} whole pixels, not ${width}x${height}`);
}

async function readTexture(device: GPUDevice, texture: GPUTexture): Promise<Picture> {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);

  const padded = new Uint8Array(buffer.getMappedRange());
  const channels = texture.format === 'bgra8unorm' ? [2, 1, 0, 3] : [0, 1, 2, 3];
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let i = 0; i < width * 4; i++) {
      data[y * width * 4 + i] = padded[y * bytesPerRow + (i & ~3) + channels[i & 3]];
    }
  }
  buffer.destroy();
  return { width, height, data };
}

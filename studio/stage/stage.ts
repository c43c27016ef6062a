import type { World } from 'karst';
import { CellHelper, driverOf, type Materials, type ViewSettings, WorldView } from 'karst/three';
import { Matrix4, PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { FrameRate } from './frame-rate.ts';

const FRAME_RATE = 60;
const SOFTWARE_DRIVER = /swiftshader|llvmpipe|software|basic render/i;

/** What the player has chosen of the view. Only a change of quality needs a new one. */
export interface Look extends Required<Pick<ViewSettings, 'weather' | 'quality' | 'torch'>> {
  readonly hour: number | undefined;
  readonly animates: boolean;
  readonly showsCells: boolean;
  readonly isFrozen: boolean;
}

export interface StageOptions {
  readonly canvas: HTMLCanvasElement;
  readonly materials: Materials;
  readonly forceWebGL: boolean;
  readonly viewDistance?: number;
  onLook(look: Look): void;
  onDeviceLost(): void;
}

/** The renderer, the camera, and the view of one world at a time. */
export class Stage {
  readonly camera = new PerspectiveCamera(60, 1, 0.1, 100_000);
  readonly frameRate = new FrameRate();
  readonly renderer: WebGPURenderer;

  readonly #options: StageOptions;
  readonly #scene = new Scene();
  readonly #drawnFrom = new Matrix4();
  #look: Look;
  #shown: { view: WorldView; cells: CellHelper } | undefined;
  #isStale = true;

  /** three.js falls back to WebGL 2 by itself. */
  static async start(options: StageOptions): Promise<Stage> {
    const { canvas, forceWebGL } = options;
    const renderer = new WebGPURenderer({ canvas, forceWebGL, antialias: true, reversedDepthBuffer: true });
    renderer.onDeviceLost = options.onDeviceLost;
    await renderer.init().catch((cause) => {
      throw new Error('The studio needs WebGPU or WebGL 2, and this browser offers neither.', { cause });
    });
    return new Stage(renderer, options);
  }

  private constructor(renderer: WebGPURenderer, options: StageOptions) {
    this.renderer = renderer;
    this.#options = options;
    this.#look = {
      hour: undefined,
      weather: 'clear',
      quality: 'high',
      torch: 'auto',
      // A software driver would spend every core on it, for a frame or two a second.
      animates: !matchMedia('(prefers-reduced-motion)').matches && !SOFTWARE_DRIVER.test(driverOf(renderer)),
      showsCells: false,
      isFrozen: false,
    };
    this.camera.rotation.order = 'YXZ';
    this.#fitToWindow();
    addEventListener('resize', () => this.#fitToWindow());
  }

  get view(): WorldView | undefined {
    return this.#shown?.view;
  }

  get look(): Look {
    return this.#look;
  }

  get backend(): string {
    return 'isWebGPUBackend' in this.renderer.backend ? 'WebGPU' : 'WebGL 2';
  }

  /** Replaces the view. A look that the new one refuses is not kept. */
  show(world: World, changes: Partial<Look>): void {
    this.#shown?.view.dispose();
    this.#shown?.cells.removeFromParent().dispose();
    this.#shown = undefined;
    const { materials, viewDistance } = this.#options;
    const look = { ...this.#look, ...changes };
    const { hour, weather, quality } = look;
    const settings = { hour, weather, quality, viewDistance, materials, frameRate: FRAME_RATE };
    const { renderer, camera } = this;
    const view = new WorldView(world, { renderer, scene: this.#scene, camera, ...settings });
    this.#shown = { view, cells: new CellHelper(view) };
    this.#scene.add(this.#shown.cells);
    this.#apply({ ...look, hour: view.hour, isFrozen: false });
  }

  adjust(changes: Partial<Look>): void {
    if (this.view && changes.quality) this.show(this.view.world, changes);
    else this.#apply({ ...this.#look, ...changes });
  }

  /** Says that something other than the camera has changed the picture. */
  invalidate(): void {
    this.#isStale = true;
  }

  /** Unless it animates, it draws only while something changes, so that a still view costs no power. */
  draw(): void {
    const { view, camera } = this;
    const isStill = !this.#look.animates && !this.#isStale && camera.matrixWorld.equals(this.#drawnFrom);
    this.frameRate.end();
    if (!view || (isStill && view.progress === 1)) return;
    this.frameRate.begin();
    view.render();
    this.#drawnFrom.copy(camera.matrixWorld);
    this.#isStale = view.progress < 1;
  }

  /** How much of the surroundings the canvas shows, 0 to 1. */
  get progress(): number {
    return Math.min(this.view?.progress ?? 0, this.#isStale ? 0.99 : 1);
  }

  #apply(look: Look): void {
    this.#look = look;
    this.#options.onLook(look);
    this.invalidate();
    if (!this.#shown) return;
    const { view, cells } = this.#shown;
    const { hour, weather, torch, animates, showsCells, isFrozen } = look;
    Object.assign(view, { hour, weather, torch, isCullingFrozen: isFrozen });
    view.holdTime(animates ? undefined : 0);
    cells.visible = showsCells;
  }

  #fitToWindow(): void {
    this.renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.updateProjectionMatrix();
    this.invalidate();
  }
}

import type { Vec3, World } from 'karst';
import { CellHelper, driverOf, type Hdri, type Materials, type ViewSettings, WorldView } from 'karst/three';
import { Matrix4, PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { CanvasFit } from './canvas-fit.ts';
import { USUAL_QUALITY } from './device.ts';
import { FrameRate } from './frame-rate.ts';
import { Understudy } from './understudy.ts';

const FRAME_RATE = 60;
const SOFTWARE_DRIVER = /swiftshader|llvmpipe|software|basic render/i;

/** What the player has chosen of the view. Only a change of quality or HDRI needs a new one. */
export interface Look extends Required<Pick<ViewSettings, 'weather' | 'quality' | 'torch'>> {
  readonly hour: number | undefined;
  readonly hdri: Hdri | undefined;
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

/** Each view has a scene of its own, so that the next can be built beside the last. */
interface Setting {
  readonly view: WorldView;
  readonly cells: CellHelper;
  /** The look that it was built with. */
  readonly look: Look;
}

/** The renderer, the camera, and the view of one world at a time. */
export class Stage {
  readonly camera = new PerspectiveCamera(60, 1, 0.1, 100_000);
  readonly frameRate = new FrameRate();
  readonly renderer: WebGPURenderer;

  readonly #options: StageOptions;
  readonly #fit: CanvasFit;
  readonly #drawnFrom = new Matrix4();
  #look: Look;
  #shown: Setting | undefined;
  #prepared: Setting | undefined;
  #understudy: Understudy | undefined;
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
      hdri: undefined,
      weather: 'clear',
      quality: USUAL_QUALITY,
      torch: 'auto',
      // A software driver would spend every core on it, for a frame or two a second.
      animates: !matchMedia('(prefers-reduced-motion)').matches && !SOFTWARE_DRIVER.test(driverOf(renderer)),
      showsCells: false,
      isFrozen: false,
    };
    this.camera.rotation.order = 'YXZ';
    this.#fit = new CanvasFit(renderer, this.camera);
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

  /** Replaces the view. If the new one refuses the look, the old one stays. */
  show(world: World, changes: Partial<Look>): void {
    const look = { ...this.#look, ...changes };
    const prepared = this.#prepared;
    const isPrepared =
      prepared?.view.world === world &&
      prepared.look.quality === look.quality &&
      prepared.look.hdri === look.hdri;
    const next = isPrepared ? prepared : this.#build(world, look);
    if (isPrepared) this.#prepared = undefined;
    this.#strike(this.#shown);
    this.#shown = next;
    this.#apply({ ...look, hour: look.hour ?? next.view.hour, isFrozen: false });
  }

  /**
   * Keeps the world that is on show until another can be drawn, from `shift` metres beside the camera. It then calls
   * `takeOver`, in which `show` of that world has a picture at once.
   */
  async prepare(world: World, shift: Vec3, signal: AbortSignal, takeOver: () => void): Promise<void> {
    signal.throwIfAborted();
    if (!this.view?.stats.draws) return takeOver();
    this.#prepared = this.#build(world, this.#look);
    try {
      this.#prepared.view.holdTime(this.#look.animates ? undefined : 0);
      this.#understudy = new Understudy(this.#prepared.view, shift, signal);
      await this.#understudy.ready;
      takeOver();
    } finally {
      this.#strike(this.#prepared);
      this.#prepared = this.#understudy = undefined;
    }
  }

  adjust(changes: Partial<Look>): void {
    if (this.view && (changes.quality || 'hdri' in changes)) this.show(this.view.world, changes);
    else this.#apply({ ...this.#look, ...changes });
  }

  /** Says that something other than the camera has changed the picture. */
  invalidate(): void {
    this.#isStale = true;
  }

  /** Unless it animates, it draws only while something changes, so that a still view costs no power. */
  draw(): void {
    const { view, camera } = this;
    if (this.#fit.update()) this.invalidate();
    if (this.#understudy?.rehearse(camera)) this.invalidate();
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
    const { view } = this.#prepared ?? this;
    return Math.min(view?.progress ?? 0, this.#isStale || this.#prepared ? 0.99 : 1);
  }

  #build(world: World, look: Look): Setting {
    const { hour, hdri, weather, quality, torch } = look;
    const { materials, viewDistance } = this.#options;
    const settings = { hour, hdri, weather, quality, torch, viewDistance, materials, frameRate: FRAME_RATE };
    const { renderer, camera } = this;
    const scene = new Scene();
    const view = new WorldView(world, { renderer, scene, camera, ...settings });
    const cells = new CellHelper(view);
    cells.visible = false;
    scene.add(cells);
    return { view, cells, look };
  }

  #strike(setting: Setting | undefined): void {
    if (!setting) return;
    setting.view.dispose();
    setting.cells.removeFromParent().dispose();
    // In three.js r188, a shader that the next view shares would keep alive the scene that it was first drawn in.
    for (const resource of this.renderer.info.resources) resource.creator = null;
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
}

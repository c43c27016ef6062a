import type { Mesh, Object3D, WebGPURenderer } from 'three/webgpu';
import type { Clock } from './frame/clock.ts';
import type { Frame } from './frame/frame.ts';
import { type Steps, WarmUp } from './frame/warm-up.ts';
import type { Sky } from './light/sky.ts';
import type { GroundLook } from './materials/ground-look.ts';
import { skipEmptyRoom } from './renderer/empty-room.ts';
import { pictureHeightOf } from './renderer/picture-height.ts';
import { holdShaderModulesWeakly } from './renderer/shader-modules.ts';

/** Something with shaders to build. */
export interface Player {
  /** What it may show at some time, and what casts its shadows. */
  readonly meshes: readonly Mesh[];
  readonly casters?: Object3D;
}

/** A part of the view that is costly to make, and that a first picture can do without. */
export interface Latecomer {
  /** Does ahead, in steps, what would otherwise fall in one frame. */
  prepare(): Steps;
  /** Puts it into the frames, unless it is there already. */
  join(): Player;
}

export interface StartUpOptions {
  readonly renderer: WebGPURenderer;
  readonly clock: Clock;
  readonly frame: Frame;
  readonly sky: Sky;
  readonly look: GroundLook;
  readonly land: Player;
  readonly latecomers: readonly Latecomer[];
  /** All else that has shaders. */
  readonly others: readonly Player[];
}

/** After a frame, the warm-up takes this share of the time since the last one, and at least so many milliseconds. */
const BUDGET = { share: 0.5, leastMs: 8 };

/**
 * Takes a view from its first picture to play, where nothing is left to paint, grow or compile. A view whose clock
 * is held makes stills, so it has all its parts at once, and builds only the shaders that it draws with.
 */
export class StartUp {
  /** Whether chunks must wait, since they would leave holes until their shaders have been compiled. */
  holdsChunks = false;

  readonly #options: StartUpOptions;
  #warmUp: WarmUp | undefined;
  #isPainted = false;
  #hasDrawn = false;
  /** The frame's count of changes to the lights when the warm-up began. */
  #relightings = 0;
  /** Whether any warm-up has ended. */
  #isWarm = false;
  #isDisposed = false;

  constructor(options: StartUpOptions) {
    this.#options = options;
  }

  /** It is below 1 for as long as more frames have something to add. */
  get progress(): number {
    const isDone = this.#warmUp ? this.#isWarm || this.#warmUp.isDone : this.#options.clock.isHeld;
    return isDone ? 1 : 0.99;
  }

  beforeFrame(): void {
    if (this.#isStill) this.#joinAll();
    this.#fit();
  }

  afterFrame(): void {
    // The first picture is not shown until its frame has returned.
    if (this.#hasDrawn && !this.#isStill)
      this.#current().advance(Math.max(1000 * BUDGET.share * this.#options.clock.step, BUDGET.leastMs));
    this.#hasDrawn = true;
  }

  /** Does all that is left, while the workers mesh. The renderer must have been initialised. */
  async finish(): Promise<void> {
    const { renderer, look } = this.#options;
    if (this.#isDisposed) return;
    if (!this.#isStill) return this.#current().finish();
    if (this.#hasDrawn) return;
    this.#joinAll();
    await new WarmUp(look.paintFor(pictureHeightOf(renderer))).finish();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#warmUp?.stop();
  }

  get #isStill(): boolean {
    return this.#options.clock.isHeld && !this.#warmUp;
  }

  #joinAll(): void {
    for (const latecomer of this.#options.latecomers) latecomer.join();
    this.#isPainted = true;
  }

  /** A change of lights outdates every shader, so the warm-up begins again. */
  #current(): WarmUp {
    const { relightings } = this.#options.frame;
    this.#isWarm ||= this.#warmUp?.isDone ?? false;
    if (!this.#warmUp || (this.#warmUp.isDone && relightings !== this.#relightings)) {
      this.#relightings = relightings;
      this.#warmUp = new WarmUp(this.#retriedSteps());
    }
    return this.#warmUp;
  }

  /** A rehearsal runs the scene's own callbacks. If one throws, the next frame begins again. */
  *#retriedSteps(): Steps {
    try {
      yield* this.#steps();
    } catch (error) {
      this.#warmUp = undefined;
      this.holdsChunks = false;
      throw error;
    }
  }

  /** In the order in which the workers' results come to need them. */
  *#steps(): Steps {
    const { renderer, look, land, latecomers, others } = this.#options;
    this.holdsChunks = !this.#isWarm;
    const compiling: unknown[] = [];
    for (const compiled of this.#rehearse(land)) {
      compiling.push(compiled);
      yield compiled;
    }
    yield Promise.all(compiling).then(() => {
      this.holdsChunks = false;
    });

    yield* look.paintFor(pictureHeightOf(renderer));
    this.#isPainted = true;
    for (const latecomer of latecomers) {
      yield* latecomer.prepare();
      yield* this.#rehearse(latecomer.join());
    }
    for (const player of others) yield* this.#rehearse(player);
  }

  /** Each step builds one material's shaders. */
  *#rehearse({ meshes, casters }: Player): Steps {
    const { frame, sky } = this.#options;
    // No frame may have come yet to make the textures that they read.
    this.#fit();
    sky.fit();
    for (const group of byMaterial(meshes)) yield frame.rehearse(group);
    for (const group of byMaterial((casters?.children ?? []) as Mesh[])) yield sky.rehearseShadows(group);
  }

  #fit(): void {
    const { renderer, look } = this.#options;
    skipEmptyRoom(renderer);
    holdShaderModulesWeakly(renderer);
    look.fitTo(pictureHeightOf(renderer), renderer, !this.#isPainted);
  }
}

function byMaterial(meshes: readonly Mesh[]): Mesh[][] {
  const materials = new Set(meshes.map(({ material }) => material));
  return [...materials].map((shared) => meshes.filter(({ material }) => material === shared));
}

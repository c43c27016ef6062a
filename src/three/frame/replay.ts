import { LessDepth, LessEqualDepth, type Mesh, type WebGPURenderer } from 'three/webgpu';
import type { FrameRecord } from '../../visibility/walk/frame-record.ts';
import type { Submit } from './catcher.ts';
import type { CaughtDraw, DrawGroup } from './caught-draw.ts';
import { Eraser } from './eraser.ts';
import { roleOf } from './scenery.ts';

type Range = NonNullable<DrawGroup>;
type Drawn = Pick<CaughtDraw, 'object' | 'geometry' | 'material' | 'side'> & Partial<CaughtDraw>;

/** Draws what the walk recorded. It reads nothing else. */
export class Replay {
  /** Of the last frame: the draws of the view's own objects, and the triangles of buildings. */
  draws = 0;
  triangles = 0;

  readonly #eraser: Eraser;
  readonly #run = { start: 0, count: 0, materialIndex: 0 };

  constructor(renderer: WebGPURenderer) {
    this.#eraser = new Eraser(renderer);
  }

  play(
    { events, commands, apertures }: FrameRecord,
    draws: readonly CaughtDraw[],
    submit: Submit,
    erases: boolean,
  ): void {
    this.draws = this.triangles = 0;
    this.#eraser.load(apertures);
    for (let i = 0; i < events.count; i++) {
      const event = events.items[i];
      if (event.kind === 'draw') {
        for (let at = event.from; at < event.to; )
          at = this.#drawRun(commands.items, at, event.to, draws, submit);
      } else if (erases) this.#eraser.erase(event, submit);
    }
  }

  /** The one mesh of punches, seals and clears. */
  get apertures(): Mesh {
    return this.#eraser.mesh;
  }

  /** Submits one of the view's meshes in each way that a frame may. */
  rehearse(object: Mesh, submit: Submit): void {
    if (object === this.apertures) {
      this.#eraser.rehearse(submit);
      return;
    }
    const [material] = [object.material].flat();
    const draw = { object, geometry: object.geometry, material, side: material.side };
    submitAs(draw, null, false, submit);
    if (roleOf(object) === 'thing') submitAs(draw, null, true, submit);
  }

  dispose(): void {
    this.#eraser.dispose();
  }

  /** Draws a command with those that carry on its range of triangles, and returns the place of the next. */
  #drawRun(
    commands: readonly number[],
    first: number,
    end: number,
    draws: readonly CaughtDraw[],
    submit: Submit,
  ): number {
    const isAgain = commands[first] < 0;
    let index = isAgain ? ~commands[first] : commands[first];
    const draw = draws[index];
    let next = first + 1;
    let group = draw.group;
    if (group && draw.building) {
      const run = Object.assign(this.#run, group);
      for (; next < end && commands[next] < 0 === isAgain; next++) {
        const other = isAgain ? ~commands[next] : commands[next];
        if (!leadsOnTo(draws, index, other)) break;
        const { start, count } = draws[other].group as Range;
        run.count = start + count - run.start;
        index = other;
      }
      group = run;
    }
    submitAs(draw, group, isAgain, submit);
    const { index: corners, attributes } = draw.geometry;
    if (draw.isCounted) this.draws++;
    if (draw.building) this.triangles += (group ?? corners ?? attributes.position).count / 3;
    return next;
  }
}

function submitAs(draw: Drawn, group: DrawGroup, isAgain: boolean, submit: Submit): void {
  const { object, geometry, material, clipping, passId } = draw;
  const { side, depthFunc } = material;
  material.side = draw.side;
  // Drawn again, it must fill only what was erased, and not cover what was blended over it since.
  if (isAgain && depthFunc === LessEqualDepth) material.depthFunc = LessDepth;
  try {
    submit(object, geometry, material, group, clipping, isAgain ? 'again' : passId);
  } finally {
    material.side = side;
    material.depthFunc = depthFunc;
  }
}

/** Whether two draws are ranges of one mesh, with nothing between them but hidden rooms, which cost less than a draw. */
function leadsOnTo(draws: readonly CaughtDraw[], from: number, to: number): boolean {
  const { object, material, side } = draws[from];
  for (let at = from + 1; at <= to; at++) {
    const [before, draw] = [draws[at - 1].group as Range, draws[at]];
    if (draw.object !== object || draw.material !== material || draw.side !== side) return false;
    if (draw.group?.start !== before.start + before.count) return false;
    if (at < to && (!draw.building || draw.cells.includes(null))) return false;
  }
  return to > from;
}

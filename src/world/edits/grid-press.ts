// Presses strokes into grids of densities.
//
// Any run of `min` and `max` is one clamp, whatever the density under it. So where strokes are many, each sample's
// two limits are kept, and the next visit pays only for the strokes that have come since.
import { type Box, type Grid, perAxis } from '../../math/space.ts';
import type { EditLog } from './edit-log.ts';
import type { Stroke } from './stroke.ts';

/** A grid with no more strokes than this takes them one by one. */
const CROWD = 16;
/** The newest strokes stay out of the limits, so that undoing a few does not spoil those. */
const UNDOABLE = 8;
/** The limits of this many samples are kept: 32 MiB, or about a hundred chunks. */
const KEPT_SAMPLES = 4_194_304;

interface Limits {
  readonly low: Float32Array;
  readonly high: Float32Array;
  /** The last stroke that went into them. */
  newest: Stroke;
}

export class GridPress {
  readonly #log: EditLog;
  /** By grid, longest unused first. */
  readonly #kept = new Map<string, Limits>();
  #keptSamples = 0;

  constructor(log: EditLog) {
    this.#log = log;
  }

  apply(grid: Grid, densities: Float32Array): void {
    const { origin, step, size } = grid;
    const box = { min: origin, max: perAxis((axis) => origin[axis] + (size[axis] - 1) * step) };
    const count = size[0] * size[1] * size[2];
    const few = this.#log.near(box, undefined, count > KEPT_SAMPLES / 4 ? Infinity : CROWD);
    if (few.length <= CROWD || count > KEPT_SAMPLES / 4) {
      for (const stroke of few) press(stroke, grid, densities, densities);
      return;
    }
    const { low, high, newest } = this.#limitsOf(grid, box, count);
    for (let i = 0; i < count; i++) {
      if (densities[i] < low[i]) densities[i] = low[i];
      else if (densities[i] > high[i]) densities[i] = high[i];
    }
    for (const stroke of this.#log.near(box, newest)) press(stroke, grid, densities, densities);
  }

  #limitsOf(grid: Grid, box: Box, count: number): Limits {
    const name = `${grid.origin} ${grid.step} ${grid.size}`;
    const known = this.#take(name);
    const usable = known && this.#log.holds(known.newest) ? known : undefined;
    const strokes = this.#log.near(box, usable?.newest).slice(0, -UNDOABLE);
    const limits = usable ?? {
      low: new Float32Array(count).fill(-Infinity),
      high: new Float32Array(count).fill(Infinity),
      newest: strokes[0],
    };
    for (const stroke of strokes) {
      press(stroke, grid, limits.low, limits.high);
      limits.newest = stroke;
    }

    this.#kept.set(name, limits);
    this.#keptSamples += count;
    for (const oldest of this.#kept.keys()) {
      if (this.#keptSamples <= KEPT_SAMPLES) break;
      this.#take(oldest);
    }
    return limits;
  }

  #take(name: string): Limits | undefined {
    const limits = this.#kept.get(name);
    this.#kept.delete(name);
    this.#keptSamples -= limits?.low.length ?? 0;
    return limits;
  }
}

/** Presses one stroke into two grids at once, which may be the same one. */
function press(stroke: Stroke, { origin, step, size }: Grid, low: Float32Array, high: Float32Array): void {
  if (stroke.op === 'paint') return;
  const { min, max } = stroke.influence;
  const [x0, y0, z0] = perAxis((axis) => Math.max(Math.ceil((min[axis] - origin[axis]) / step), 0));
  const [x1, y1, z1] = perAxis((axis) =>
    Math.min(Math.floor((max[axis] - origin[axis]) / step), size[axis] - 1),
  );
  const { reach } = stroke;
  const [left, bottom, near] = origin;
  const [width, height] = [size[0] | 0, size[1] | 0];
  for (let z = z0 | 0; z <= z1; z++) {
    for (let y = y0 | 0; y <= y1; y++) {
      const row = width * (y + height * z);
      for (let x = x0 | 0; x <= x1; x++) {
        const distance = stroke.distance(left + x * step, bottom + y * step, near + z * step);
        if (distance >= reach) continue;
        low[row + x] = stroke.press(low[row + x], distance);
        high[row + x] = stroke.press(high[row + x], distance);
      }
    }
  }
}

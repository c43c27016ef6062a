// Presses strokes into grids of densities.
//
// Any run of `min` and `max` is one clamp, whatever the density under it. So where strokes are many, each sample's
// two limits are kept, and the next visit pays only for the strokes that have come since.
import { type Box, clamp, type Grid, perAxis } from '../../math/space.ts';
import type { EditLog } from './edit-log.ts';
import type { Stroke } from './stroke.ts';

/** A grid with no more strokes than this takes them one by one. */
const CROWD = 16;
/** The newest strokes stay out of the limits, so that undoing a few does not spoil those. */
const UNDOABLE = 8;
/** The limits of this many samples are kept: 32 MiB, or about a hundred chunks. */
const KEPT_SAMPLES = 4_194_304;

/** Metres that cover every rounding of a distance. */
const SLACK = 0.001;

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

/**
 * Presses one stroke into two grids at once, which may be the same one. No shape is nearer than the box of its core,
 * less its radius. That spares most samples the true distance, since they are out of reach, or pressed further already.
 */
function press(stroke: Stroke, { origin, step, size }: Grid, low: Float32Array, high: Float32Array): void {
  if (stroke.op === 'paint') return;
  const { center, extent, radius, reach } = stroke;
  const isDig = stroke.op === 'dig';
  const [left, bottom, near] = origin;
  const [width, height, depth] = [size[0] | 0, size[1] | 0, size[2] | 0];
  const [coreX, coreY, coreZ] = [extent[0] - radius, extent[1] - radius, extent[2] - radius];
  const [middleX, middleY, middleZ] = [center[0] - left, center[1] - bottom, center[2] - near];
  const [skin, farthest, perStep] = [radius + SLACK, radius + SLACK + reach, 1 / step];
  const first = (metres: number, count: number): number => clamp(Math.ceil(metres * perStep), 0, count) | 0;
  const last = (metres: number, count: number): number =>
    clamp(Math.floor(metres * perStep), -1, count - 1) | 0;

  const [y0, y1] = [first(middleY - coreY - farthest, height), last(middleY + coreY + farthest, height)];
  for (
    let z = first(middleZ - coreZ - farthest, depth), z1 = last(middleZ + coreZ + farthest, depth);
    z <= z1;
    z++
  ) {
    const gapZ = positive(Math.abs(z * step - middleZ) - coreZ);
    for (let y = y0; y <= y1; y++) {
      const gapY = positive(Math.abs(y * step - middleY) - coreY);
      const aside = gapY * gapY + gapZ * gapZ;
      if (aside >= farthest * farthest) continue;
      const span = coreX + Math.sqrt(farthest * farthest - aside);
      const row = width * (y + height * z);
      for (let x = first(middleX - span, width), x1 = last(middleX + span, width); x <= x1; x++) {
        const gapX = positive(Math.abs(x * step - middleX) - coreX);
        const within = positive(skin + (isDig ? -low[row + x] : high[row + x]));
        if (gapX * gapX + aside > within * within + SLACK * SLACK) continue;
        const distance = stroke.distance(left + x * step, bottom + y * step, near + z * step);
        if (distance >= reach) continue;
        low[row + x] = stroke.press(low[row + x], distance);
        high[row + x] = stroke.press(high[row + x], distance);
      }
    }
  }
}

/** `Math.max(value, 0)`, without its branches. */
const positive = (value: number): number => 0.5 * (value + Math.abs(value));

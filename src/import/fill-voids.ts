import type { GridSize } from '../world/heights/packed-samples.ts';

const SWEEPS = 12;

/**
 * Stretches a smooth skin over every NaN, in place, and returns how many there were. At least one value must be known.
 * Each hole starts from a filled copy of half the size and is then relaxed, so a wide one costs no more than its area.
 */
export function fillVoids(values: Float32Array, [columns, rows]: GridSize): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) count++;
  if (count === 0) return 0;

  const half: GridSize = [Math.ceil(columns / 2), Math.ceil(rows / 2)];
  const halfOf = (at: number): number => (Math.floor(at / columns) >> 1) * half[0] + ((at % columns) >> 1);
  const [coarse, known] = [new Float32Array(half[0] * half[1]), new Uint8Array(half[0] * half[1])];
  const voids = new Int32Array(count);
  for (let at = 0, found = 0; at < values.length; at++) {
    if (Number.isNaN(values[at])) voids[found++] = at;
    else {
      const under = halfOf(at);
      coarse[under] += values[at];
      known[under]++;
    }
  }
  for (let at = 0; at < coarse.length; at++) coarse[at] /= known[at];
  fillVoids(coarse, half);

  for (const at of voids) values[at] = coarse[halfOf(at)];
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let index = 0; index < count; index++) {
      const at = voids[index];
      const column = at % columns;
      const beside = values[column > 0 ? at - 1 : at] + values[column < columns - 1 ? at + 1 : at];
      const across =
        values[at >= columns ? at - columns : at] + values[at + columns < values.length ? at + columns : at];
      values[at] = (beside + across) / 4;
    }
  }
  return count;
}

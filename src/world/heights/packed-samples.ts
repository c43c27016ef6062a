// Whole numbers on a grid, as text that JSON carries and that is read in one pass.
//
// Each sample is stored as its difference from the plane through its three earlier neighbours, with the sign in the
// lowest bit. A run of 24 differences is one digit that gives their width in bits, and then those bits, lowest first.
// Digits are base 64's.
import { KarstError } from '../../math/error.ts';

/** The samples of a map along X, and along Z. */
export type GridSize = readonly [columns: number, rows: number];

/** Float32 holds every whole number up to this, and a difference then fits in 25 bits. */
export const MOST_LEVELS = 2 ** 23 - 1;

const RUN = 24;
const MOST_BITS = 25;
const DIGITS = Uint8Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/', (digit) =>
  digit.charCodeAt(0),
);
const DIGIT_VALUES = Int8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));

/** `levels` are whole numbers from 0 to `MOST_LEVELS`, row after row. */
export function packSamples(levels: ArrayLike<number>, [columns]: GridSize): string {
  const runs = Math.ceil(levels.length / RUN);
  const text = new Uint8Array(runs * (1 + (RUN * MOST_BITS) / 6));
  const run = new Int32Array(RUN);
  let [length, column] = [0, 0];
  for (let first = 0; first < levels.length; first += RUN) {
    let all = 0;
    run.fill(0);
    for (let at = first; at < Math.min(first + RUN, levels.length); at++) {
      const rise = at < columns ? levels[at] : levels[at] - levels[at - columns];
      const before =
        column === 0 ? 0 : at < columns ? levels[at - 1] : levels[at - 1] - levels[at - 1 - columns];
      run[at - first] = ((rise - before) << 1) ^ ((rise - before) >> 31);
      all |= run[at - first];
      if (++column === columns) column = 0;
    }
    const width = 32 - Math.clz32(all);
    text[length++] = DIGITS[width];
    for (let at = 0, bits = 0, held = 0; at < RUN; at++) {
      bits |= run[at] << held;
      for (held += width; held >= 6; held -= 6, bits >>>= 6) text[length++] = DIGITS[bits & 63];
    }
  }
  return new TextDecoder().decode(text.subarray(0, length));
}

/** Gives `base + step * level` for each sample. Text that does not fit the size throws, under `name`. */
export function unpackSamples(
  text: string,
  [columns, rows]: GridSize,
  { base, step }: { base: number; step: number },
  name: string,
): Float32Array {
  const count = columns * rows;
  const damaged = () =>
    new KarstError(`${name} is damaged, or is not of ${columns} × ${rows} samples; import it again`);
  if (text.length < count / RUN) throw damaged();
  const values = new Float32Array(count);
  const levels = new Int32Array(columns);
  // Any fault leaves this with a bit that no level has.
  let faults = 0;
  let read = 0;
  let column = 0;
  let rise = 0;
  for (let first = 0; first < count; first += RUN) {
    const width = DIGIT_VALUES[text.charCodeAt(read++)] ?? -1;
    const end = read + (RUN * width) / 6;
    if (!(width >= 0 && width <= MOST_BITS && end <= text.length)) throw damaged();
    const last = Math.min(first + RUN, count);
    for (let at = first, bits = 0, held = 0; at < last; at++) {
      for (; held < width; held += 6) {
        const code = text.charCodeAt(read++);
        const digit = code < 128 ? DIGIT_VALUES[code] : -1;
        faults |= digit;
        bits |= digit << held;
      }
      const folded = bits & ((1 << width) - 1);
      bits >>>= width;
      held -= width;
      rise += (folded >>> 1) ^ -(folded & 1);
      const level = levels[column] + rise;
      levels[column] = level;
      faults |= level;
      values[at] = base + step * level;
      if (++column === columns) column = rise = 0;
    }
    read = end;
  }
  if (faults & ~MOST_LEVELS || read !== text.length) throw damaged();
  return values;
}

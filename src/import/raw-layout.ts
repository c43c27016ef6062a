// Tells the byte order and the shape of bare samples, by which reading of them looks like land.
import type { GridSize } from '../world/heights/packed-samples.ts';
import type { ByteOrder } from './options.ts';

/** The sample at an index. */
export type Reading = (index: number) => number;

/** Land read in the wrong way is at least this many times as rough. */
const CLEARLY = 2.5;
const MOST_PROBES = 20_000;

/** The mean of a measure over `count` indices, or over a spread of them. */
function meanOf(count: number, measure: (index: number) => number): number {
  const probes = Math.min(count, MOST_PROBES);
  let sum = 0;
  for (let probe = 0; probe < probes; probe++) sum += measure(Math.floor((probe * count) / probes));
  return probes > 0 ? sum / probes : 0;
}

/**
 * In the wrong order land is rougher, and leaps wherever a slope carries from one byte into the other. Either alone
 * would take a cliff or a spike for noise. With neither, as with 8-bit heights, nothing tells.
 */
export function byteOrderOf(
  { little, big }: Record<ByteOrder, Reading>,
  size: GridSize,
): ByteOrder | undefined {
  const count = size[0] * size[1];
  let same = 0;
  while (same < count && little(same) === big(same)) same++;
  const isBetter = (read: Reading, other: Reading): boolean =>
    roughnessOf(other, size) > CLEARLY * roughnessOf(read, size) &&
    carriesIn(read, other, size) > CLEARLY * carriesIn(other, read, size);
  if (same === count || isBetter(little, big)) return 'little';
  return isBetter(big, little) ? 'big' : undefined;
}

/** The mean of a measure along both axes, over the samples that are not on the edge. */
function meanInside([columns, rows]: GridSize, measure: (at: number, stride: number) => number): number {
  return meanOf((columns - 2) * (rows - 2), (index) => {
    const at = (1 + Math.floor(index / (columns - 2))) * columns + 1 + (index % (columns - 2));
    return measure(at, 1) + measure(at, columns);
  });
}

function bendOf(read: Reading, at: number, stride: number): number {
  return Math.abs(read(at - stride) - 2 * read(at) + read(at + stride));
}

/** How much the land bends, for its relief. */
function roughnessOf(read: Reading, size: GridSize): number {
  const count = size[0] * size[1];
  const mean = meanOf(count, read);
  return (
    meanInside(size, (at, stride) => bendOf(read, at, stride)) /
    meanOf(count, (at) => Math.abs(read(at) - mean))
  );
}

/** How often a short step changes both bytes, and is a leap over half the range when they are `swapped`. */
function carriesIn(read: Reading, swapped: Reading, size: GridSize): number {
  const isCarry = (from: number, to: number): boolean => {
    const [step, leap] = [read(to) - read(from), swapped(to) - swapped(from)];
    return leap % 256 !== 0 && Math.abs(leap) > Math.max(0x8000, 4 * Math.abs(step));
  };
  return meanInside(size, (at, stride) => Number(isCarry(at - stride, at) || isCarry(at, at + stride)));
}

/** Whether rows of another length would clearly fit together better: 512 × 128 samples are as many as 256 × 256. */
export function isOblong(read: Reading, side: number): boolean {
  const count = side * side;
  const jumpAt = (at: number): number => (at % side === 0 ? 0 : Math.abs(read(at) - read(at - 1)));
  const endsInJumps = (columns: number): boolean =>
    meanOf(count / columns - 1, (row) => jumpAt((row + 1) * columns)) > CLEARLY * meanOf(count, jumpAt);
  for (let columns = Math.max(Math.ceil(side / 8), 2); columns <= Math.min(8 * side, count / 4); columns++) {
    if (columns === side || count % columns !== 0) continue;
    // Both are measured on the same samples. Rounding alone bends land by up to 1.
    const margin = Math.max(columns, side);
    const [oblong, square] = [columns, side].map(
      (stride) => 1 + meanOf(count - 2 * margin, (at) => bendOf(read, at + margin, stride)),
    );
    // Shorter rows always look smoother on a slope, so they must also end in a jump.
    if (columns > side ? CLEARLY * oblong < square : oblong < square && endsInJumps(columns)) return true;
  }
  return false;
}

import { KarstError } from '../../math/error.ts';

/** Where a frame of one transcript first parts from the same frame of another. */
export interface TranscriptDifference {
  /** Counted from zero, among each transcript's whole frames. */
  readonly frame: number;
  /** Counted from zero, among the frame's turns after its pose. */
  readonly index: number;
  /** Null where that transcript's frame has ended, or it has no such frame. */
  readonly entries: readonly [string | null, string | null];
}

/** Pairs the whole frames of two transcripts, and gives the first difference in each. Poses are ignored. */
export function diffTranscripts(first: string, second: string): TranscriptDifference[] {
  const [left, right] = [framesOf(first, 'first'), framesOf(second, 'second')];
  return Array.from({ length: Math.max(left.length, right.length) }).flatMap((_, frame) => {
    const [a = [], b = []] = [left[frame], right[frame]];
    const index = (a.length > b.length ? a : b).findIndex((_, at) => a[at] !== b[at]);
    return index < 0 ? [] : { frame, index, entries: [a[index] ?? null, b[index] ?? null] };
  });
}

function framesOf(transcript: string, which: string): string[][] {
  const frames: string[][] = [];
  let turns: string[] | undefined;
  for (const line of transcript.split(/[\r\n]+/)) {
    // Editors turn tabs into spaces, and add or strip them at the ends.
    const turn = line.trim().replace(/\s+/g, ' ');
    const [kind] = turn.split(' ');
    if (kind === 'frame') turns = [];
    else if (kind === 'end' && turns) {
      frames.push(turns);
      turns = undefined;
    } else if (kind !== 'pose' && kind !== '') turns?.push(turn);
  }
  if (frames.length > 0) return frames;
  throw new KarstError(
    `the ${which} transcript has no whole frame: one runs from a line "frame" to a line "end"`,
  );
}

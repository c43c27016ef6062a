// Sine and cosine from + − × ÷ alone, because engines disagree about `Math.sin`.

export const TAU = 6.283185307179586;
/** Turning by this many radians, again and again, leaves no two in line. */
export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A level unit vector: its X and its Z. */
export type Heading = readonly [x: number, z: number];

/** The heading that lies `turns` whole turns from +X towards +Z. It is exact to about 1e-15. */
export function headingOf(turns: number): Heading {
  const quarters = Math.floor(4 * turns + 0.5);
  const angle = (turns - quarters / 4) * TAU;
  let [cosine, sine] = [1, 1];
  for (let power = 16; power > 0; power -= 2) {
    cosine = 1 - (cosine * angle * angle) / (power * (power - 1));
    sine = 1 - (sine * angle * angle) / (power * (power + 1));
  }
  sine *= angle;
  if (quarters & 1) [cosine, sine] = [-sine, cosine];
  return quarters & 2 ? [-cosine, -sine] : [cosine, sine];
}

/** So many headings, evenly spread from +X. */
export function compassOf(count: number): Heading[] {
  return Array.from({ length: count }, (_, index) => headingOf(index / count));
}

/** Turns `heading` as far as `by` lies from +X. */
export function turn([x, z]: Heading, by: Heading): Heading {
  return [x * by[0] - z * by[1], x * by[1] + z * by[0]];
}

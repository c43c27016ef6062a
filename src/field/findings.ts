// What bounds have found over the last few boxes. Most of a landscape's graph ignores Y, so boxes that stand one
// above another share most of their work.
import type { Box } from '../math/space.ts';
import { Intervals } from './intervals.ts';
import type { ListItem } from './list.ts';
import { type Instruction, ROW } from './tape.ts';

/** What is known of a tape over one box. */
export interface Findings {
  box: Box;
  /** Whether sources are asked for their items however wide the box is. */
  mustList: boolean;
  /** Whether a later box may take these findings over. */
  isReusable: boolean;
  /** Whether an instruction's interval and rows are current. The rest are left from earlier boxes. */
  readonly isKnown: Uint8Array;
  readonly intervals: Intervals;
  /** For each list that was reached, the items that can change it, or nothing if the box was too wide to ask. */
  readonly items: Map<number, readonly ListItem[] | undefined>;
  /** For each raster that was reached, the first and last row that it reads. They may lie beyond it. */
  readonly rows: Map<number, readonly [first: number, last: number]>;
}

const FOOTPRINTS_KEPT = 32;

const isAlikeAlong = (axis: number, a: Box, b: Box): boolean =>
  a.min[axis] === b.min[axis] && a.max[axis] === b.max[axis];

export class RecentFindings {
  readonly #instructions: readonly Instruction[];
  readonly #limits: Intervals;
  readonly #isConstant: Uint8Array;
  readonly #varyingWithY: Int32Array;
  /** Each has a footprint of its own. The newest is first. */
  readonly #kept: Findings[] = [];

  constructor(instructions: readonly Instruction[], limits: Intervals) {
    this.#instructions = instructions;
    this.#limits = limits;
    this.#isConstant = Uint8Array.from(instructions, ({ op }) => Number(op === 'constant'));
    this.#varyingWithY = Int32Array.from(instructions.keys()).filter(
      (id) => instructions[id].variesWith & ROW,
    );
  }

  /** Findings for a box, with all that is already known of it. They are valid until the next call. */
  over(box: Box, mustList: boolean): Findings {
    const kept = this.#kept;
    const index = kept.findIndex(
      (old) =>
        old.isReusable &&
        old.mustList === mustList &&
        isAlikeAlong(0, old.box, box) &&
        isAlikeAlong(2, old.box, box),
    );
    const findings = index < 0 ? this.#blank(box) : kept.splice(index, 1)[0];
    if (!isAlikeAlong(1, findings.box, box)) this.#forgetHeights(findings);
    // The caller may go on to change its box.
    findings.box = { min: [...box.min], max: [...box.max] };
    findings.mustList = mustList;
    findings.isReusable = true;
    kept.unshift(findings);
    return findings;
  }

  clear(): void {
    for (const findings of this.#kept) findings.isReusable = false;
  }

  #forgetHeights({ isKnown, items }: Findings): void {
    const ids = this.#varyingWithY;
    for (let i = 0; i < ids.length; i++) isKnown[ids[i]] = 0;
    for (const id of items.keys()) if (!isKnown[id]) items.delete(id);
  }

  /** Takes over the memory of findings that are of no more use, or else of the oldest. */
  #blank(box: Box): Findings {
    const kept = this.#kept;
    const spare = kept.findIndex(({ isReusable }, index) => !isReusable || index === FOOTPRINTS_KEPT - 1);
    if (spare >= 0) {
      const [findings] = kept.splice(spare, 1);
      findings.isKnown.set(this.#isConstant);
      findings.items.clear();
      findings.box = box;
      return findings;
    }
    return {
      box,
      mustList: false,
      isReusable: false,
      isKnown: this.#isConstant.slice(),
      intervals: new Intervals(this.#instructions, this.#limits),
      items: new Map(),
      rows: new Map(),
    };
  }
}

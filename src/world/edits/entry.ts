import type { Box, Vec3 } from '../../math/space.ts';
import type { Edit } from './edit.ts';

/** An edit in its place in a history. Entries link back to the first, so the newest stands for all. They never change. */
export interface Entry {
  readonly edit: Edit;
  readonly previous: Entry | undefined;
  /** How many came before it. */
  readonly order: number;
  readonly center: Vec3;
  /** Holds all that it affects. */
  readonly influence: Box;
}

export const orderAfter = (previous: Entry | undefined): number => (previous ? previous.order + 1 : 0);

/** What it takes to get from one history to another: those to undo, newest first, then those to add, in order. */
export function entriesBetween(
  from: Entry | undefined,
  to: Entry | undefined,
): { undone: Entry[]; added: Entry[] } {
  const [undone, added]: Entry[][] = [[], []];
  while (from !== to) {
    if (from && from.order >= (to?.order ?? -1)) {
      undone.push(from);
      from = from.previous;
    } else if (to) {
      added.push(to);
      to = to.previous;
    }
  }
  return { undone, added: added.reverse() };
}

/**
 * Of those that were undone and added, leaves out the edits that were only made again in the same order. Where none
 * of the rest reaches, the world is as it was.
 */
export function netChange<T extends Entry>({
  undone,
  added,
}: {
  undone: T[];
  added: T[];
}): { undone: T[]; added: T[] } {
  const former = new Map(undone.map((entry) => [entry.edit, entry]));
  const repeated = new Set<T>();
  let lastOrder = -1;
  for (const entry of added) {
    const twin = former.get(entry.edit);
    if (!twin || twin.order <= lastOrder) continue;
    lastOrder = twin.order;
    repeated.add(twin).add(entry);
  }
  const isChange = (entry: T): boolean => !repeated.has(entry);
  return { undone: undone.filter(isChange), added: added.filter(isChange) };
}

// A host that has restarted knows its log, and nothing of who asked for what. Its clients then work out for
// themselves which of their requests it had saved, by looking for those edits among the ones that they missed.
import type { Edit } from '../../world/edits/edit.ts';
import type { Verdicts } from '../protocol.ts';
import type { Confirmed } from './replica.ts';

const FORGOTTEN = 'the host refused it, and restarted before it could say why';

/**
 * `incoming` takes the place of `replaced`, and may repeat some of it. `inFlight` are the edits that were sent, in
 * order. Returns `incoming` with the player's own edits marked. Requests beyond `settled` must be sent again.
 */
export function recover(
  replaced: readonly Confirmed[],
  incoming: readonly Edit[],
  inFlight: readonly Required<Confirmed>[],
): { added: Confirmed[]; verdicts: Verdicts } {
  // Newest first, so that the oldest of equal edits can be popped.
  const known = byText(replaced.toReversed());
  const sought = byText(inFlight.toReversed());
  const found = new Set<number>();
  let settled = 0;

  const added = incoming.map((edit): Confirmed => {
    const text = JSON.stringify(edit);
    const repeated = known.get(text)?.pop();
    if (repeated) return { edit, seq: repeated.seq };
    // The host keeps a player's order, so an edit that it has passed over will not come later.
    const own = sought.get(text)?.findLast(({ seq }) => seq > settled);
    if (!own) return { edit };
    settled = own.seq;
    found.add(own.seq);
    return { edit, seq: own.seq };
  });
  const passedOver = inFlight.filter(({ seq }) => seq < settled && !found.has(seq));
  return { added, verdicts: { settled, refusals: passedOver.map(({ seq }) => [seq, FORGOTTEN]) } };
}

function byText<Item extends Confirmed>(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const text = JSON.stringify(item.edit);
    if (!groups.get(text)?.push(item)) groups.set(text, [item]);
  }
  return groups;
}

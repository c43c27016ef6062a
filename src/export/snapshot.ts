import { openWorld, type World } from '../world/world.ts';

/** A copy of a world as it is now. An edit that reached only the chunks still to come would crack an export's ground. */
export function snapshotOf({ recipe, seed, edits, doors }: World): World {
  const copy = openWorld(recipe, { seed });
  copy.restoreEdits(edits);
  return Object.assign(copy, { doors });
}

import { keep } from '../../math/keep.ts';
import { Baker } from './baker.ts';
import type { SealedOrder } from './order.ts';
import { pack, packFailure } from './parcel.ts';
import type { Tile } from './plan.ts';

/** Worlds kept open, for bakes that share a queue. */
const MOST_BAKERS = 4;

/** By their orders' digests, the latest used last. */
const bakers = new Map<string, Baker>();

function bakerFor({ digest, json }: SealedOrder): Baker {
  const baker = bakers.get(digest) ?? new Baker(JSON.parse(new TextDecoder().decode(json)));
  return keep(bakers, digest, baker, MOST_BAKERS);
}

/** Resolves to a packed parcel or failure. */
export async function runJob(order: SealedOrder, tile: Tile): Promise<Uint8Array> {
  try {
    return pack(await bakerFor(order).bake(tile));
  } catch (error) {
    return packFailure(error);
  }
}

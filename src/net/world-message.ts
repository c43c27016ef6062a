// How a world crosses the wire: as its recipe and seed, with a digest that proves that they gave the same ground.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Grid } from '../math/space.ts';
import { openWorld, type World } from '../world/world.ts';
import { CoopError, type WorldMessage } from './protocol.ts';

/** A shaft through the sky, the surface and the strata. It is narrow, so that little has to be planned. */
const PROBE: Grid = { origin: [-10.25, -384.25, -10.25], step: 7, size: [4, 110, 4] };

function groundOf(world: World): string {
  return bytesToHex(sha256(new Uint8Array(world.unedited.sampleGrid(PROBE).buffer)));
}

export function describeWorld(world: World): WorldMessage {
  const facts = { recipe: world.recipe, seed: world.seed, ground: groundOf(world) };
  return { type: 'world', id: bytesToHex(sha256(utf8ToBytes(JSON.stringify(facts)))), ...facts };
}

export function openDescribedWorld({ recipe, seed, ground }: WorldMessage): World {
  const world = openWorld(recipe, { seed });
  if (groundOf(world) === ground) return world;
  throw new CoopError(
    'digest',
    "the host's recipe and seed give other ground here, by its digest; run the same release of Karst on both",
  );
}

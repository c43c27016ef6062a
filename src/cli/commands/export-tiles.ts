// What `karst export` does for 3D Tiles.
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { describeBytes } from '../../export/describe-bytes.ts';
import type { World } from '../../index.ts';
import { WAIT_RANGE } from '../../node/bake/bake-tiles.ts';
import { ROOT_FILE } from '../../node/bake/tileset.ts';
import { BAKE_DEFAULTS, type BakeOptions, bakeTiles, type Location } from '../../node/index.ts';
import * as parse from '../parse.ts';
import { showTimeLeft } from '../progress.ts';

export const TILE_OPTIONS: readonly Option[] = [
  new Option('--location <lon,lat[,height]>', 'where on Earth the middle of the box lies').argParser(
    location,
  ),
  // It has no parser, since the message of one would quote a password.
  new Option('--queue <url>', 'have it baked by the bake-workers on this Redis server'),
  new Option('--wait <seconds>', `how long to wait for a worker (default: ${BAKE_DEFAULTS.wait})`).argParser(
    parse.numberFrom(...WAIT_RANGE),
  ),
];

export async function writeTiles(
  world: World,
  flags: BakeOptions & { output: string },
): Promise<{ result: object; caption: string }> {
  const { output, box, focus, only, plants, meshopt, location, workers, queue, wait } = flags;
  const folder = path.basename(output) === ROOT_FILE ? path.dirname(output) : output;
  const result = await bakeTiles(world, folder, {
    ...{ box, focus, only, plants, meshopt, location, workers, queue, wait },
    ...showTimeLeft('Baking'),
  });
  const { tiles, bytes, resumed } = result;
  const earlier = resumed > 0 ? `, ${resumed} of them from an earlier run` : '';
  return { result, caption: `${describeBytes(bytes)} in ${tiles} tiles${earlier}` };
}

function location(text: string): Location {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  const [longitude, latitude, height = 0] = numbers;
  if (
    numbers.length <= 3 &&
    Math.abs(longitude) <= 180 &&
    Math.abs(latitude) <= 90 &&
    Number.isFinite(height)
  )
    return { longitude, latitude, height };
  throw new InvalidArgumentError(
    'Give degrees east (-180 to 180), degrees north (-90 to 90), and perhaps metres up.',
  );
}

import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dig } from './random-edits.ts';

/** Written by format 1 and generator 1. Neither may ever be made again. */
export const FIXTURES = {
  file: 'test/fixtures/save-1.karst',
  records: 'test/fixtures/save-1.indexeddb.json',
};
export const FIXTURE_DIGEST = '6d1a59903c1e64a3c15e67de7bb7159ae3e2406d5013aa1b1290dfe05150ebce';

/** Of the ground and the plants around the fixtures' edits, and of the land, strata and houses far around. */
export function digestOf(world) {
  const [x, y, z] = world.edits[0].center;
  const grids = [
    { origin: [x - 20, y - 8, z - 12], step: 1, size: [28, 16, 24] },
    { origin: [x - 90, y - 260, z - 90], step: 12, size: [16, 28, 16] },
  ];
  const facts = [
    grids.map((grid) => hash('sha256', world.sampleGrid(grid))),
    world.plants.within({ min: [x - 20, y - 50, z - 12], max: [x + 8, y + 50, z + 12] }),
    world.houses({ radius: 1500 }).map(({ position }) => position),
    world.edits,
  ];
  return hash('sha256', JSON.stringify(facts));
}

export const fixtureBytes = () => readFileSync(FIXTURES.file);

/** Each dig's X is its number. */
export const digs = (count) => Array.from({ length: count }, (_, number) => dig([number, 0, 0], 1));

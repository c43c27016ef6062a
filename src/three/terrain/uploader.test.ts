import { expect, onTestFinished, test } from 'vitest';
import { tile } from '../../../test/support/tiles.ts';
import { Uploader } from './uploader.ts';

/** A square of level ground that reaches the sides of its chunk, and so has hems. */
function chunkAt(x) {
  const mesh = tile([16 * x, 0, 0]);
  mesh.positions.set([0, 1, 16, 16, 1, 16, 0, 1, 0, 16, 1, 0]);
  return [`${x}`, { id: `${x}`, key: { x, y: 0, z: 0, level: 0 }, mesh }];
}

const NO_WATER = new Map();
const sourceOf = (xs, revision = 0) => ({
  drawn: new Map(xs.map(chunkAt)),
  water: NO_WATER,
  voxelColumns: [],
  revision,
});
const placesIn = ({ shown }) => shown.map(({ origin }) => origin[0] / 16).sort();

function open(options) {
  const uploader = new Uploader({ vertices: { ground: 256, water: 0 }, ...options });
  onTestFinished(() => uploader.dispose());
  uploader.catchUp(sourceOf([0]));
  return uploader;
}

test('hems come within the budget, and are shown with their chunks', () => {
  const uploader = open({ hems: { floor: -9, voxelSize: 0.5 } });
  const source = sourceOf([1, 2]);
  for (let frame = 0; frame < 4; frame++) {
    expect([placesIn(uploader.ground), placesIn(uploader.hems)]).toEqual([[0], [0]]);
    expect(uploader.advance(source, 1, 0)).toBeGreaterThan(0);
  }
  expect([placesIn(uploader.ground), placesIn(uploader.hems)]).toEqual([
    [1, 2],
    [1, 2],
  ]);
});

test('four sets dissolve at once, a fifth waits, and each goes when it has no pixel left', () => {
  const uploader = open();
  const sources = [1, 2, 3, 4].map((x) => sourceOf([x]));
  for (const source of sources) uploader.advance(source, Infinity, 0.11);
  const seen = [];
  do {
    seen.push(placesIn(uploader.ground).join(''));
    uploader.advance(sources[3], Infinity, 0.11);
  } while (!uploader.shows(sources[3]));
  expect([...new Set(seen), placesIn(uploader.ground).join('')]).toEqual(['0123', '1234', '234', '34', '4']);
});

test('an edit is whole in a tenth of a second, even behind a slow dissolve', () => {
  const uploader = open();
  const edited = sourceOf([2], 1);
  for (const source of [sourceOf([1]), edited, edited]) uploader.advance(source, Infinity, 0.06);
  expect(placesIn(uploader.ground)).toEqual([0, 1, 2]);
  uploader.advance(edited, Infinity, 0.06);
  expect(placesIn(uploader.ground)).toEqual([2]);
});

import { beforeAll, describe, expect, test } from 'vitest';
import { turnedUp } from '../../../test/support/turned-up.ts';
import { chunkBox, defineWorld, openWorld, presets, type Vec3, type World } from '../../index.ts';
import { assemble } from '../assembly/assemble.ts';
import { Dice } from '../planners/dice.ts';

const NAMES = Object.keys(presets);

/** Chunks within `reach` of a point along the ground, and within 64 m of its height. */
function chunksAround([x, y, z], reach, count) {
  return Array.from({ length: count }, (_, index) => {
    const dice = new Dice(1).at(index);
    const [dx, dy, dz] = [reach * dice.signed('x'), 56 * dice.signed('y'), reach * dice.signed('z')];
    return {
      x: Math.floor((x + dx) / 16),
      y: Math.floor((y + dy) / 16),
      z: Math.floor((z + dz) / 16),
      level: 0,
    };
  });
}

/** What the samples of a box really are. They come from a world that skips no step and no item near the box. */
function truthOf(unpruned, { min, max }, side = 21) {
  const samples = unpruned.sampleGrid({
    origin: min,
    step: (max[0] - min[0]) / (side - 1),
    size: [side, side, side],
  });
  if (samples.every((value) => value < 0)) return 'solid';
  return samples.every((value) => value >= 0) ? 'air' : 'mixed';
}

/** The spawn, and for a world with both a sky and strata, each landing under it. */
function placesIn(world) {
  const near = world.ground ? world.ground.heightAt(0, 0) : undefined;
  if (near === undefined) return [world.spawn()];
  const landings = world.landmarks({ kind: 'landing' }).slice(0, world.strata.length);
  return [[0, near, 0], ...landings.map(({ position }) => position)];
}

describe.each([
  ['its defaults', (name) => presets[name]],
  ['every option turned up', turnedUp],
])('with %s', (_, recipeOf) => {
  describe.each(NAMES)('%s', (name) => {
    let world: World;
    let unpruned: World;
    let places: Vec3[];
    beforeAll(() => {
      [world, unpruned] = [true, false].map((prune) => openWorld(recipeOf(name), { seed: name, prune }));
      places = placesIn(world);
    });

    test('has no wrong verdict, on boxes of any size', () => {
      let proved = 0;
      for (let index = 0; index < 5000 && proved < 40; index++) {
        const dice = new Dice(2).at(index);
        const side = [1.5, 4, 16, 40][index % 4];
        const min = places[index % places.length].map(
          (metres, axis) => metres + dice.at(axis).signed('at') * (axis === 1 ? 24 : 90),
        );
        const box = { min, max: min.map((metres) => metres + side) };
        const verdict = world.classify(box);
        // A verdict far from any surface is too easy to be worth checking.
        const grown = {
          min: min.map((metres) => metres - side),
          max: min.map((metres) => metres + 2 * side),
        };
        if (verdict === 'mixed' || world.classify(grown) !== 'mixed') continue;
        expect(truthOf(unpruned, box, 13), JSON.stringify(box)).toBe(verdict);
        proved++;
      }
      expect(proved).toBe(40);
    });

    test('has planners that list each item wherever it reaches', () => {
      const { yard } = assemble(defineWorld(recipeOf(name)), name);
      for (const [table, source] of Object.entries(yard.tables)) {
        for (const item of source.near({ min: [-300, -999, -300], max: [300, 999, 300] }).slice(0, 100)) {
          for (const [axis, side] of [
            [0, -1],
            [0, 1],
            [2, -1],
            [2, 1],
          ]) {
            const edge = item.center.with(
              axis,
              item.center[axis] + side * Math.max(item.extent[axis] - 1e-6, 0),
            );
            expect(
              source.near({ min: edge, max: edge }).some(({ id }) => id === item.id),
              table,
            ).toBe(true);
          }
        }
      }
    });

    test('meshes the same, pruned or not', () => {
      const keys = places.slice(0, 3).flatMap((place, _, some) => {
        let missing = Math.ceil(3 / some.length);
        return chunksAround(place, 60, 150).filter((key) => missing > 0 && world.meshChunk(key) && missing--);
      });
      expect(keys.length).toBeGreaterThanOrEqual(3);
      const coarse = { x: keys[0].x >> 2, y: keys[0].y >> 2, z: keys[0].z >> 2, level: 2, finer: 1 << 2 };
      const bytesOf = (mesh) =>
        Object.values(mesh ?? {}).map((part) => Buffer.from(part.buffer ?? String(part)).toString('base64'));
      for (const key of [...keys, coarse])
        expect(bytesOf(world.meshChunk(key))).toEqual(bytesOf(unpruned.meshChunk(key)));
    });
  });
});

test.each(NAMES)("%s proves four fifths of the uniform chunks near its spawn's height", (name) => {
  for (const seed of [7, 'mossy-hollow']) {
    const world = openWorld(presets[name], { seed });
    const boxes = chunksAround(world.spawn(), 400, 300).map((key) => chunkBox(key, world.voxelSize));
    // Proofs are checked above. The coarse samples are among the fine ones, and find most surfaces.
    const unproved = boxes.filter((box) => world.classify(box) === 'mixed');
    const missed = unproved.filter((box) => [6, 21].every((side) => truthOf(world, box, side) !== 'mixed'));
    const proved = boxes.length - unproved.length;
    expect(proved / (proved + missed.length)).toBeGreaterThanOrEqual(0.8);
  }
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dig } from '../../../test/support/random-edits.ts';
import { boxMesh, play } from '../../../test/support/walking.ts';
import { Character, field, heightOps, KarstError, openWorld, ops } from '../../index.ts';
import { distanceBetween } from '../../math/space.ts';

const { x, y, z } = field;
const EAST = { velocity: [4, 0, 0] };
const RATES = [8, 240];

const near = (metres, within = 0.01) => ({ asymmetricMatch: (value) => Math.abs(value - metres) <= within });
const on = (density, options = {}) => {
  const world = openWorld({ density });
  return { world, character: new Character(world, { position: [0, 0, 0], ...options }) };
};
/** A character that drops into a lake 6 m deep, whose only shore is a fill. */
const inLake = (shore) => {
  const bed = heightOps.landform({ base: -6, hills: 0, mountains: 0, detail: 0 });
  const world = openWorld({ ops: [ops.terrain({ height: [bed] })], water: 0 });
  world.edit({ op: 'fill', ...shore });
  return new Character(world, { position: [0, 1, 0] });
};
const tangent = (degrees) => Math.tan((degrees * Math.PI) / 180);
/** Level up to x = 2. The density is three times the height over it, and so no distance. */
const slope = (degrees) => y.sub(x.sub(2).max(0).mul(tangent(degrees))).mul(3);

describe.each(RATES)('at %d frames a second, a character', (rate) => {
  test('walks up 48° and down again, never off the ground and never aside', () => {
    const { character } = on(slope(48));
    for (const speed of [8, -8]) {
      for (let frame = 0; frame < 2 * rate; frame++) {
        character.step(1 / rate, { velocity: [speed, 0, speed / 2] });
        expect(character.state).toBe('grounded');
      }
      const [east, , south] = character.position;
      expect([east, south]).toEqual([near(speed > 0 ? 15.5 : 0.5, 0.4), near(east / 2)]);
    }
  });

  test('gets up 53° neither by walking nor by jumping, and slides off it', () => {
    const { character } = on(slope(53));
    expect(play(character, 2, EAST, rate).at(-1)[1]).toBeLessThan(0.3);
    const heights = play(character, 3, { ...EAST, jump: true }, rate).map((feet) => feet[1]);
    expect(Math.max(...heights)).toBeLessThan(1.4);
    character.teleport([8, 6 * tangent(53), 0]);
    expect([play(character, 4, EAST, rate).at(-1)[1], character.state]).toEqual([near(0, 0.3), 'grounded']);
  });

  test.each([0.5, 4])('steps over 0.39 m at %d m/s, and not over 0.42 m', (speed) => {
    const { world, character } = on(y);
    world.addObstacle(boxMesh([0.5, 0, -5], [1, 0.39, 5]));
    world.addObstacle(boxMesh([2, 0, -5], [3, 0.42, 5]));
    const way = play(character, 2.5 / speed, { velocity: [speed, 0, 0] }, rate);
    expect(way.at(-1)).toEqual([near(1.7), near(0), near(0)]);
  });

  test('jumps its jumpHeight, unless it bumps its head', () => {
    const { world, character } = on(y, { jumpHeight: 1.5 });
    const highest = () => {
      character.step(0, { jump: true });
      return Math.max(...play(character, 1, {}, rate).map((feet) => feet[1]));
    };
    expect(highest()).toEqual(near(1.5, 0.02));
    world.addObstacle(boxMesh([-2, 2.1, -2], [2, 2.11, 2]));
    character.step(0.1, { jump: true });
    expect([character.position[1], character.velocity[1] <= 0]).toEqual([near(0.28, 0.03), true]);
    expect(play(character, 1, {}, rate).at(-1)).toEqual([0, near(0), 0]);
  });

  test('slides along a wall into a corner, and is still there', () => {
    const { character } = on(y.min(x.neg().add(2)).min(z.neg().add(6)));
    const way = play(character, 4, { velocity: [3, 0, 3] }, rate);
    expect(way[Math.round(1.5 * rate) - 1]).toEqual([near(1.7, 0.15), near(0), near(4.3, 0.1)]);
    for (const feet of way.slice(-rate)) expect(feet).toEqual(way.at(-1).map((at) => near(at, 1e-5)));
  });

  test('floats, dives, comes up again, and wades ashore', () => {
    const character = inLake({ shape: 'sphere', center: [30, -24, 0], radius: 30 });
    const afloat = play(character, 8, {}, rate);
    expect([character.state, afloat.at(-1), afloat.at(-2)]).toEqual([
      'swimming',
      [0, near(-1.35), 0],
      afloat.at(-1),
    ]);
    expect(play(character, 3, { velocity: [0, -3, 0] }, rate).at(-1)[1]).toEqual(near(-6, 0.1));
    expect(play(character, 4, { velocity: [0, 3, 0] }, rate).at(-1)[1]).toEqual(near(-1.35, 0.03));
    expect([play(character, 5, EAST, rate).at(-1)[1] > 2, character.state]).toEqual([true, 'grounded']);
  });

  test.each([
    [0.3, 'grounded'],
    [1.5, 'swimming'],
  ])('swims at a sheer bank %d m high, and ends up %s', (height, state) => {
    const character = inLake({ shape: 'box', center: [23, height - 5, 0], size: [40, 10, 10] });
    play(character, 5, EAST, rate);
    expect([character.state, character.position[0] > 4]).toEqual([state, state === 'grounded']);
  });
});

test('it climbs stairs of your own, and a steep bump that is lower than a step', () => {
  const { world, character } = on(y);
  world.addObstacle({ positions: [1, 0, -9, 1, 0, 9, 1.2, 0.35, 0, 1.2, 0.35, 0, 2, 0.35, 9, 2, 0.35, -9] });
  for (let step = 0; step < 10; step++)
    world.addObstacle(boxMesh([3 + 0.23 * step, 0, -1], [30, 0.22 * (step + 1), 1]));
  expect(play(character, 4, { velocity: [2, 0, 0] }).at(-1)).toEqual([
    near(7.5, 0.5),
    near(2.2),
    near(0, 0.05),
  ]);
});

test.each([
  ['a slope of 45°', slope(45), [5.1, 4, 0.3]],
  ['a groove of 70°', y.sub(x.abs().mul(tangent(70))), [0.5, 4, 0]],
  ['a funnel of 65°', y.sub(x.square().add(z.square()).sqrt().mul(tangent(65))), [0.5, 4, 0.7]],
  ['a brink', y.max(x.sub(1)), [0.9, 1, 0]],
])('it comes to rest on %s, stays there to the bit, and can jump', (_, density, position) => {
  const { character } = on(density, { position });
  const rest = play(character, 3).at(-1);
  expect(new Set(play(character, 1).map(String))).toEqual(new Set([String(rest)]));
  character.step(0.1, { jump: true });
  expect(character.position[1]).toBeGreaterThan(rest[1] + 0.3);
});

test('pressed against rough ground from any side, it does not shake', () => {
  const { character } = on(field.fbm3({ wavelength: 5, octaves: 3 }).mul(3).add(y), { position: [0, 5, 0] });
  for (let turn = 0; turn < 60; turn++) {
    const way = play(character, 1.5, {
      velocity: [5 * Math.cos(2.4 * turn), 0, 5 * Math.sin(2.4 * turn)],
    }).slice(-12);
    const length = way.slice(1).reduce((sum, feet, index) => sum + distanceBetween(feet, way[index]), 0);
    expect(length).toBeLessThan(0.02 + 3 * distanceBetween(way[0], way[11]));
  }
});

test('no speed or frame time takes it through a sheet, or a wall one voxel thick', () => {
  const { world, character } = on(y.min(x.add(6).abs().sub(0.25).mul(1000)).min(z.abs().neg().add(9)));
  world.addObstacle({ positions: [6, -50, -99, 6, -50, 99, 6, 500, 0] });
  const stride = fc.tuple(
    fc.constantFrom(0, 1e-4, 0.016, 0.1),
    fc.constantFrom(1, 30, 999),
    fc.integer({ min: 0, max: 359 }),
    fc.boolean(),
  );
  const check = ([seconds, speed, turn, jump]) => {
    character.step(seconds, { velocity: [speed * Math.cos(turn), 0, speed * Math.sin(turn)], jump });
    const [east, up, south] = character.position;
    expect([Math.abs(east) < 5.71, up >= 0 && up < 2, Math.abs(south) < 9]).toEqual([true, true, true]);
  };
  fc.assert(fc.property(stride, check), { numRuns: 50, examples: [[[1e6, 999, 3, true]]] });
  character.teleport([0, 400, 0]);
  expect(play(character, 12, {}, 1).at(-1)).toEqual([0, near(0), 0]);
});

test('it falls into a hole dug under it, and is lifted when that is undone or it is buried', () => {
  const { world, character } = on(y);
  world.edit(dig([0, 0, 0], 3));
  expect([play(character, 1.5).at(-1)[1], character.state]).toEqual([near(-3, 0.05), 'grounded']);
  world.undo();
  expect(play(character, 0.1).at(-1)).toEqual([near(0, 0.1), near(0), near(0, 0.1)]);
  world.edit({ op: 'fill', shape: 'box', center: [0, 0, 0], size: [30, 20, 30] });
  expect([play(character, 0.1).at(-1)[1], character.state]).toEqual([near(10), 'grounded']);
});

test('a fill that plugs its tunnel puts it out along the tunnel; solid rock holds it until that is dug', () => {
  const { world, character } = on(y.sub(100), { position: [0, -5000, 0] });
  expect(play(character, 0.5, EAST).at(-1)).toEqual([0, -5000, 0]);
  world.edit({ op: 'dig', shape: 'capsule', from: [-20, -4999, -13], to: [20, -4999, 13], radius: 1.5 });
  expect(play(character, 1).at(-1)[1]).toEqual(near(-5000.5, 0.1));
  world.edit({ op: 'fill', shape: 'sphere', center: character.position, radius: 5 });
  const [east, up] = play(character, 1).at(-1);
  expect([Math.abs(east), up, character.state]).toEqual([near(4.5, 1), near(-5000.5, 0.5), 'grounded']);
});

test.each([0.02, 4])('it walks at a voxelSize of %d', (voxelSize) => {
  const character = new Character(openWorld({ density: y.sub(x.mul(0.3)), voxelSize }), {
    position: [0, 0, 0],
  });
  const [east, up] = play(character, 1, EAST).at(-1);
  expect([east, up]).toEqual([near(3.75, 0.1), near(0.3 * east, 0.03)]);
});

test.each([
  [(world) => new Character(world, { heigth: 2 }), 'did you mean "height"'],
  [(world) => new Character(world, { radius: 1 }), 'radius is 1; it must be a number from 0.05 to 0.9'],
  [(world) => new Character(world.recipe), 'it must be what openWorld(recipe) returns'],
  [(_, character) => character.step(Number.NaN), 'seconds is NaN'],
  [(_, character) => character.step(0.1, { velocity: [Number.NaN, 0, 0] }), 'velocity is [NaN, 0, 0]'],
  [(_, character) => character.step(0.1, { velocity: [1001, 0, 0] }), 'at most 1000 m/s'],
  [(_, character) => character.teleport([0, Infinity, 0]), 'position is [0, Infinity, 0]'],
])('bad input is refused, and moves nothing: %#', (misuse, message) => {
  const { world, character } = on(y);
  const before = character.position;
  expect(() => misuse(world, character)).toThrow(KarstError);
  expect(() => misuse(world, character)).toThrow(message);
  expect(character.position).toEqual(before);
});

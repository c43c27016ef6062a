import { describe, expect, test } from 'vitest';
import { archetypes, heightOps, openWorld, ops, presets } from '../../index.ts';

const hollow = (name, settings = {}) => ({ name, ops: [ops.air()], ...settings });
/** Far from any route, which stands at the origin. */
const columnOf =
  (world, x = 400, z = 0) =>
  (y) =>
    world.density(x, y, z) < 0;
const heights = (from, to) => Array.from({ length: 4 * (to - from) }, (_, index) => from + (index + 0.5) / 4);

describe('strata', () => {
  test('are sealed at both boundaries, with bedrock in the gap and all around', () => {
    const world = openWorld({ strata: { layers: [hollow('a'), hollow('b')], top: 0, seal: 4, gap: 10 } });
    const isAir = (y) => (y < -4 && y > -44) || (y < -62 && y > -102);
    expect(heights(-130, 20).filter((y) => columnOf(world)(y) === isAir(y))).toEqual([]);
  });

  test('a gradient has no seal, and gives way gradually to the next stratum', () => {
    const between = (lower) =>
      openWorld({ strata: { layers: [hollow('a', { transition: 'gradient' }), lower], top: 0, gap: 9 } });
    expect(heights(-90, -5).filter(columnOf(between(hollow('b'))))).toEqual([]);
    const fading = between({ name: 'b', ops: [] });
    const densities = [-44, -46, -48, -50, -52].map((y) => fading.density(400, y, 0));
    expect(densities).toEqual([...new Set(densities)].sort((a, b) => b - a));
  });

  test('an interleaved seal rises and falls, and never breaks', () => {
    const world = openWorld({
      strata: { layers: [hollow('a', { transition: 'interleaved' }), hollow('b')], top: 0 },
    });
    const seals = Array.from({ length: 60 }, (_, index) =>
      heights(-60, -36).filter(columnOf(world, 300 + 3 * index)),
    );
    for (const seal of seals) expect(seal.length / 4).toBeCloseTo(6, 0);
    const middles = seals.map((seal) => seal[12]);
    expect(Math.max(...middles) - Math.min(...middles)).toBeGreaterThan(4);
  });

  test('hold up terrain that would sink into them', () => {
    const sunken = ops.terrain({ height: [heightOps.landform({ base: -300 })] });
    const world = openWorld({ ops: [sunken], strata: { layers: [hollow('a')] } });
    expect(world.ground.heightAt(400, 0)).toBe(-12);
    expect([-11.9, -12.1, -18.9, -19.1].map(columnOf(world))).toEqual([false, true, true, false]);
  });

  test('end at the rim, routes and all', () => {
    const world = openWorld({ strata: { layers: [hollow('a'), hollow('b')], rim: 1500 } });
    expect([1490, 1510].map((x) => columnOf(world, x, 0)(-40))).toEqual([false, true]);
    expect(world.landmarks({ kind: 'passage', radius: 5000 })).toHaveLength(5);
  });

  test('that are not pinned swap places by seed, and the rest stay', () => {
    const layers = ['a', 'b', 'c', 'd'].map((name) => hollow(name, { pinned: name === 'b' }));
    const orders = Array.from({ length: 30 }, (_, seed) =>
      openWorld({ strata: { layers } }, { seed })
        .strata.map(({ name }) => name)
        .join(''),
    );
    expect(new Set(orders)).toEqual(new Set(['abcd', 'abdc', 'cbad', 'cbda', 'dbac', 'dbca']));
  });
});

describe('water', () => {
  test("stands at a stratum's own level, and nowhere else", () => {
    const world = openWorld({
      strata: { layers: [hollow('a'), hollow('b', { water: 0.5 }), hollow('c')], top: 0 },
    });
    for (const y of heights(-160, 10))
      expect(world.waterLevel(400, y, 0)).toBe(y < -72 && y > -93 ? -72 : null);
  });

  const undermined = {
    water: 30,
    band: [-20, 60],
    ops: [
      ops.terrain({ height: [heightOps.landform({ base: 22, hills: 10, mountains: 60, wavelength: 200 })] }),
      ...archetypes.maze(),
      ops.chasms({ chance: 1 }),
    ],
  };

  test('in a lake lies only above the height stack', () => {
    const world = openWorld(undermined, { seed: 2 });
    const counts = { lake: 0, caveUnderLake: 0 };
    for (let x = -150; x < 150; x += 3.3) {
      const bed = world.ground.heightAt(x, 0);
      for (const y of heights(-10, 40)) {
        expect(world.waterLevel(x, y, 0)).toBe(y >= bed && y < 30 ? 30 : null);
        if (bed < 30 && y < 30 && world.density(x, y, 0) >= 0) counts[y < bed ? 'caveUnderLake' : 'lake']++;
      }
    }
    expect(Math.min(counts.lake, counts.caveUnderLake)).toBeGreaterThan(100);
  });

  /** Counts the wet cells of a box, and those that have dry air beside or below them, into which they would run. */
  function leaksAround(world, [x, y, z], [width, height]) {
    const size = [width, height, width];
    const origin = [x, y, z].map((metres, axis) => metres - size[axis] / 2 + 0.13);
    const densities = world.sampleGrid({ origin, step: 1, size });
    const indicesOf = (cell) => [
      cell % width,
      Math.floor(cell / width) % height,
      Math.floor(cell / (width * height)),
    ];
    const isWet = Array.from(
      densities,
      (density, cell) =>
        density >= 0 && world.waterLevel(...indicesOf(cell).map((n, axis) => origin[axis] + n)) !== null,
    );
    const isDryAir = (cell) => densities[cell] >= 0 && !isWet[cell];
    const isInner = (cell) => indicesOf(cell).every((n, axis) => n > 0 && n < size[axis] - 1);
    const wet = [...isWet.keys()].filter((cell) => isWet[cell] && isInner(cell));
    return {
      wet: wet.length,
      leaks: wet.filter((cell) =>
        [1, -1, -width, width * height, -width * height].some((by) => isDryAir(cell + by)),
      ).length,
    };
  }

  test('has nowhere to run: not into caves under a lake, nor into a passage through a flooded stratum', () => {
    const lakeland = openWorld(undermined, { seed: 2 });
    const sea = openWorld({
      strata: { layers: [hollow('a', { water: 0.6, transition: 'interleaved' }), hollow('b')] },
    });
    const valley = openWorld(presets.valley, { seed: 3 });
    const diving = (world) => {
      const { name } = world.strata[world.strata.findIndex(({ water }) => water !== undefined) + 1];
      return world.landmarks({ kind: 'passage' }).find(({ stratum }) => stratum === name).path;
    };
    for (const [world, place] of [
      [lakeland, lakeland.landmarks({ kind: 'lake' })[0].position],
      [sea, diving(sea)[5]],
      [sea, diving(sea)[22]],
      [valley, diving(valley)[2]],
    ]) {
      const { wet, leaks } = leaksAround(world, place, [60, 30]);
      expect(wet).toBeGreaterThan(500);
      expect(leaks).toBe(0);
    }
  });
});

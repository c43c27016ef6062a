import { describe, expect, test } from 'vitest';
import { dig, fill } from '../../../test/support/random-edits.ts';
import { field, NEIGHBOURS, openWorld, ops, presets } from '../../index.ts';

const bore = (from, to, radius) => ({ op: 'dig', shape: 'capsule', from, to, radius });
const slab = (center, size) => ({ op: 'fill', shape: 'box', center, size });

/** Hills with a bent tunnel, a shaft into a chamber, a sealed pocket, and a wide roof overhead. */
function createQuarry() {
  const world = openWorld({ density: field.y.sub(field.fbm2({ wavelength: 40, octaves: 2 }).mul(3)) });
  for (const edit of [
    bore([-14, 1, 3], [8, -9, 5], 2.6),
    bore([8, -9, 5], [9, -10, -28], 2.2),
    bore([-9, 4, -12], [-9, -20, -12], 1.6),
    dig([-7, -22, -11], 5),
    dig([-4, -12, 16], 2.5),
    slab([14, 9, 14], [40, 2, 30]),
  ]) {
    world.edit(edit);
  }
  return world;
}

/**
 * The rules of docs/dark-places.md, on one dense grid, with no chunks, proofs or early exits. It takes points, and
 * `lowestRay`, in metres from `center`.
 */
function bruteForce(world, center = [0, 0, 0], lowestRay = -Infinity) {
  const [side, half] = [100, 50];
  const origin = center.map((at) => at - half);
  const samples = world.sampleGrid({ origin, step: 1, size: [side, side, side] });
  const indexOf = (x, y, z) => x + half + side * (y + half + side * (z + half));
  const isAir = (x, y, z) =>
    Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < half && samples[indexOf(x, y, z)] >= 0;
  const roofs = new Int8Array(side * side).map((_, i) => {
    let y = 20;
    while (isAir((i % side) - half, y - 1, Math.floor(i / side) - half)) y--;
    return y;
  });
  const roofAt = (x, z) => roofs[x + half + side * (z + half)];
  const compass = NEIGHBOURS.filter(([, y]) => y === 0);
  const wallOf = (x, z, [dx, , dz]) =>
    Math.max(...[0, 1, 2, 3, 4, 5, 6].map((n) => roofAt(x + n * dx, z + n * dz) - 2 * n));
  const rimAt = (x, z) => Math.min(...compass.map((way) => wallOf(x, z, way)));
  const isRoofed = (x, y, z) => isAir(x, y, z) && y < roofAt(x, z);
  const underSky = (x, y, z) => Math.floor(120 / (1 + 30 / Math.max(rimAt(x, z) - y, 0)) + 1e-9);

  const gloom = new Map();
  const queue = [];
  const offer = (at, length) => {
    if (!isRoofed(...at) || length >= (gloom.get(indexOf(...at)) ?? 120)) return;
    gloom.set(indexOf(...at), length);
    queue.push(at);
  };
  for (let z = -40; z < 40; z++) {
    for (let x = -40; x < 40; x++) {
      for (let y = roofAt(x, z); y < 12; y++) {
        for (const [dx, , dz] of compass) {
          if (dx * dz === 0 && isRoofed(x + dx, y, z + dz)) offer([x + dx, y, z + dz], underSky(x, y, z) + 5);
        }
      }
    }
  }
  for (const [x, y, z] of queue) {
    const here = gloom.get(indexOf(x, y, z));
    for (const [dx, dy, dz] of [...compass, [0, 1, 0], [0, -1, 0]]) {
      if (dx * dz === 0) offer([x + dx, y + dy, z + dz], here + 5);
      else if (isRoofed(x + dx, y, z) || isRoofed(x, y, z + dz)) offer([x + dx, y, z + dz], here + 7);
    }
  }

  const escapes = ([x, y, z], [dx, , dz], dy) => {
    do [x, y, z] = [x + dx, y + dy, z + dz];
    while (isAir(x, y, z) && (y < roofAt(x, z) || y < rimAt(x, z)));
    return isAir(x, y, z);
  };
  const faded = (length) => Math.min((1 - length / 120) * (12 / 11), 1) ** 2;
  return (...at) => {
    if (!isAir(...at)) return undefined;
    if (!isRoofed(...at)) return faded(underSky(...at));
    const ways = at[1] >= lowestRay ? compass : [];
    const rays = ways.flatMap((way) => [-1, 0, 1].filter((dy) => escapes(at, way, dy))).length;
    return Math.max(faded(gloom.get(indexOf(...at)) ?? 120), Math.min((rays - 3) / 5, 1));
  };
}

describe('in a quarry', () => {
  const world = createQuarry();

  test('each probe has the light that brute force gives', () => {
    const expectedAt = bruteForce(world);
    const [wrong, shades] = [[], new Set()];
    for (let z = -31; z < 32; z += 2) {
      for (let x = -15; x < 32; x += 2) {
        for (let y = -28; y < 8; y += y < -3 ? 1 : 3) {
          const expected = expectedAt(x, y, z);
          if (expected === undefined) continue;
          shades.add(Math.round(20 * expected));
          if (Math.abs(world.daylight(x, y, z) - expected) > 0.003) wrong.push([x, y, z, expected]);
        }
      }
    }
    expect(wrong).toEqual([]);
    expect(shades.size).toBe(21);
  });

  test('light rises with the share of rays that reach the sky', () => {
    const skyAt = (point) =>
      Array.from({ length: 100 }, (_, i) => {
        const [rise, run] = [Math.sqrt((i + 0.5) / 100), Math.sqrt(1 - (i + 0.5) / 100)];
        return world.raycast(point, [run * Math.cos(2.4 * i), rise, run * Math.sin(2.4 * i)], 60);
      }).filter((hit) => !hit).length / 100;
    const inwards = [
      [-20, 3, 3],
      [-3, -4, 4],
      [2, -6, 4.5],
      [8, -9, 0],
      [9, -10, -24],
    ];
    const [sky, light] = [inwards.map(skyAt), inwards.map((point) => world.daylight(...point))];
    expect(sky).toEqual(sky.toSorted((a, b) => b - a));
    expect(light).toEqual([...new Set(light)].sort((a, b) => b - a));
    expect([sky[0] > 0.9, light[0], sky[4], light[4], world.daylight(-4, -12, 16)]).toEqual([
      true,
      1,
      0,
      0,
      0,
    ]);
  });

  test('vertices that chunks share have one light, within a level and across two', () => {
    const finer = 1 << NEIGHBOURS.findIndex(([x, y, z]) => x === 1 && y === 0 && z === 0);
    const requests = [
      ...[-1, 0].map((z) => ({ x: -1, y: -1, z, level: 1, finer })),
      ...[-2, -1, 0, 1].map((z) => ({ x: 0, y: -1, z, level: 0 })),
    ];
    const [known, shared] = [new Map(), []];
    for (const { origin, positions, daylight } of requests.map((request) => world.meshChunk(request))) {
      daylight.forEach((light, i) => {
        const point = origin.map((at, axis) => at + positions[3 * i + axis]);
        if (known.has(`${point}`))
          shared.push({ light, other: known.get(`${point}`), isSeam: point[0] === 0 });
        known.set(`${point}`, light);
      });
    }
    expect(shared.filter(({ light, other }) => light !== other)).toEqual([]);
    const dim = shared.filter(({ light }) => light > 0 && light < 255);
    expect(new Set(dim.map(({ isSeam }) => isSeam)).size).toBe(2);
  });
});

test('strata are proved dark only where brute force finds no light: at a mouth, and beside a shaft', () => {
  const layers = [{ ...presets.plain.strata.layers[0], height: 40 }];
  const world = openWorld({ ops: [ops.terrain({ height: [] })], strata: { layers } });
  const [mouth] = world.landmarks({ kind: 'mouth' });
  // A corner of four columns of chunks, so that light must cross their borders.
  const center = mouth.position.map((at) => 16 * Math.round(at / 16));
  const placed = (offset) => offset.map((along, axis) => center[axis] + along);

  /** Compares every probe up to the mouth's roof, and gives the heights of those in half-light. */
  function dimHeights() {
    const expectedAt = bruteForce(world, center, world.strata[0].top + 3);
    const [wrong, heights] = [[], []];
    for (let z = -24; z <= 24; z++) {
      for (let x = -24; x <= 24; x++) {
        for (let y = -48; y < 3; y++) {
          const expected = expectedAt(x, y, z);
          if (expected === undefined) continue;
          if (expected > 0.01 && expected < 0.9) heights.push(y);
          if (Math.abs(world.daylight(...placed([x, y, z])) - expected) > 0.003)
            wrong.push([x, y, z, expected]);
        }
      }
    }
    expect(wrong.slice(0, 5)).toEqual([]);
    return heights;
  }

  const underMouth = dimHeights();
  expect(underMouth.length).toBeGreaterThan(50);
  world.edit(bore(placed([-8, -42, 8]), placed([-8, 12, 8]), 3));
  world.edit(bore(placed([-8, -42, 8]), placed([12, -42, 8]), 3));
  expect(dimHeights()).toContain(-42);
  world.undo();
  world.undo();
  expect(dimHeights()).toEqual(underMouth);
});

test('a shaft lights a stratum, less the deeper it is, until it is capped or undone', () => {
  const layers = [{ ...presets.plain.strata.layers[0], height: 56 }];
  const world = openWorld({ ops: [ops.terrain({ height: [] })], strata: { layers } });
  const [x, y, z] = world.landmarks({ kind: 'landing' })[0].position;
  const top = world.groundBelow([x, 100, z]).point[1];
  const lights = () => [y + 0.5, (y + top) / 2].map((height) => world.daylight(x, height, z));
  expect(lights()).toEqual([0, 0]);
  world.edit(bore([x, y + 3, z], [x, top, z], 2));
  const [floor, midway] = lights();
  expect([floor > 0.05, midway > floor, midway < 1]).toEqual([true, true, true]);
  world.edit(fill([x, top, z], 4));
  expect(lights()).toEqual([0, 0]);
  world.undo();
  expect(lights()).toEqual([floor, midway]);
});

test('land under a wide island is lit, and so is its belly, but not the inside of a dome', () => {
  const world = openWorld({ density: field.y });
  world.edit(slab([0, 40, 0], [120, 6, 120]));
  world.edit(fill([200, 0, 0], 12));
  world.edit(dig([200, 0, 0], 9));
  expect([world.daylight(0, 0, 0), world.daylight(0, 36.9, 0), world.daylight(200, 2, 0)]).toEqual([1, 1, 0]);
});

test('land that is proved bare has the light that sampling gives it', () => {
  const proved = openWorld(presets.valley, { seed: 3 });
  const sampled = openWorld(presets.valley, { seed: 3 });
  const feet = proved.spawn();
  // An edit overhead rules the proofs out, and paint shades nothing.
  sampled.edit({
    op: 'paint',
    shape: 'box',
    center: [feet[0], 4000, feet[2]],
    size: [500, 1, 500],
    material: 'snow',
  });
  const lightsOf = (world) =>
    Array.from({ length: 9 }, (_, i) => {
      const [x, z] = [feet[0] + 40 * ((i % 3) - 1), feet[2] + 40 * (Math.floor(i / 3) - 1)];
      const [left, bottom, near] = [x, proved.ground.heightAt(x, z), z].map((at) => Math.floor(at / 16));
      return world.meshChunk({ x: left, y: bottom, z: near, level: 0 }).daylight.join();
    });
  expect(lightsOf(proved)).toEqual(lightsOf(sampled));
});

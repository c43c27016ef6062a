import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { decode } from 'fast-png';
import { archetypes, drawMap, field, heightOp, heightOps, openWorld, ops, presets } from 'karst';
import { describe, expect, test } from 'vitest';
import { folderWith, karst } from './support/command.ts';
import { colorCount, pixelAt } from './support/pictures.ts';

const lakeland = {
  water: 20,
  ops: [
    ops.terrain({ height: [heightOps.landform({ base: 20, hills: 25, mountains: 60, wavelength: 600 })] }),
  ],
  strata: {
    layers: [
      { name: 'wet', ops: archetypes.flooded(), water: 0.4 },
      { name: 'dry', ops: archetypes.maze() },
    ],
  },
};
const world = openWorld(lakeland, { seed: 7 });

const isBlue = ([red, , blue]) => blue > red + 35;
const isDark = (color) => Math.max(...color) < 70;
const brightness = ([red, green, blue]) => red + green + blue;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** Every pixel's colour, and the place that it shows. */
function placesOn(map) {
  const { width, height, center, metresPerPixel } = map;
  return Array.from({ length: width * height }, (_, index) => {
    const [column, row] = [index % width, Math.floor(index / width)];
    return {
      x: center[0] + (column + 0.5 - width / 2) * metresPerPixel,
      z: center[2] + (row + 0.5 - height / 2) * metresPerPixel,
      color: pixelAt(map, column, row),
    };
  });
}

function colorAt(map, [x, , z]) {
  const { width, height, center, metresPerPixel } = map;
  return pixelAt(
    map,
    (x - center[0]) / metresPerPixel + width / 2,
    (z - center[2]) / metresPerPixel + height / 2,
  );
}

describe('relief', () => {
  test.each([0, 1e7])('has lakes just where the ground is under water, darker with depth, at x = %d', (x) => {
    const map = drawMap(world, { center: [x, 0, -300], span: 3000, width: 90, height: 61, marks: false });
    const places = placesOn(map).map((place) => ({
      ...place,
      depth: 20 - world.ground.heightAt(place.x, place.z),
    }));
    expect(places.filter(({ color, depth }) => isBlue(color) !== depth > 0)).toEqual([]);

    const lake = places.filter(({ depth }) => depth > 0).sort((a, b) => a.depth - b.depth);
    expect(lake.length).toBeGreaterThan(50);
    expect(brightness(lake.at(-1).color)).toBeLessThan(brightness(lake[0].color) - 50);
  });

  test('is lit from the top left', () => {
    const rise = field.length(field.x, field.z).mul(-0.5);
    const cone = openWorld({ ops: [ops.terrain({ height: [heightOp(() => ({ rise }))] })] });
    const map = drawMap(cone, { center: [0, 0, 0], span: 200, width: 40, marks: false });
    const [lit, across, shaded] = [
      [-52, 0, -52],
      [52, 0, -52],
      [52, 0, 52],
    ].map((point) => brightness(colorAt(map, point)));
    expect(lit).toBeGreaterThan(across + 30);
    expect(across).toBeGreaterThan(shaded + 30);
  });

  test('marks the spawn and the mouths', () => {
    const map = drawMap(world, { span: 3000, width: 300 });
    expect(colorAt(map, world.spawn())).toEqual([226, 44, 54]);
    const mouths = world.landmarks({ kind: 'mouth', near: map.center, radius: 1300 }).slice(1);
    expect(mouths.length).toBeGreaterThan(1);
    for (const { position } of mouths) expect(colorAt(map, position)).toEqual([20, 18, 22]);
  });

  test.each([
    [1000, 200],
    [2400, 500],
    [50, 10],
  ])('a map %d m wide has a scale bar of %d m', (span, metres) => {
    const map = drawMap(world, { span, width: 400, height: 128 });
    const bar = placesOn(map).filter(
      ({ color }, index) => Math.floor(index / 400) === 112 && brightness(color) === 765,
    );
    expect(Math.abs(bar.at(-1).x - bar[0].x - metres)).toBeLessThanOrEqual(map.metresPerPixel);
  });
});

describe('a slice', () => {
  const [wet, dry] = world.strata;

  test.each([
    ['under water', { slice: wet.water - 1 }, ['rock', 'water']],
    ['over water', { stratum: 'wet' }, ['air', 'over water', 'rock']],
    ['of a dry stratum, close up', { stratum: 'dry', span: 20 }, ['air', 'rock']],
    ['through a lake', { slice: 19, span: 2500 }, ['rock', 'water']],
  ])('%s tells rock, air and water apart', (_, options, expected) => {
    const [{ position: center }] = world.landmarks({ kind: 'landing' });
    const map = drawMap(world, { center, span: 120, width: 70, height: 50, marks: false, ...options });
    const y = map.center[1];
    const seen = new Set();
    for (const { x, z, color } of placesOn(map)) {
      const density = world.density(x, y, z);
      // Pixels on a wall are blended.
      if (Math.abs(density) < 0.5) continue;
      expect(isDark(color), `rock at ${[x, y, z]}`).toBe(density < 0);
      if (density < 0) seen.add('rock');
      else if (world.waterLevel(x, y, z) !== null) {
        expect(isBlue(color) && color[0] < 80, `water at ${[x, y, z]}`).toBe(true);
        seen.add('water');
      } else {
        expect(color[0], `air at ${[x, y, z]}`).toBeGreaterThan(80);
        if (isBlue(color)) expect(world.density(x, wet.water, z)).toBeGreaterThan(-0.5);
        seen.add(isBlue(color) ? 'over water' : 'air');
      }
    }
    expect([...seen]).toEqual(expect.arrayContaining(expected));
  });

  test("of a stratum is at eye height, and marks that stratum's landing and passages", () => {
    const [arriving, leaving] = ['wet', 'dry'].map((name) =>
      world.landmarks({ kind: 'passage', near: world.spawn() }).find(({ stratum }) => stratum === name),
    );
    const landing = arriving.path.at(-1);
    const options = { center: landing, span: 300, width: 300 };
    const [upper, lower] = ['wet', 'dry'].map((stratum) => drawMap(world, { ...options, stratum }));
    expect(lower.center[1]).toBeCloseTo(dry.footing + 1.65);
    expect(colorAt(upper, landing)).toEqual([255, 208, 48]);

    const greenness = (map, { path }) =>
      mean(path.map((point) => colorAt(map, point)).map(([red, green]) => green - red));
    expect(greenness(upper, arriving)).toBeGreaterThan(60);
    expect(greenness(upper, leaving)).toBeLessThan(-40);
    expect(greenness(lower, leaving)).toBeGreaterThan(60);
  });
});

describe('an overhead map', () => {
  const ball = (x, y) => field.sphere({ center: [x, y, 0], radius: 8 });
  const balls = openWorld({ density: ball(-10, -500).min(ball(10, 3000)) });

  test.each([40, 160])('shows the rock under the sky at any height, in %d pixels', (width) => {
    const map = drawMap(balls, { center: [0, 0, 0], span: 40, width, height: width / 2, marks: false });
    for (const { x, z, color } of placesOn(map)) {
      const density = Math.min(balls.density(x, -500, z), balls.density(x, 3000, z));
      if (Math.abs(density) > 1) expect(String(color) !== '26,36,60', `${[x, z]}`).toBe(density < 0);
    }
  });

  test.each([100, 16])('of a height field matches its relief, over %d m', (span) => {
    const rise = field.fbm2({ wavelength: 40, octaves: 2 }).mul(8);
    const [overhead, relief] = [
      { density: field.y.sub(rise) },
      { ops: [ops.terrain({ height: [heightOp(() => ({ rise }))] })] },
    ].map((recipe) => drawMap(openWorld(recipe), { center: [0, 0, 0], span, width: 50, marks: false }));
    expect([overhead.kind, relief.kind]).toEqual(['overhead', 'relief']);
    expect(mean([...overhead.data].map((byte, index) => Math.abs(byte - relief.data[index])))).toBeLessThan(
      0.5,
    );
  });
});

test.each(Object.keys(presets))('the preset %s has a map of the right kind around its spawn', (name) => {
  const preset = openWorld(presets[name]);
  const map = drawMap(preset, { width: 64, marks: false });
  const [x, y, z] = preset.spawn();
  const kind = preset.ground ? 'relief' : name === 'islands' ? 'overhead' : 'slice';
  expect(map).toMatchObject({ kind, center: [x, kind === 'slice' ? y + 1.65 : 0, z] });
  expect(colorCount(map)).toBeGreaterThan(20);
});

test('a world with nowhere to stand is mapped around its origin', () => {
  const map = drawMap(openWorld({ density: field.constant(1) }), { width: 1 });
  expect(map).toMatchObject({ center: [0, 0, 0], data: Uint8ClampedArray.of(26, 36, 60, 255) });
});

test.each([
  [{ width: 0.5 }, /map\.width is 0\.5/],
  [{ center: [0, Number.NaN, 0] }, /map\.center\[1\] is NaN/],
  [{ slice: 0, stratum: 'wet' }, /not both/],
  [{ centre: [0, 0, 0] }, /did you mean "center"/],
])('drawMap refuses %o', (options, message) => {
  expect(() => drawMap(world, options)).toThrow(message);
});

describe('karst map', () => {
  test('writes the map that it is asked for', async () => {
    const cwd = await folderWith({ 'lakeland.json': lakeland });
    const flags = '--seed 7 --stratum wet --center -30,40 --span 90 --size 45x30 -o a.png --json';
    const { stdout, stderr } = await karst(`map lakeland.json ${flags}`, { cwd });
    const { data, ...map } = drawMap(world, {
      stratum: 'wet',
      center: [-30, 0, 40],
      span: 90,
      width: 45,
      height: 30,
    });
    expect(JSON.parse(stdout)).toEqual({ output: 'a.png', ...map });
    expect(stderr).toContain('100%');
    expect([...decode(await readFile(path.join(cwd, 'a.png'))).data]).toEqual([...data]);
  });

  test.each([
    ['maze --stratum mase', /no stratum "mase"; did you mean "maze"/],
    ['islands --stratum maze', /has no strata/],
    ['maze --span 5000', /slice.*at most 4000/],
    ['--slice 0 --stratum maze', /cannot be used with/],
    ['--slice deep', /--slice.*number/],
    ['--size 5000x10', /--size.*4096/],
    ['--center 5', /--center.*x,z/],
    ['-o map.jpg', /must end in \.png/],
  ])('%s prints one line and writes nothing', async (flags, message) => {
    const cwd = await folderWith();
    const { code, stdout, stderr } = await karst(`map ${flags}`, { cwd });
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^karst: .+\n$/);
    expect(stderr).toMatch(message);
    expect(await readdir(cwd)).toEqual([]);
  });
});

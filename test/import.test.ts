import { existsSync } from 'node:fs';
import { readdir, readFile, truncate, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { decode, encode } from 'fast-png';
import { drawMap, hostWorld, joinWorld, openWorld } from 'karst';
import { readHeightmap } from 'karst/import';
import { bakeTiles, exportHeightmap, importHeightmap, loadRecipe, loadWorld, openSave } from 'karst/node';
import sharp from 'sharp';
import { Vector3 } from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readMap } from '../dist/node/import/read-map.js';
import { unpackSamples } from '../dist/world/heights/packed-samples.js';
import { folderWith, karst } from './support/command.ts';
import { bytesOf, gridOf, tiffOf } from './support/heightmap-files.ts';
import { leavesOf, readContent, readTileset } from './support/tileset.ts';

const SIZE = [37, 21];
const SQUARE = [33, 33];
/** From 0 to 1, and with no symmetry. */
const land = (x, z) => 0.45 + 0.25 * Math.sin(x / 6 + 1) * Math.cos(z / 8) + x / 400 + z / 900;
const levels = (white, size = SIZE) => gridOf(size, (x, z) => Math.round(white * land(x, z)));
const SCALE = { spacing: [7, 9], range: [-100, 400] };
const heightsOf = (white, size) => levels(white, size).map((level) => -100 + (500 * level) / white);

async function fileWith(name, bytes) {
  const file = path.join(await folderWith(), name);
  await writeFile(file, await bytes);
  return file;
}
const imported = async (name, bytes, options) => importHeightmap(await fileWith(name, bytes), options);

/** An import with no world fitted to it, which is most of its cost. */
async function read(name, bytes, options = {}) {
  const { map, ...found } = await readMap(await fileWith(name, bytes), options);
  return { ...map, ...found, metres: metresIn(map) };
}
const metresIn = (map) => [...unpackSamples(map.samples, map.size, map, 'map')];
const worstGap = (found, wanted) => Math.max(...wanted.map((height, at) => Math.abs(found[at] - height)));

function png(depth, pixelOf = (grey) => [grey], size = SIZE, options = {}) {
  const pixels = levels(2 ** depth - 1, size).map(pixelOf);
  const data = (depth === 16 ? Uint16Array : Uint8Array).from(pixels.flat());
  return encode({ width: size[0], height: size[1], depth, channels: pixels[0].length, data }, options);
}
const palette = () =>
  encode({
    width: SIZE[0],
    height: SIZE[1],
    channels: 1,
    data: Uint8Array.from(levels(255), (grey) => 255 - grey),
    palette: Array.from({ length: 256 }, (_, index) => Array(3).fill(255 - index)),
  });
const raw = (size, isLittle) => bytesOf(levels(65535, size), 'Uint16', isLittle);

describe('a picture or a bare file gives its heights', () => {
  test.each([
    ['8-bit grey', 'a.png', () => png(8), 255],
    ['16-bit grey', 'A.PNG', () => png(16), 65535],
    ['grey with alpha', 'a.png', () => png(16, (grey, at) => [grey, (at * 999) % 65536]), 65535],
    ['8-bit RGBA', 'a.png', () => png(8, (grey, at) => [grey, grey, grey, at % 256]), 255],
    ['16-bit RGB', 'a[1].png', () => png(16, (grey) => [grey, grey, grey]), 65535],
    ['interlaced', 'a.png', () => png(16, undefined, SIZE, { interlace: 'Adam7' }), 65535],
    ['a palette', 'a.png', palette, 255],
    ['a plain TIFF', 'a.tiff', () => tiffOf(levels(65535), SIZE, { type: 'Uint16' }), 65535],
    [
      'floats from 0 to 1',
      'a.tif',
      () =>
        tiffOf(
          levels(999).map((level) => level / 999),
          SIZE,
          { type: 'Float32' },
        ),
      999,
    ],
    ['little-endian', 'a.R16', () => raw(SQUARE, true), 65535, SQUARE],
    ['big-endian', 'a.raw', () => raw(SQUARE, false), 65535, SQUARE],
    ['oblong', 'a.raw', () => raw(SIZE, false), 65535, SIZE, { size: SIZE }],
  ])('%s', async (_, name, bytes, white, size = SIZE, options = {}) => {
    const result = await read(name, bytes(), { ...SCALE, ...options });
    expect(result).toMatchObject({ size, spacing: [7, 9], voids: 0 });
    expect(worstGap(result.metres, heightsOf(white, size))).toBeLessThan(0.003);
  });

  test.each([
    ['4 bits of grey', 4, (picture) => picture.toColourspace('b-w').png({ colours: 16, palette: false })],
    ['a palette of 4 bits', 4, (picture) => picture.png({ colours: 16, dither: 0 })],
    [
      'interlaced RGBA',
      8,
      (picture) => picture.ensureAlpha().png({ progressive: true, adaptiveFiltering: true }),
    ],
  ])('%s, as libpng reads it', async (_, depth, save) => {
    const bytes = await save(sharp(png(8))).toBuffer();
    expect(decode(bytes).depth).toBe(depth);
    const greys = await sharp(bytes).extractChannel(0).raw().toBuffer();
    const { metres } = await read('a.png', bytes, { spacing: 1, range: [0, 255] });
    expect(worstGap(metres, [...greys])).toBeLessThan(0.003);
  });

  test('a square ramp along Z is not taken for an oblong, and a note says what was assumed', async () => {
    const ramp = gridOf([64, 64], (_, z) => 900 * z);
    expect(await read('a.raw', bytesOf(ramp, 'Uint16'), { spacing: 1, range: [0, 65535 / 4] })).toMatchObject(
      {
        metres: ramp.map((value) => value / 4),
        notes: [expect.stringMatching(/square.*--size/)],
      },
    );
  });

  test('from an export, with the scale that lies beside it', async () => {
    const file = path.join(await folderWith(), 'out.png');
    const world = openWorld({ ops: [{ op: 'terrain' }] });
    await exportHeightmap(world, file, { box: { min: [-40, -100, -30], max: [40, 400, 30] }, spacing: 10 });
    const wanted = gridOf([9, 7], (x, z) => world.ground.heightAt(10 * x - 40, 10 * z - 30));
    expect(worstGap(metresIn((await readMap(file, {})).map), wanted)).toBeLessThan(0.02);
  });

  test('with no colour profile applied', async () => {
    // P3's greys are sRGB's, until its curve's exponent is made 1.
    const { icc } = await sharp(await sharp(png(8)).withIccProfile('p3').toBuffer()).metadata();
    icc.writeUInt32BE(0x1_0000, icc.indexOf('para') + 12);
    const bytes = await sharp(png(8, (grey) => [grey, grey, grey]))
      .withIccProfile(await fileWith('linear.icc', icc))
      .png()
      .toBuffer();
    const { data, channels, iccEmbeddedProfile } = decode(bytes);
    expect(iccEmbeddedProfile).toBeDefined();
    const stored = gridOf(SIZE, (x, z) => -100 + (500 * data[channels * (z * SIZE[0] + x) + 1]) / 255);
    expect(worstGap((await read('a.png', bytes, SCALE)).metres, stored)).toBeLessThan(0.003);
  });
});

describe('a survey gives its own scale', () => {
  const metres = gridOf(SIZE, (x, z) => 900 * land(x, z) - 300);
  const whole = metres.map(Math.round);
  const PROJECTED = { 1024: 1, 3072: 32632 };
  const feet = (unit) => whole.map((value) => value * unit);

  // The lengths of a degree are from the usual series for WGS 84: 55,800.0 m and 111,412.3 m at 60°.
  test.each([
    ['in metres', whole, { type: 'Int16', scale: [10, 20], keys: PROJECTED }, [10, 20], whole],
    [
      'as tiles of floats',
      metres,
      { type: 'Float32', isTiled: true, scale: [5, 5], keys: PROJECTED },
      [5, 5],
      metres,
    ],
    [
      'in degrees',
      whole,
      { type: 'Int32', scale: [1e-3, 1e-3], north: 60.0105, keys: { 1024: 2 } },
      [55.8, 111.412],
      whole,
    ],
    [
      'in Web Mercator',
      whole,
      { type: 'Int16', scale: [10, 10], north: 8_399_843, keys: { 1024: 1, 3072: 3857 } },
      [5.013, 5.004],
      whole,
    ],
    [
      'in feet',
      whole,
      { type: 'Int16', scale: [10, 10], keys: { ...PROJECTED, 3076: 9002 } },
      [3.048, 3.048],
      feet(0.3048),
    ],
    [
      'with only its heights in feet',
      whole,
      { type: 'Int16', scale: [3, 3], keys: { ...PROJECTED, 4099: 9002 } },
      [3, 3],
      feet(0.3048),
    ],
    [
      'with a scale and an offset',
      whole,
      {
        type: 'Int16',
        scale: [3, 3],
        keys: PROJECTED,
        metadata: '<Item name="SCALE" sample="0">0.1</Item><Item name="OFFSET" sample="0">70</Item>',
      },
      [3, 3],
      whole.map((value) => value / 10 + 70),
    ],
  ])('a GeoTIFF %s', async (_, values, tags, spacing, heights) => {
    const result = await read('a.TIF', tiffOf(values, SIZE, tags));
    expect(worstGap(result.spacing, spacing)).toBeLessThan(0.001);
    expect(worstGap(result.metres, heights)).toBeLessThan(0.003);
  });

  const isVoid = (at, columns) =>
    at === 0 || (Math.abs((at % columns) - 14) < 4 && Math.abs(at / columns - 9) < 3);
  const holed = (values, mark, columns = SIZE[0]) =>
    values.map((value, at) => (isVoid(at, columns) ? mark : value));
  const tile = gridOf(SQUARE, (x, z) => Math.round(900 * land(x, z) - 300));
  const survey = (mark, tags) =>
    tiffOf(holed(whole, mark), SIZE, { scale: [9, 9], keys: PROJECTED, ...tags });
  test.each([
    ['declared no-data', 'a.tif', () => survey(7777, { type: 'Int16', noData: '7777' }), whole],
    ['NaN', 'a.tif', () => survey(Number.NaN, { type: 'Float32' }), whole],
    [
      'the least float',
      'a.tif',
      () => survey(-3.4028234e38, { type: 'Float32', noData: '-3.40282e+38' }),
      whole,
    ],
    ["SRTM's voids", 'N36W085.hgt', () => bytesOf(holed(tile, -32768, 33), 'Int16', false), tile],
  ])('%s is filled smoothly, and moves nothing else', async (_, name, bytes, heights) => {
    const result = await read(name, bytes());
    const [found, wasVoid] = [result.metres, (_, at) => isVoid(at, result.size[0])];
    expect(result.voids).toBe(heights.filter(wasVoid).length);
    expect(worstGap(found.filter(wasVoid), heights.filter(wasVoid))).toBeLessThan(30);
    const isKnown = (_, at) => !wasVoid(_, at);
    expect(worstGap(found.filter(isKnown), heights.filter(isKnown))).toBeLessThan(0.003);
  });

  test('the tiles that a sparse file leaves out have no data', async () => {
    const values = gridOf(SIZE, (x, z) => (x < 16 && z < 16 ? Number.NaN : 500));
    const tags = { type: 'Float32', isTiled: true, scale: [9, 9], keys: PROJECTED, noData: 'nan' };
    expect(await read('a.tif', tiffOf(values, SIZE, tags))).toMatchObject({
      voids: 256,
      heights: [500, 500],
    });
  });

  test("an SRTM tile's spacing and tree line follow the latitude in its name", async () => {
    const bytes = bytesOf(tile, 'Int16', false);
    const [north, south] = [await imported('n59e010.HGT', bytes), await read('S01W080.SRTMGL3.hgt', bytes)];
    expect(worstGap(north.spacing, [56_638.9 / 32, 111_403.7 / 32])).toBeLessThan(0.1);
    expect(worstGap(south.spacing, [111_315.3 / 32, 110_574.4 / 32])).toBeLessThan(0.1);
    expect([north.treeLine, south.latitude]).toEqual([1023, -0.5]);
  });
});

describe('a file that cannot be read is named, with the cause', () => {
  const half = (bytes) => bytes.subarray(0, bytes.length >> 1);
  const rawOf = (size, valueAt) => bytesOf(gridOf(size, valueAt), 'Uint16');
  const tiled = () => tiffOf(levels(65535), SIZE, { type: 'Uint16', isTiled: true });
  const strip = () => tiffOf(levels(65535), SIZE, { type: 'Uint16' });
  test.each([
    ['a.png', () => png(16), {}, /give --spacing .* and --range .* 0 and 65535/],
    ['a.png', () => png(8, (grey) => [grey, 255 - grey, 0]), SCALE, /pixel 0,0 is not grey.*ambiguous/],
    ['a.png', () => half(png(16)), SCALE, /png|read/i],
    ['a.png', () => sharp(png(8)).jpeg().toBuffer(), SCALE, /holds JPEG/],
    ['a.png', () => png(16).with(60, 7), SCALE, /damaged/],
    ['a.png', () => sharp(png(8)).png({ colours: 4, progressive: true }).toBuffer(), SCALE, /interlaced/],
    ['a.png', () => 'plain words', SCALE, /unsupported image format/],
    ['a.png', () => png(8, undefined, [9, 1]), SCALE, /at least 2 × 2/],
    ['a.png', () => png(8), { spacing: 1, range: [0, 1e6] }, /within 30000 m/],
    ['a.png', () => png(8, () => [0, 0]), SCALE, /no data/],
    ['a.raw', () => raw(SIZE), SCALE, /--size/],
    ['a.raw', () => raw([64, 16]), SCALE, /does not look square; give --size/],
    ['a.raw', () => raw([16, 64]), SCALE, /does not look square; give --size/],
    ['a.raw', () => half(raw(SIZE)), { ...SCALE, size: SIZE }, /777 bytes, and --size 37x21 calls for 1554/],
    ['a.raw', () => bytesOf(levels(255, SQUARE), 'Uint16'), SCALE, /--byte-order/],
    ['a.raw', () => rawOf(SQUARE, (x, z) => x + z + (x > 4 ? 4096 : 0)), SCALE, /--byte-order/],
    ['a.raw', () => rawOf(SQUARE, (x, z) => (x === 3 && z === 2 ? 60_000 : x + z)), SCALE, /--byte-order/],
    [
      'a.raw',
      () => rawOf([64, 16], (x, z) => 30_000 + 9000 * Math.sin(x / 5) * Math.cos(z / 4)),
      SCALE,
      /--size/,
    ],
    ['a.raw', () => png(16), SCALE, /it is a PNG/],
    ['a.raw', () => '', SCALE, /0 × 0/],
    ['tile.hgt', () => raw(SQUARE), {}, /give --spacing [^-]*$/],
    ['N01E001.hgt', () => half(raw(SQUARE)), {}, /cut short/],
    ['a.tif', () => half(tiled()), SCALE, /cut short/],
    ['a.tif', () => strip().subarray(0, -1), SCALE, /cut short/],
    ['a.tif', () => strip().subarray(0, 40), SCALE, /cut short|damaged/],
    ['a.tif', () => png(8), SCALE, /no TIFF/],
    ['a.tif', () => tiffOf(levels(999), SIZE, { type: 'Float32' }), SCALE, /leave out --range/],
    ['a.tif', () => tiffOf([0], [9000, 9000], { type: 'Uint16' }), SCALE, /limit is as many as 8193 × 8193/],
    ['a.jpg', () => '', SCALE, /\.png, \.raw/],
  ])('%$: %s', async (name, bytes, options, cause) => {
    const file = await fileWith(name, bytes());
    const error = await importHeightmap(file, options).catch((error) => error);
    expect(error.name).toBe('KarstError');
    expect(error.message).toContain(`cannot import ${file}: `);
    expect(error.message.split(`${name}: `)[1]).toMatch(cause);
  });

  test('one past the limit is refused unread', async () => {
    const file = await fileWith('a.raw', '');
    await truncate(file, 2 * 40_000 ** 2);
    await expect(importHeightmap(file, SCALE)).rejects.toThrow(/40000 × 40000 samples, and the limit/);
  });

  test('so is a photograph', async () => {
    const photo = await fileWith('aerial.jpg', half(await sharp(png(8)).jpeg().toBuffer()));
    await expect(imported('a.png', png(8), { ...SCALE, photo })).rejects.toThrow(`cannot import ${photo}: `);
  });

  test('a byte order that is given is believed', async () => {
    const result = await read('a.raw', bytesOf(levels(255, SQUARE), 'Uint16'), {
      ...SCALE,
      byteOrder: 'big',
    });
    expect(result.metres[0]).toBeCloseTo(-100 + (500 * 256 * levels(255, SQUARE)[0]) / 65535, 2);
  });
});

test("a browser's file gives the recipe that a path does, and its messages name the caller's fields", async () => {
  const bytes = tiffOf(levels(65535), SIZE, { type: 'Uint16', isTiled: true });
  const file = new File([bytes], 'a.tif');
  expect(await readHeightmap(file, SCALE)).toEqual(await imported('a.tif', bytes, SCALE));
  await expect(readHeightmap(file, { spacing: 7, nameOption: (key) => `<${key}>` })).rejects.toMatchObject({
    message:
      'cannot import a.tif: it does not state its scale; give <range> (the heights of its values 0 and 65535)',
    wanted: ['range'],
  });
});

/** The share of samples, taken at every `stride`, whose real ground a mouth has moved. Nothing else may move any. */
function shareMoved(world, heights, [columns], spacing, stride = 1) {
  const tried = [...heights.keys()].filter((at) => at % stride === 0);
  const moved = tried.filter((at) => {
    const hit = world.groundBelow([
      (at % columns) * spacing[0],
      heights[at] + 60,
      Math.floor(at / columns) * spacing[1],
    ]);
    if (Math.abs(hit.point[1] - heights[at]) < 0.02) return false;
    expect(world.landmarks({ kind: 'mouth', near: hit.point, radius: 60 })).toHaveLength(1);
    return true;
  });
  return moved.length / tried.length;
}

const isOnMap = ({ size, spacing }, [x, , z]) =>
  [x, z].every((metres, axis) => metres >= 0 && metres <= (size[axis] - 1) * spacing[axis]);

describe('the world fits its map', () => {
  test.each([
    [0.02, [-60, -59.7]],
    [1000, [6000, 9000]],
  ])('with spacing %d and range %j', async (spacing, range) => {
    const result = await imported('a.png', png(16), { spacing, range });
    const world = openWorld(result.recipe, { seed: 5 });
    const heights = levels(65535).map((level) => range[0] + ((range[1] - range[0]) * level) / 65535);
    expect(shareMoved(world, heights, SIZE, result.spacing, 7)).toBeLessThanOrEqual(spacing < 50 ? 0 : 0.01);

    const spawn = world.spawn();
    expect(isOnMap(result, spawn)).toBe(true);
    expect(world.waterLevel(spawn[0], spawn[1] + 0.1, spawn[2])).toBeNull();
    const [{ position }] = world.landmarks({ kind: 'mouth', near: spawn, radius: 2000 });
    const overhead = gridOf([5, 5], (x, z) => [position[0] + 15 * (x - 2), position[2] + 15 * (z - 2)]);
    const hasCrag = overhead.some(([x, z]) => world.density(x, world.ground.heightAt(x, z) + 1, z) < 0);
    expect([isOnMap(result, position), hasCrag]).toEqual([spacing > 50, spacing < 50]);
    expect(result.treeLine).toBeGreaterThan(result.heights[0] + 500);

    const beyond = world.ground.sampleGrid({ origin: [1e7, 0, 0], step: 997, size: [31, 1, 31] }).sort();
    const [low, high] = result.heights;
    expect(beyond[480]).toBeGreaterThan(low);
    expect(beyond[480]).toBeLessThan(high);
  });

  test('mouths keep clear of a small map, though its bowl would suit them', async () => {
    const bowl = gridOf(SQUARE, (x, z) => Math.round(2000 * Math.hypot(x - 16, z - 16)));
    const options = { spacing: 7, range: [0, 36], byteOrder: 'little', water: 'none' };
    const { recipe } = await imported('a.raw', bytesOf(bowl, 'Uint16'), options);
    for (const seed of [1, 2, 3])
      expect(
        openWorld(recipe, { seed }).landmarks({ kind: 'mouth', near: [112, 0, 112], radius: 240 }),
      ).toEqual([]);
  });

  test('water is the sea where the map spans it, and is as asked', async () => {
    const waterOf = async (options) =>
      (await imported('a.png', png(16), { spacing: 50, ...options })).recipe.water;
    expect(await waterOf({ range: [-400, 600] })).toBe(0);
    expect(await waterOf({ range: [-400, 600], water: 'none' })).toBeUndefined();
    expect(await waterOf({ range: [-400, 600], water: -7 })).toBe(-7);
    expect(await waterOf({ range: [0, 4] })).toBeUndefined();
  });
});

test.each([
  ['a.png', [4, 4]],
  ['a.jpg', [700, 300]],
])('a photograph (%s of %j) places forest, scree and snow, above the lines or below', async (name, size) => {
  const COLOURS = [
    [40, 75, 38],
    [140, 135, 128],
    [244, 246, 250],
    [130, 165, 80],
  ];
  const pixels = gridOf(size, (x, z) => COLOURS[(x >= size[0] / 2) + 2 * (z >= size[1] / 2)]).flat();
  const picture = sharp(Uint8Array.from(pixels), { raw: { width: size[0], height: size[1], channels: 3 } });
  const photo = await fileWith(name, picture.toFormat(name.slice(2)).toBuffer());
  const treeLine = name === 'a.png' ? -2000 : 3000;
  const { recipe } = await imported('a.png', png(16), {
    spacing: 40,
    range: [0, 200],
    water: 'none',
    treeLine,
    photo,
  });
  const world = openWorld({ ...recipe, strata: undefined });

  const quarters = gridOf([2, 2], (x, z) => world.groundBelow([350 + 740 * x, 300, 190 + 420 * z]));
  expect(quarters.map(({ material }) => material)).toEqual(['soil', 'rock', 'snow', 'grass']);
  expect([...world.ground.canopiesAt(quarters.map(({ point }) => point))]).toEqual([1, 0, 0, 0]);
  const isWhite = ({ point }) =>
    drawMap(world, { center: point, span: 40, width: 3, marks: false }).data[18] > 190;
  expect(quarters.map(isWhite)).toEqual([false, false, true, false]);
  const [forest, ...others] = quarters.map(
    ({ point: [x, , z] }) =>
      world.plants.within({ min: [x - 50, 0, z - 50], max: [x + 50, 300, z + 50] }, 'tree').length,
  );
  expect(forest).toBeGreaterThan(80);
  expect(Math.max(...others)).toBeLessThan(8);
});

test('the command writes a recipe that needs no other file, and a failed one leaves it as it was', async () => {
  const file = await fileWith('dem.png', png(16));
  const cwd = path.dirname(file);
  const command = 'import dem.png --spacing 7,9 --range -100,400 -o world.json --seed -3 --json';
  const { stdout } = await karst(command, { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ output: 'world.json', size: SIZE, spacing: [7, 9], voids: 0 });
  const written = await readFile(path.join(cwd, 'world.json'), 'utf8');

  await truncate(file, 200);
  expect(await karst(command, { cwd })).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/karst: cannot import dem.png: .+\n$/),
  });
  expect(await readFile(path.join(cwd, 'world.json'), 'utf8')).toBe(written);
  expect(await readdir(cwd)).toEqual(['dem.png', 'world.json']);

  const { ground } = openWorld(await loadRecipe(path.join(cwd, 'world.json')));
  const found = ground.heightsAt(gridOf(SIZE, (x, z) => [7 * x, 0, 9 * z]));
  expect(worstGap(found, heightsOf(65535))).toBeLessThan(0.003);
});

test('a map travels into a save, from there to a guest, and from there to the threads of a bake', async () => {
  // It is too long for one frame of co-op.
  const size = [320, 200];
  const values = gridOf(size, (x, z) => 2000 + ((x * x + 31 * z * z) % 257));
  const options = { spacing: 8, range: [0, 655.35], size, byteOrder: 'little' };
  const { ops } = (await imported('a.raw', bytesOf(values, 'Uint16'), options)).recipe;
  expect(JSON.stringify(ops).length).toBeGreaterThan(60_000);
  const folder = await folderWith();
  const [file, tiles] = ['a.karst', 'tiles'].map((name) => path.join(folder, name));
  await (await openSave(file, { recipe: { ops } })).close();

  const host = hostWorld({ world: await loadWorld(file) });
  onTestFinished(() => host.close());
  const { port1, port2 } = new MessageChannel();
  host.accept(port1, 'Guest');
  const guest = await joinWorld(port2);
  onTestFinished(() => guest.close());

  await bakeTiles(guest.world, tiles, { box: { min: [2500, 16, 1572], max: [2524, 30, 1596] }, workers: 1 });
  const leaves = leavesOf(readTileset(path.join(tiles, 'tileset.json')));
  const contents = await Promise.all(leaves.map(({ file }) => readContent(file)));
  const triangles = contents.flatMap(({ ground }) => ground.triangles);
  for (const [x, z] of gridOf([3, 3], (x, z) => [313 + x, 197 + z])) {
    const sample = new Vector3(8 * x, values[z * size[0] + x] / 100, 8 * z);
    const gapTo = (triangle) => triangle.closestPointToPoint(sample, new Vector3()).distanceTo(sample);
    expect(Math.min(...triangles.map(gapTo))).toBeLessThan(0.05);
  }
});

const JACKSBORO = `${process.env.KARST_TEST_ASSETS}/dem/jacksboro_16bit.png`;

test.skipIf(!existsSync(JACKSBORO))('real mountains have caves, forests and digging', async () => {
  const result = await importHeightmap(JACKSBORO, { spacing: [74, 93], range: [236, 1260] });
  expect(JSON.stringify(result.recipe).length).toBeLessThan(160_000);
  const world = openWorld(result.recipe, { seed: 1 });
  const heights = Array.from(decode(await readFile(JACKSBORO)).data, (value) => 236 + value / 64);
  expect(shareMoved(world, heights, [403, 344], [74, 93], 997)).toBeLessThan(0.01);
  const deepest = heights.indexOf(236);
  const bed = world.groundBelow([74 * (deepest % 403), 2000, 93 * Math.floor(deepest / 403)]).point;
  expect(bed[1]).toBeCloseTo(236, 2);
  expect(world.waterLevel(bed[0], 237, bed[2])).toBe(result.recipe.water);

  for (const name of ['vista', 'forest', 'shore', 'mouth']) {
    const { from } = world.shot(name);
    expect([name, isOnMap(result, from), world.density(...from) > 0]).toEqual([name, true, true]);
  }
  const [x, y, z] = world.spawn();
  world.edit({ op: 'dig', shape: 'sphere', center: [x, y, z], radius: 3 });
  expect(world.groundBelow([x, y + 1, z]).point[1]).toBeCloseTo(y - 3, 1);
});

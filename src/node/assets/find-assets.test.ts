import path from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { folderOfScans, plain, png } from '../../../test/support/scans.ts';
import { KarstError } from '../../math/error.ts';
import { findAssets, loadAssets } from './find-assets.ts';

const TAU = 2 * Math.PI;
const SMALL = { resolution: 32 };

// One made-up surface, from which each publisher's maps are worked out.
const albedo = (u, v) => [0.3 + 0.4 * u, 0.3 + 0.4 * v, 0.25];
const height = (u, v) => [0.5 + 0.4 * Math.sin(TAU * u) * Math.sin(TAU * v)];
const occlusion = (u) => [1 - 0.5 * u];
const roughness = (_, v) => [0.2 + 0.6 * v];
const arm = (u, v) => [...occlusion(u), ...roughness(u, v), 0];
const normal = (greenUp) => (u, v) => {
  const [right, down] = [
    height(u - 0.01, v) - height(u + 0.01, v),
    height(u, v - 0.01) - height(u, v + 0.01),
  ];
  return [0.5 + 4 * right, 0.5 + 4 * down * (greenUp ? -1 : 1), 0.95];
};

const LAYOUT = {
  'rock/albedo.png': png(albedo),
  'rock/normal.png': png(normal(true)),
  'rock/roughness.png': png(roughness),
  'rock/ao.png': png(occlusion),
  'rock/height.png': png(height),
};

const rockIn = async (files) => (await loadAssets(await folderOfScans(files), SMALL)).rock.set;
const mostApart = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

describe('a scanned set', () => {
  test('is packed as the shader reads it', async () => {
    const { color, surface, aspect } = await rockIn(LAYOUT);
    const [u, v, at] = [0.5 / 32, 16.5 / 32, 4 * 32 * 16];
    expect(aspect).toBe(1);
    expect(
      mostApart(
        color.slice(at, at + 3),
        albedo(u, v).map((value) => 255 * value),
      ),
    ).toBeLessThan(2);
    const [right, up] = normal(true)(8.5 / 32, v);
    const expected = [right, up, ...roughness(u, v)].map((value) => 255 * value);
    expect(mostApart(surface.slice(at + 32, at + 35), expected)).toBeLessThan(2);
    // The right edge is occluded, and the top left quarter stands high.
    expect(color[at + 4 * 31 + 2]).toBeLessThan(0.85 * color[at + 2]);
    expect(color[4 * (32 * 8 + 8) + 3]).toBeGreaterThan(color[4 * (32 * 8 + 24) + 3] + 150);
  });

  const deep = { depth: 16 };
  const jpeg = (shade) => sharp(png(shade)).jpeg({ quality: 100, chromaSubsampling: '4:4:4' }).toBuffer();
  test.each(
    Object.entries({
      'ambientCG, with DirectX normals only': async () => ({
        'Rock023_1K-JPG/Rock023.png': plain(1, 0, 0),
        'Rock023_1K-JPG/Rock023_1K-JPG.usdc': '',
        'Rock023_1K-JPG/Rock023_1K-JPG_Color.jpg': await jpeg(albedo),
        'Rock023_1K-JPG/Rock023_1K-JPG_NormalDX.jpg': await jpeg(normal(false)),
        'Rock023_1K-JPG/Rock023_1K-JPG_Roughness.jpg': await jpeg(roughness),
        'Rock023_1K-JPG/Rock023_1K-JPG_AmbientOcclusion.jpg': await jpeg(occlusion),
        'Rock023_1K-JPG/Rock023_1K-JPG_Displacement.jpg': await jpeg(height),
        '__MACOSX/Rock023_1K-JPG/._Rock023_1K-JPG_Color.jpg': 'no picture',
      }),
      'Poly Haven, in 16 bits, with an ARM map': async () => ({
        'textures/rough_cliff_02_diff_4k.png': png(albedo, deep),
        'textures/rough_cliff_02_nor_dx_4k.png': png(normal(false), deep),
        'textures/rough_cliff_02_nor_gl_4k.png': png(normal(true), deep),
        'textures/rough_cliff_02_arm_4k.png': png(arm, deep),
        'textures/rough_cliff_02_rough_4k.exr': 'not needed',
        'textures/rough_cliff_02_disp_4k.png': png(height, deep),
      }),
      'DirectX normals that are not named so': async () => ({
        ...LAYOUT,
        'rock/normal.png': png(normal(false)),
      }),
      'larger, with alpha, and in capitals': async () => ({
        ...Object.fromEntries(Object.entries(LAYOUT).slice(1)),
        'rock/ALBEDO.PNG': png((u, v) => [...albedo(u, v), 1], { width: 100, height: 100 }),
      }),
    }),
  )('is the same as %s', async (_, files) => {
    const [expected, found] = [await rockIn(LAYOUT), await rockIn(await files())];
    expect(mostApart(found.color, expected.color)).toBeLessThan(6);
    expect(mostApart(found.surface, expected.surface)).toBeLessThan(6);
  });

  test('needs only a colour map, and keeps its shape', async () => {
    const { aspect, surface } = await rockIn({ 'rock_diff.png': png(albedo, { width: 48, height: 24 }) });
    expect(aspect).toBe(2);
    expect([...surface.slice(0, 2)]).toEqual([128, 128]);
  });

  test.each([
    [
      { ...LAYOUT, 'rock/normal.png': LAYOUT['rock/normal.png'].slice(0, 80) },
      /cannot read .*normal\.png: \w/,
    ],
    [{ ...LAYOUT, 'rock/height.png': '' }, /cannot read .*height\.png: \w/],
    [
      { ...LAYOUT, 'rock/ao.png': png(occlusion, { height: 16 }) },
      /ao\.png is not the same shape as .*albedo/,
    ],
    [{ 'rock/normal.png': plain(0.5, 0.5, 1) }, /normal\.png has no colour map/],
    [{ 'rock_diff_1k.png': plain(1), 'rock_nor_gl_1k.exr': '' }, /rock_nor_gl_1k\.exr: a map must be a JPEG/],
    [{ 'planks/albedo.png': plain(1) }, /nothing says what .*albedo\.png is for/],
    [{ 'Rock023_1K-JPG.zip': '' }, /holds no scanned sets; unzip/],
    [{ ...LAYOUT, 'materials.json': '{' }, /cannot read .*materials\.json/],
    [
      { ...LAYOUT, 'materials.json': '{"rock":{"set":"rocks"}}' },
      /materials\.json: there is no set "rocks".*"rock"/,
    ],
    [{ ...LAYOUT, 'materials.json': '{"rock":{"metres":0}}' }, /materials\.json\.rock\.metres is 0/],
    [{ ...LAYOUT, 'materials.json': '{"gras":{}}' }, /gras needs "where".*"grass"/],
  ])('that is wrong is refused by name: %#', async (files, message) => {
    const loading = loadAssets(await folderOfScans(files), SMALL);
    await expect(loading).rejects.toThrow(KarstError);
    await expect(loading).rejects.toThrow(message);
  });
});

describe('a folder of sets', () => {
  async function choices(folder) {
    const sources = Object.entries(await findAssets(folder));
    return Object.fromEntries(
      sources.map(([name, { files }]) => [name, files && path.relative(folder, files[0])]),
    );
  }
  const folderOfNames = (names, more = {}) =>
    folderOfScans({ ...Object.fromEntries(names.map((name) => [name, ''])), ...more });

  test('is shared out by the words in their names', async () => {
    const expected = {
      grass: 'aerial_grass_rock_diff_2k.png',
      soil: 'Ground037_2K-PNG_Color.png',
      sand: 'coast_sand_rocks_02_diff_2k.png',
      snow: 'winter/snow_02_diff_1k.jpg',
      scree: 'gray_rocks_diff_2k.png',
      rock: 'cliff_side_diff_2k.png',
      // A folder's name comes first.
      limestone: 'limestone/Rock030_1K-JPG_Color.jpg',
    };
    expect(
      await choices(
        await folderOfNames([
          ...Object.values(expected),
          'WoodFloor043_1K_Color.jpg',
          'spare_grass_rock_diff_2k.png',
        ]),
      ),
    ).toEqual(expected);
  });

  test('may say more in materials.json, saved as Windows saves it', async () => {
    const settings = {
      rock: { metres: 9 },
      soil: { set: 'Grass001' },
      path: { set: 'planks', where: { on: ['grass'] } },
    };
    const folder = await folderOfNames(
      ['rock/albedo.jpg', 'wood/planks/albedo.jpg', 'a/Grass001_1K_Color.jpg'],
      {
        'materials.json': `\ufeff${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`,
      },
    );
    expect(await choices(folder)).toEqual({
      rock: 'rock/albedo.jpg',
      soil: 'a/Grass001_1K_Color.jpg',
      path: 'wood/planks/albedo.jpg',
    });
    expect(await findAssets(folder)).toMatchObject({
      rock: { metres: 9 },
      path: { where: { on: ['grass'] } },
    });
  });

  test('must exist', async () => {
    await expect(findAssets('no-such-folder')).rejects.toThrow(/no-such-folder: no such file/);
  });

  const outside = process.env.KARST_TEST_ASSETS;
  test.skipIf(!outside)('of real scans is read', async () => {
    expect(await choices(path.join(outside, 'materials'))).toMatchObject({
      grass: 'meadow/albedo.jpg',
      soil: 'forest_floor/albedo.jpg',
      rock: 'cliff/albedo.jpg',
      basalt: 'rock/albedo.jpg',
    });
    const materials = await loadAssets(outside, SMALL);
    expect(Object.keys(materials).sort()).toEqual(['basalt', 'grass', 'rock', 'sand', 'snow', 'soil']);
  });
});

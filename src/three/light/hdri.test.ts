import { existsSync, readFileSync } from 'node:fs';
import { Vector3 } from 'three/webgpu';
import { describe, expect, test } from 'vitest';
import { paintPanorama, toExr, toHdr } from '../../../test/support/panoramas.ts';
import { loadHdri } from '../../node/assets/load-hdri.ts';
import { readHdri } from './read-hdri.ts';

const park = `${process.env.KARST_TEST_ASSETS}/hdri/rooitou_park_1k.hdr`;
const SKY = [0.5, 1, 2];
const SUN = [4000, 3000, 2000];
const SUN_RADIUS = 0.06;
const sunny = (toSun) =>
  paintPanorama(256, (direction) => (direction.angleTo(toSun) < SUN_RADIUS ? SUN : SKY));
const brightestIn = ({ data }) =>
  data.reduce((most, value, i) => (i % 4 === 2 ? Math.max(most, value) : most), 0);

describe.each([
  ['.hdr', toHdr],
  ['.exr', toExr],
])('a %s file', (_, save) => {
  test.each([
    ['in the south-east', new Vector3(0.6, 0.5, 0.4).normalize()],
    ["on the picture's edge", new Vector3(-1, 0.2, 0).normalize()],
    ['overhead', new Vector3(0, 1, 0)],
  ])('gives all the energy of a sun %s to the light, and keeps the sky', async (_, toSun) => {
    const hdri = await readHdri(await save(sunny(toSun)));
    expect(hdri.toSun.angleTo(toSun)).toBeLessThan(0.01);
    const scale = hdri.sunless.data[1] / SKY[1];
    hdri.sunlight.toArray().forEach((irradiance, channel) => {
      const expected = Math.PI * SUN_RADIUS ** 2 * SUN[channel] * scale;
      expect(Math.abs(irradiance / expected - 1)).toBeLessThan(0.35);
    });
    expect(hdri.sunlight.r / hdri.sunlight.b).toBeCloseTo(2, 1);
    expect(brightestIn(hdri.sunless)).toBeLessThan(1.05 * SKY[2] * scale);
  });

  test('is refused if it is cut short anywhere', async () => {
    const bytes = await save(paintPanorama(32, ({ x, y }) => [x + 2, y + 2, 1]));
    for (const share of [0.02, 0.3, 0.7, 0.98]) {
      const cut = bytes.subarray(0, share * bytes.length);
      await expect(readHdri(cut, 'dusk')).rejects.toThrow('cannot load dusk: it is damaged or cut short');
    }
  });
});

test('a grey day has no sun, whatever its units, and bad texels count as black', async () => {
  const [dim, bright] = await Promise.all(
    [0.01, 20_000].map(async (level) => {
      const texture = paintPanorama(64, () => [level, level, level]);
      texture.image.data.set([-level, Number.NaN, 0], 400);
      return readHdri(await toExr(texture));
    }),
  );
  expect(dim.sunlight.g).toBeLessThan(1e-4);
  expect(dim.sunless.data.every((value) => value >= 0)).toBe(true);
  expect(bright.sunless.data[0]).toBeCloseTo(dim.sunless.data[0], 4);
});

test('what is no panorama is refused, with the reason', async () => {
  const square = toHdr(paintPanorama(16, () => SKY, 16));
  await expect(readHdri(square)).rejects.toThrow('it is 16x16, but a panorama is twice as wide');
  await expect(readHdri(await toExr(paintPanorama(16, () => [0, 0, 0])))).rejects.toThrow('all black');
  await expect(readHdri(new Uint8Array())).rejects.toThrow('neither a Radiance .hdr file nor');
  await expect(readHdri('sky.hdr')).rejects.toThrow(
    'takes a file\'s bytes, as an ArrayBuffer or a Uint8Array, not "sky.hdr"',
  );
  await expect(loadHdri('nowhere.hdr')).rejects.toThrow('cannot load nowhere.hdr: no such file');
  await expect(loadHdri('package.json')).rejects.toThrow('cannot load package.json: it is neither');
});

test.skipIf(!existsSync(park))(
  'a photograph has a warm sun above the horizon, and is refused if cut short',
  async () => {
    const { toSun, sunlight, sunless } = await loadHdri(park);
    expect(toSun.y).toBeGreaterThan(0.05);
    expect(sunlight.r).toBeGreaterThan(Math.max(1, sunlight.b));
    expect(brightestIn(sunless)).toBeLessThan(20);
    await expect(readHdri(readFileSync(park).subarray(0, 1_000_000))).rejects.toThrow('cut short');
  },
);

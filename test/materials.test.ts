// The ground's shader by itself, on squares seen from straight above or ahead, lit so that a pixel is its albedo.
import { AmbientLight, Color, DirectionalLight, PerspectiveCamera, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { field, openWorld } from '../dist/index.js';
import { createHeadlessRenderer } from '../dist/node/index.js';
import { Caves } from '../dist/stream/detail/caves.js';
import { Clock } from '../dist/three/frame/clock.js';
import { ChunkBatch, GeometryPool } from '../dist/three/index.js';
import { GroundLook } from '../dist/three/materials/ground-look.js';
import { GroundMaterial } from '../dist/three/materials/ground-material.js';
import { packMaps } from '../dist/three/materials/pack-maps.js';
import { Murk } from '../dist/three/water/murk.js';
import { MATERIALS } from '../dist/world/materials.js';
import { lacksChromium } from './support/browser.ts';
import { colorCount, meanColor, pixelAt, pixelsOf, psnr } from './support/pictures.ts';

const SIDE = 48;
const UP = [0, 1, 0];

const mapOf = (shade, side = 32) =>
  Array.from({ length: side * side }, (_, i) => [...shade(((i % side) + 0.5) / side, i / side / side), 1])
    .flat()
    .map((value) => Math.round(255 * value));

/** Red where it faces its right or its top, and blue where it faces the other way. */
function signpost(part) {
  const wave = (u, v) => Math.sin(2 * Math.PI * (part === 0 ? u : v));
  return packMaps(
    {
      color: mapOf((u, v) => [0.5 + 0.3 * wave(u, v), 0.5, 0.5 - 0.3 * wave(u, v)]),
      normalGl: mapOf((u, v) => [0.5, 0.5, 1].with(part, 0.5 + 0.35 * wave(u, v))),
    },
    32,
    1,
  );
}

const materials = {
  basalt: { set: signpost(0), upright: true, metres: 1 },
  crystal: { set: signpost(1), upright: true, metres: 1, glow: 0 },
  paint: { color: '#ff00ff', where: { on: ['grass', 'sand'], height: [1000, 2000], slope: [0, 15] } },
  moss: { color: '#ff00ff', where: { on: ['rock'], height: [1000, 2000], slope: [0, 5] } },
  spots: { color: '#0000ff', where: { on: ['sand'], height: [3000, 4000], share: 0.3 } },
};

/** A rectangle of one normal and these materials at its corners, `size` metres to each side of `origin`. */
function square(origin, normal, size, names) {
  const [across, up] =
    normal[1] > 0.99
      ? [
          [1, 0, 0],
          [0, 0, -1],
        ]
      : [
          [normal[2], 0, -normal[0]],
          [0, Math.hypot(normal[0], normal[2]), -normal[1]],
        ];
  const corners = [
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, 1],
  ];
  return {
    origin,
    positions: new Float32Array(
      corners.flatMap(([x, y]) => across.map((part, i) => size * (x * part + y * up[i]))),
    ),
    normals: new Float32Array(corners.flatMap(() => normal)),
    indices: new Uint16Array([0, 1, 2, 2, 1, 3]),
    materials: new Uint8Array(
      corners.flatMap((_, i) => MATERIALS.map((name) => (name === names[i % names.length] ? 255 : 0))),
    ),
    daylight: new Uint8Array(4).fill(255),
  };
}

function correlation(a, b) {
  const centred = (values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  };
  const [x, y] = [centred(a), centred(b)];
  const dot = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

function expectAlike(quick, plain) {
  expect(colorCount(quick)).toBeGreaterThan(100);
  expect(psnr(quick, plain)).toBeGreaterThanOrEqual(54);
  expect(Math.max(...quick.data.map((value, i) => Math.abs(value - plain.data[i])))).toBeLessThanOrEqual(7);
}

const greens = (picture) => pixelsOf(picture).map(([, green]) => green);
const albedoOf = (picture) =>
  [0, 1, 2].map(
    (channel) =>
      pixelsOf(picture).reduce(
        (sum, pixel) => sum + new Color().setScalar(pixel[channel] / 255).convertSRGBToLinear().r,
        0,
      ) /
      SIDE ** 2,
  );

describe.skipIf(lacksChromium)("the ground's shader", () => {
  const pool = new GeometryPool(1024);
  const looks = {
    quick: new GroundLook({ materials }),
    plain: new GroundLook({ materials, tiers: false, weightSkip: false }),
  };
  const world = openWorld({ density: field.y });
  const murk = new Murk(world, new Caves(world, 150), new Clock());
  const batchOf = (look, tier) =>
    new ChunkBatch(pool, Object.assign(new GroundMaterial(look, murk, tier), { fog: false }));
  const batches = {
    near: batchOf(looks.quick, 'near'),
    both: batchOf(looks.quick, 'both'),
    far: batchOf(looks.quick, 'far'),
    plain: batchOf(looks.plain, 'far'),
  };
  const [sky, sun] = [new AmbientLight(), new DirectionalLight()];
  const scene = new Scene().add(sky, sun, ...Object.values(batches));
  let headless: Awaited<ReturnType<typeof createHeadlessRenderer>>;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: SIDE, height: SIDE });
    for (const look of Object.values(looks)) look.fitTo(SIDE, headless.renderer);
  });
  afterAll(() => headless.dispose());

  /** The square fills the picture. `base` is where the batch measures from. */
  async function draw(
    names,
    {
      program = 'both',
      at = [0, 0, 0],
      base = at,
      normal = UP,
      toEye = normal,
      size = 2,
      distance = 20,
      toSun,
    } = {},
  ) {
    const camera = new PerspectiveCamera(
      (360 / Math.PI) * Math.atan(size / distance),
      1,
      distance / 2,
      distance * 2,
    );
    camera.position.fromArray(at.map((part, i) => part + distance * toEye[i]));
    if (toEye[1] > 0.99) camera.up.set(0, 0, -1);
    camera.lookAt(...at);
    [sky.intensity, sun.intensity] = toSun ? [0, Math.PI] : [Math.PI, 0];
    sun.position.fromArray(toSun ?? UP);
    for (const [name, batch] of Object.entries(batches)) batch.visible = name === program;
    batches[program].position.fromArray(base);
    batches[program].setChunks([pool.add(square(at, normal, 1.01 * size, names))]);
    await headless.frame(() => headless.renderer.render(scene, camera));
    return headless.read();
  }

  test('draws the same with tiers and weightSkip off', async () => {
    const names = ['grass', 'snow', 'sand', 'limestone'];
    for (const normal of [UP, [0, 0.75, 0.66], [0.55, 0.55, 0.63]]) {
      for (const [program, distance] of [
        ['near', 10],
        ['both', 10],
        ['both', 200],
        ['far', 256],
        ['far', 900],
      ]) {
        const pose = { normal, distance, size: distance / 10, toSun: [1, 1, 1] };
        const [quick, plain] = [
          await draw(names, { ...pose, program }),
          await draw(names, { ...pose, program: 'plain' }),
        ];
        expectAlike(quick, plain);
      }
    }
  });

  test('draws the same with them off at full size too, where ground seen at a slant is read anisotropically', async () => {
    const fitTo = (height) => {
      for (const look of Object.values(looks)) look.fitTo(height, headless.renderer);
    };
    fitTo(1080);
    onTestFinished(() => fitTo(SIDE));
    const [names, pose] = [
      ['grass', 'rock', 'limestone', 'soil'],
      { toEye: [0, 0.4, 0.92], toSun: [1, 1, 1] },
    ];
    expectAlike(
      await draw(names, { ...pose, program: 'near' }),
      await draw(names, { ...pose, program: 'plain' }),
    );
  });

  test.each(['grass', 'soil', 'sand', 'rock', 'limestone'])(
    'adds detail to %s near by, and keeps its mean colour',
    async (name) => {
      const pose = { size: 4, normal: /rock|stone/.test(name) ? [0, 0, 1] : UP };
      const [near, far] = [await draw([name], pose), await draw([name], { ...pose, program: 'far' })];
      expect(psnr(near, far)).toBeLessThan(46);
      albedoOf(near).forEach((mean, channel) => {
        expect(mean / albedoOf(far)[channel]).toBeCloseTo(1, 1);
      });
    },
  );

  test('grows nothing green on soil, which digs lay bare', async () => {
    const pixels = pixelsOf(await draw(['soil'], { size: 2 }));
    expect(pixels.filter(([red, green]) => green > red).length / pixels.length).toBeLessThan(0.01);
  });

  test('does not repeat from one tile to the next', async () => {
    const detailAt = async (x) => {
      const pose = { at: [x, 0, 0], normal: [0, 0, 1], size: 2.25 };
      const [near, far] = [
        greens(await draw(['limestone'], pose)),
        greens(await draw(['limestone'], { ...pose, program: 'far' })),
      ];
      return near.map((green, i) => green / far[i]);
    };
    const first = await detailAt(0);
    for (const x of [4.5, 9, 16, 36])
      expect(Math.abs(correlation(first, await detailAt(x)))).toBeLessThan(0.25);
  });

  test('is the same 10,000 km out, wherever its object is measured from', async () => {
    const names = ['grass', 'rock'];
    const period = 30_720;
    const pose = { normal: [0, 0.75, 0.66], size: 1, distance: 5 };
    const home = await draw(names, { ...pose, at: [250, 0, 250] });
    expect(colorCount(home)).toBeGreaterThan(100);
    const at = [326 * period + 250, 0, 250 - 326 * period];
    for (const shift of [0, 64]) {
      const away = await draw(names, { ...pose, at, base: [at[0] + shift, shift, at[2] + shift] });
      expect(psnr(home, away)).toBeGreaterThan(40);
    }
  });

  test.each([
    ['basalt', [0, 0, 1], [1, 0, 1], [-1, 0, 1]],
    ['crystal', [0, 0, 1], [0, 1, 1], [0, -1, 1]],
    ['crystal', [-1, 0, 0], [-1, 1, 0], [-1, -1, 0]],
  ])(
    "lights %s's normals from the side that they face, on a wall that faces %j",
    async (name, normal, toward, away) => {
      const pose = { normal, size: 1 };
      const redness = pixelsOf(await draw([name], pose)).map(([red, , blue]) => red - blue);
      const [lit, shaded] = [
        greens(await draw([name], { ...pose, toSun: toward })),
        greens(await draw([name], { ...pose, toSun: away })),
      ];
      expect(
        correlation(
          redness,
          lit.map((green, i) => green - shaded[i]),
        ),
      ).toBeGreaterThan(0.6);
    },
  );

  test('lays an added material only where it is told to', async () => {
    const isPainted = async (name, y, normal) => {
      const [red, green] = pixelAt(await draw([name], { at: [0, y, 0], normal, program: 'far' }), 24, 24);
      return red > 150 && green < 50;
    };
    expect([await isPainted('grass', 1500), await isPainted('sand', 1500)]).toEqual([true, true]);
    // Scree wants level rock too.
    const mossy = await draw(['rock'], { at: [0, 1500, 0], size: 100, distance: 400, program: 'far' });
    expect(Math.max(...greens(mossy))).toBeLessThan(50);
    expect([
      await isPainted('snow', 1500),
      await isPainted('grass', 900),
      await isPainted('grass', 2100),
    ]).not.toContain(true);
    expect(await isPainted('grass', 1500, [0, 0.87, 0.5])).toBe(false);

    const spotted = await draw(['sand'], { at: [0, 3500, 0], size: 100, distance: 400, program: 'far' });
    const share = pixelsOf(spotted).filter(([red, , blue]) => blue > 1.6 * red).length / SIDE ** 2;
    expect(share).toBeGreaterThan(0.15);
    expect(share).toBeLessThan(0.45);
  });

  test('keeps its colours when its textures are fitted to another size, and comes back the same', async () => {
    const small = await draw(['grass', 'sand']);
    looks.quick.fitTo(1080, headless.renderer);
    const large = await draw(['grass', 'sand']);
    looks.quick.fitTo(SIDE, headless.renderer);
    expect(psnr(small, large)).toBeLessThan(45);
    expect(meanColor(large)[1] / meanColor(small)[1]).toBeGreaterThan(0.8);
    expect(psnr(small, await draw(['grass', 'sand']))).toBe(Infinity);
  });
});

test.each([
  [{ materials: { moss: { color: '#335522' } } }, /materials\.moss needs "where"/],
  [{ materials: { grass: { color: 'green' } } }, /materials\.grass\.color is "green"; it must be a colour/],
  [{ materials: { grass: { set: {} } } }, /materials\.grass\.set is an object; it must be a set/],
  [{ materials: { moss: { where: { on: ['rok'] } } } }, /materials\.moss\.where\.on\[0\] is "rok".*"rock"/],
  [{ materials: Promise.resolve({}) }, /not a list or a promise/],
  [{ anisotropy: 32 }, /anisotropy is 32/],
  [{ tier: 'both' }, /tier is "both"/],
])('bad settings are refused: %#', (settings, message) => {
  expect(() => new GroundLook(settings)).toThrow(message);
});

import { DirectionalLight, HemisphereLight, PerspectiveCamera, PointLight, Scene } from 'three/webgpu';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from '../../../test/support/browser.ts';
import { meanColor, psnr } from '../../../test/support/pictures.ts';
import { tile } from '../../../test/support/tiles.ts';
import { field, openWorld } from '../../index.ts';
import { createHeadlessRenderer, type HeadlessRenderer } from '../../node/headless/headless-renderer.ts';
import { Caves } from '../../stream/detail/caves.ts';
import { Clock } from '../frame/clock.ts';
import { ChunkBatch } from '../terrain/chunk-batch.ts';
import { GeometryPool } from '../terrain/geometry-pool.ts';
import { Murk } from '../water/murk.ts';
import { GroundLook } from './ground-look.ts';
import { GroundMaterial } from './ground-material.ts';

const [GRASS, SNOW, ROCK, LIMESTONE, BASALT, CRYSTAL] = [0, 3, 4, 5, 6, 7];
const [LEVEL, STEEP] = [
  [0, 1, 0],
  [0, 0, 1],
];

describe.skipIf(lacksChromium)('the ground', () => {
  const pool = new GeometryPool(256);
  const world = openWorld({ density: field.y });
  const murk = new Murk(world, new Caves(world, 150), new Clock());
  const look = new GroundLook();
  const batch = new ChunkBatch(pool, new GroundMaterial(look, murk, 'both'));
  const sun = new DirectionalLight();
  const sky = new HemisphereLight();
  const torch = new PointLight();
  const scene = new Scene().add(batch, sun, sky, torch);
  const camera = new PerspectiveCamera(30);
  sun.position.set(0, 1, 1);
  torch.position.set(1, 1, 1);
  camera.position.set(1, 1, 3);

  let headless: HeadlessRenderer;
  beforeAll(async () => {
    headless = await createHeadlessRenderer({ width: 32, height: 32 });
    look.fitTo(32, headless.renderer);
  });
  afterAll(() => headless.dispose());

  async function draw(material, { normal = STEEP, daylight = 255, outdoorLight = 2, torchLight = 0 } = {}) {
    const mesh = tile([0, 0, 0]);
    mesh.materials = mesh.materials.map((_, i) => (i % 8 === material ? 255 : 0));
    mesh.normals = mesh.normals.map((_, i) => normal[i % 3]);
    mesh.daylight.fill(daylight);
    batch.setChunks([pool.add(mesh)]);
    sun.intensity = sky.intensity = outdoorLight;
    torch.intensity = torchLight;
    await headless.frame(() => headless.renderer.render(scene, camera));
    return headless.read();
  }

  test('shows cover where it is level, and rock where it is steep', async () => {
    const [red, green, blue] = meanColor(await draw(GRASS, { normal: LEVEL }));
    expect(green).toBeGreaterThan(Math.max(red, blue));
    expect(Math.min(...meanColor(await draw(SNOW, { normal: LEVEL })))).toBeGreaterThan(200);
    expect(psnr(await draw(GRASS), await draw(ROCK))).toBe(Infinity);
  });

  test('tells the cave rocks apart', async () => {
    const limestone = meanColor(await draw(LIMESTONE, { daylight: 0 }));
    const basalt = meanColor(await draw(BASALT, { daylight: 0 }));
    const crystal = meanColor(await draw(CRYSTAL, { daylight: 0 }));
    expect(limestone[0]).toBeGreaterThan(basalt[0] * 1.4);
    expect(crystal[2]).toBeGreaterThan(crystal[0] * 1.2);
  });

  test('in a cave ignores sun and sky, stays legible, and takes the light of a torch', async () => {
    const day = await draw(ROCK, { daylight: 0 });
    expect(psnr(day, await draw(ROCK, { daylight: 0, outdoorLight: 0 }))).toBe(Infinity);
    expect(meanColor(day)[0]).toBeGreaterThan(5);
    expect(meanColor(await draw(ROCK, { daylight: 0, torchLight: 5 }))[0]).toBeGreaterThan(
      meanColor(day)[0] + 20,
    );
    expect(meanColor(await draw(ROCK, { outdoorLight: 0 }))).toEqual([0, 0, 0]);
  });
});

import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { encode } from 'fast-png';
import { exportSave, openWorld } from 'karst';
import { exportGlb, importHeightmap, serveStudio } from 'karst/node';
import sharp from 'sharp';
import { BoxGeometry } from 'three';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacksChromium, launchBrowser } from './support/browser.ts';
import { folderWith } from './support/command.ts';
import { complaintsAbout, readGlb, surfacesOf } from './support/exported.ts';
import { glbOf } from './support/glb.ts';
import { bytesOf, gridOf } from './support/heightmap-files.ts';
import { markedHouse } from './support/marked-house.ts';
import { paintPanorama, toHdr } from './support/panoramas.ts';
import { pixelAt, pixelsOf } from './support/pictures.ts';
import { plain } from './support/recipes.ts';
import { PATIENCE_MS, StudioPage } from './support/studio-page.ts';

const SIZE = { width: 120, height: 80 };

/** A red cube of 200 units, whose clip carries it 10 km up, as the files of a .gltf. */
async function cubeFiles() {
  const { attributes, index } = new BoxGeometry(200, 200, 200).translate(900, 700, 0);
  const document = new Document();
  const buffer = document.createBuffer().setURI('cube%20data.bin');
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const texture = document
    .createTexture()
    .setImage(encode({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) }))
    .setURI('maps/red.png');
  const primitive = document
    .createPrimitive()
    .setIndices(accessor('SCALAR', index.array))
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('TEXCOORD_0', accessor('VEC2', attributes.uv.array))
    .setMaterial(document.createMaterial().setMetallicFactor(0).setBaseColorTexture(texture));
  const node = document.createNode('cube').setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node);
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 1000)))
    .setOutput(accessor('VEC3', Float32Array.of(0, 0, 0, 0, 1e8, 0)));
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('translation');
  document.createAnimation('rise').addSampler(sampler).addChannel(channel.setSampler(sampler));
  const { json, resources } = await new NodeIO().writeJSON(document);
  return {
    'cube.gltf': JSON.stringify(json),
    'cube data.bin': resources['cube%20data.bin'],
    'maps/red.png': resources['maps/red.png'],
  };
}

describe.skipIf(lacksChromium)("the studio's files", { timeout: 2 * PATIENCE_MS }, () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let server: Awaited<ReturnType<typeof serveStudio>>;
  beforeAll(async () => {
    [browser, server] = await Promise.all([
      launchBrowser('WebGL 2'),
      serveStudio({ world: 'plain.json', recipe: plain }),
    ]);
  });
  afterAll(() => Promise.all([browser.close(), server.close()]));

  /** The player stands at the origin. `drop` drags real files in, or the folder that holds them. */
  async function enter({ to, draws = false }) {
    const context = await browser.newContext({ viewport: SIZE });
    onTestFinished(() => context.close());
    await StudioPage.prepare(context);
    if (!draws) await context.addInitScript(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
    const url = `${server.url}?webgl&quality=low&distance=16&from=0,1.65,0&to=${to}&walk=1`;
    const studio = await StudioPage.open(context, url);
    await studio.page.waitForURL(() => studio.parameter('hour') !== null);
    const devtools = await context.newCDPSession(studio.page);
    const drop = async (contents, { asFolder = false } = {}) => {
      const folder = await folderWith();
      const files = Object.keys(contents).map((name) => path.join(folder, name));
      for (const [at, content] of Object.values(contents).entries()) {
        await mkdir(path.dirname(files[at]), { recursive: true });
        await writeFile(files[at], content);
      }
      const data = { items: [], files: asFolder ? [folder] : files, dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await devtools.send('Input.dispatchDragEvent', { type, x: 60, y: 70, data });
    };
    return { studio, drop, page: studio.page };
  }

  test('a model is drawn where the player looks, lit by a dropped sky, and plays its clip', async () => {
    const { studio, drop, page } = await enter({ to: '0,0,-6', draws: true });
    const sky = toHdr(paintPanorama(16, () => [1, 0.1, 1]));
    await drop({ 'violet.HDR': sky, ...(await cubeFiles()) }, { asFolder: true });
    await studio.shows('notice', 'cube.gltf is 2 m in size, where the file says 200');
    const isRed = ([red, green, blue]) => red > 60 && red > 3 * Math.max(green, blue);
    const picture = await studio.picture();
    // Its middle is at the crosshair's ground, and its near face fills 2 m at 5 m.
    expect([30, 40, 47].map((y) => isRed(pixelAt(picture, 60, y)))).toEqual([true, true, false]);
    expect(pixelsOf(picture).filter(isRed).length).toBeCloseTo(27 * 27, -2.3);
    const [red, green, blue] = pixelAt(picture, 5, 2);
    expect(Math.min(red, blue)).toBeGreaterThan(1.3 * green);

    await page.locator('#animate').dispatchEvent('click');
    await studio.wait(100);
    await page.locator('#animate').dispatchEvent('click');
    expect(pixelsOf(await studio.picture()).filter(isRed)).toEqual([]);
    await studio.choose('Back to the sky');
    expect(await page.locator('#hour').isEnabled()).toBe(true);
    expect(studio.errors).toEqual([]);
  });

  test('a marked building is solid until it is removed, and a bad file changes nothing', async () => {
    const { studio, drop, page } = await enter({ to: '0,0,-10' });
    let requests = 0;
    const other = createServer((_, response) => response.end(String(requests++))).listen(0, '127.0.0.1');
    await once(other, 'listening');
    onTestFinished(() => void other.close());
    const house = glbOf(markedHouse());
    const cube = await cubeFiles();
    const remote = cube['cube.gltf'].replace('maps/', `http://127.0.0.1:${other.address().port}/`);
    for (const [files, message] of [
      [{ 'notes.txt': 'words' }, 'cannot open notes.txt: the studio takes .karst'],
      [{ 'half.glb': house.subarray(0, 900) }, 'cannot open half.glb: it is not a whole glTF file'],
      [{ 'far.gltf': remote, 'cube data.bin': cube['cube data.bin'] }, 'far.gltf: it needs http://127'],
      [{ ...cube, 'maps/red.png': 'words' }, 'cube.gltf: its texture red.png is missing or broken'],
      [{ 'a.hdr': 'words' }, 'cannot load a.hdr: it is neither'],
      [{ 'a.json': '{\n"ops": [}' }, 'cannot load a.json: it is not valid JSON'],
      [{ 'a.karst': 'words' }, 'cannot open a.karst: '],
      [{ 'a.png': 'words' }, 'cannot import a.png: it is named as a PNG'],
      [{ 'a.json': '{}', 'b.hgt': '' }, 'a.json and b.hgt would each be the world'],
    ]) {
      await drop(files);
      await page.locator('#message:not([hidden])', { hasText: message }).waitFor({ state: 'attached' });
    }
    expect([requests, studio.parameter('world'), await studio.text('shelf')]).toEqual([0, 'plain.json', '']);

    await page.locator('#file').setInputFiles({ name: 'inn.glb', mimeType: '', buffer: house });
    await page.locator('#shelf', { hasText: 'inn.glb' }).waitFor({ state: 'attached' });
    const walk = async () => {
      for (let step = 0; step < 3; step++) await studio.hold('w', 1);
      return studio.eye[2];
    };
    await page.locator('#view').focus();
    // Its front wall is 3.2 m from its middle.
    expect(await walk()).toBeCloseTo(-6.5, 0);
    await studio.choose('Remove');
    expect(await walk()).toBeLessThan(-12);
  });

  test('a save opens, and its GLB is valid and has the ground that Node exports', async () => {
    const { studio, drop, page } = await enter({ to: '0,0,-6' });
    const world = openWorld(plain, { seed: 'dug' });
    world.edit({ op: 'dig', shape: 'sphere', center: [9, 0, 9], radius: 3 });
    await drop({ 'pit.karst': exportSave(world) });
    await page.waitForURL(() => studio.parameter('save') === 'pit.karst');
    await page.locator('#glb-side').evaluate((select) => Object.assign(select, { value: '64' }));
    const [download] = await Promise.all([page.waitForEvent('download'), studio.choose('Download a GLB')]);
    const glb = await readGlb(await download.path());
    expect(await complaintsAbout(glb)).toEqual([]);

    const origin = [studio.eye[0], 0, studio.eye[2]].map(Math.round);
    const box = { min: origin.map((at) => at - 32), max: origin.map((at) => at + 32) };
    const file = path.join(await folderWith(), 'node.glb');
    await exportGlb(world, file, { box, origin });
    const wanted = await readGlb(file);
    expect(surfacesOf(glb.parts.ground)).toEqual(surfacesOf(wanted.parts.ground));
    const [found, means] = await Promise.all(
      [glb, wanted].map(
        async ({ root }) => (await sharp(root.listTextures()[0].getImage()).stats()).channels,
      ),
    );
    for (const [at, { mean }] of means.entries()) expect(Math.abs(found[at].mean - mean)).toBeLessThan(2);
    expect(studio.errors).toEqual([]);
  });

  test('a heightmap asks for what it does not say, and gives the world that `karst import` does', async () => {
    const { studio, drop, page } = await enter({ to: '0,0,-6' });
    const heights = gridOf([24, 10], (x, z) => 30_000 + Math.round(9000 * Math.sin(x / 5) * Math.cos(z / 4)));
    const bytes = bytesOf(heights, 'Uint16', false);
    await drop({ 'hill.r16': bytes });
    const answer = async (question, values) => {
      await page.locator('dialog', { hasText: question }).waitFor();
      for (const [label, value] of Object.entries(values)) await page.getByLabel(label).fill(value);
      await page.keyboard.press('Enter');
    };
    await answer('if it is not cut short, give the Size.', { 'Size: columns': '24', 'Size: rows': '11' });
    await answer('480 bytes, and Size “24x11” calls for 528', { 'Size: rows': '10' });
    await answer(/give the Spacing .* and the Range/, { 'Spacing: Z': '12', 'Range: low': '-40' });
    await page.locator('#notice', { hasText: 'hill.r16: 0.23 × 0.108 km' }).waitFor({ state: 'attached' });

    const file = path.join(await folderWith(), 'hill.r16');
    await writeFile(file, bytes);
    const { recipe } = await importHeightmap(file, { size: [24, 10], spacing: [10, 12], range: [-40, 600] });
    await page.reload();
    await page.waitForFunction(() => document.activeElement.id === 'view');
    expect((await studio.download()).world.recipe).toEqual(recipe);

    await drop({ 'mine.json': `\uFEFF// A comment\n${JSON.stringify(plain)}` });
    await page.waitForURL(() => studio.parameter('world') === 'mine.json');
    expect(studio.errors).toEqual([]);
  });
});

// Dawn's null driver draws nothing and compiles no machine code, so a whole valley can be toured.
import { setTimeout as sleep } from 'node:timers/promises';
import { openWorld, presets } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { BoxGeometry, Mesh, MeshBasicMaterial, PerspectiveCamera, PointLight, Scene } from 'three/webgpu';
import { expect, onTestFinished, test } from 'vitest';
import { countSurvivors } from './support/collect.ts';
import { tour, watchBuilds } from './support/tour.js';

process.env.KARST_DAWN = 'backend=null';

const world = openWorld(presets.valley, { seed: 7 });
const SHORT = { viewDistance: 270, caveDistance: 16, detail: 1, workers: 0 };

async function open(shot, settings) {
  const headless = await createHeadlessRenderer({ width: 96, height: 54, reversedDepthBuffer: true });
  const { renderer } = headless;
  const builds = watchBuilds(renderer);
  const [scene, camera] = [new Scene(), new PerspectiveCamera(60, 16 / 9, 0.1, 2000)];
  const { from, to } = world.shot(shot);
  camera.position.set(...from);
  camera.lookAt(...to);
  const view = new WorldView(world, { renderer, scene, camera, ...SHORT, ...settings });
  onTestFinished(() => {
    view.dispose();
    return headless.dispose();
  });
  return { renderer, view, scene, camera, builds, draw: () => headless.frame(() => view.render()) };
}

const naming = (builds, pattern) => builds.filter((line) => pattern.test(line));

test('a loop that starts in a cave at night draws at once, and then compiles nothing anywhere', async () => {
  const rig = await open('cave', { hour: 0 });
  const { view, builds, draw } = rig;
  await draw();
  expect(naming(builds, /plant|grass|house|water|weather|props/)).toEqual([]);
  while (view.progress < 1) await Promise.all([draw(), sleep(100)]);
  expect(naming(builds, /Async.*(ground|water|plants|houses|weather)/).length).toBeGreaterThanOrEqual(5);

  builds.length = 0;
  await tour(rig);
  expect(builds).toEqual([]);
});

test('`ready` builds the shaders, after a failure too, and again for a new light', async () => {
  const { view, scene, builds, draw } = await open('room', { viewDistance: 30 });
  scene.onAfterRender = () => {
    scene.onAfterRender = () => {};
    throw new Error('from a callback');
  };
  await expect(view.ready()).rejects.toThrow('from a callback');
  await view.ready();
  builds.length = 0;
  await draw();
  expect(naming(builds, /ground|casters|plant|grass|house|aperture|emitter/)).toEqual([]);

  scene.add(new PointLight());
  await draw();
  await view.ready();
  expect(naming(builds, /nodes karst props/)).toHaveLength(1);
});

test('a still builds only what it draws, and holds no shader module until a pipeline needs it again', async () => {
  const { renderer, view, scene, builds, draw } = await open('forest', { viewDistance: 30, time: 0 });
  const { device } = renderer.backend;
  const [modules, create] = [[], device.createShaderModule];
  device.createShaderModule = (descriptor) => {
    const module = create(descriptor);
    if (/karst|box/.test(descriptor.label)) modules.push(new WeakRef(module));
    return module;
  };
  const box = new Mesh(new BoxGeometry(), new MeshBasicMaterial({ name: 'box' }));
  box.frustumCulled = false;
  scene.add(box);
  await view.ready();
  for (let frame = 0; frame < 3; frame++) await draw();
  expect(naming(builds, /karst plants/)).not.toEqual([]);
  expect(naming(builds, /Async|water|weather|props|emitter|aperture/)).toEqual([]);

  expect(modules.length).toBeGreaterThan(10);
  // three.js's descriptors hold those of the last pipeline.
  expect(await countSurvivors(modules)).toBeLessThanOrEqual(2);
  const twin = box.clone();
  twin.material = new MeshBasicMaterial({ name: 'box', depthWrite: false });
  scene.add(twin);
  builds.length = 0;
  await draw();
  expect(naming(builds, /createShaderModule.*box/)).not.toEqual([]);
  expect(naming(builds, /createRenderPipeline.*box/)).not.toEqual([]);
});

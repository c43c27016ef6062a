// Goes from a cold process to play, and prints the stages as JSON. Its argument is `loop` or `ready`.
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs } from './measure.js';

const FRAME_MS = 1000 / 60;
const stages = [];

async function stage(name, job) {
  const [start, cpu] = [performance.now(), cpuMs()];
  const result = await job();
  stages.push({ name, ms: performance.now() - start, cpuMs: cpuMs() - cpu });
  return result;
}

const { openWorld, presets } = await stage('import karst', () => import('karst'));
const { PerspectiveCamera, Scene } = await stage('import three.js', () => import('three/webgpu'));
const { WorldView } = await stage('import karst/three', () => import('karst/three'));
const { createHeadlessRenderer } = await import('karst/node');
const { tour, watchBuilds } = await import('../../test/support/tour.js');
const size = { width: 1280, height: 720 };
const headless = await createHeadlessRenderer({ ...size, antialias: true, reversedDepthBuffer: true });
const { renderer } = headless;
const builds = watchBuilds(renderer);

const world = await stage('openWorld', () => openWorld(presets.valley, { seed: 7 }));
const { from, to } = await stage('find the spawn', () => world.shot('spawn'));
const camera = new PerspectiveCamera(60, size.width / size.height, 0.1, 100_000);
camera.position.set(...from);
camera.lookAt(...to);
const view = await stage(
  'new WorldView',
  () => new WorldView(world, { renderer, scene: new Scene(), camera }),
);
const draw = () => headless.frame(() => view.render());

const waits = process.argv[2] === 'ready';
await stage('ready()', () => waits && view.ready());
await stage('the first picture', draw);
let longestMs = 0;
await stage('frames until full detail', async () => {
  while (view.progress < 1) {
    await Promise.all([draw(), sleep(FRAME_MS)]);
    longestMs = Math.max(longestMs, view.stats.cpuMs);
  }
});

const atStart = builds.splice(0);
await tour({ view, camera, draw });
view.dispose();
await headless.dispose();
console.log(JSON.stringify({ stages, longestMs, atStart, inPlay: builds }));

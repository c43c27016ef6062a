import { openWorld, presets } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { PerspectiveCamera, Scene } from 'three/webgpu';
import { cpuMs, median } from './measure.js';

const [width, height] = [1920, 1080];
/** A software driver takes seconds over a frame, so it gets only the least. */
const FRAMES = { least: 1, most: 101, withinMs: 5000 };

/**
 * Draws the valley's shore once for each named set of view settings. For each it gives the picture, and the medians
 * of a frame's time and of the whole process's CPU time, which is the steadier measure of a software driver.
 */
export async function timeFrames(variants) {
  const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
  const { from, to } = world.shot('shore');
  const camera = new PerspectiveCamera(60, width / height, 0.1, 100_000);
  camera.position.set(...from);
  camera.lookAt(...to);
  const { renderer, adapter, frame, read, dispose } = await createHeadlessRenderer({
    width,
    height,
    reversedDepthBuffer: true,
  });
  console.log(`${width}x${height} on ${adapter}`);

  const results = {};
  for (const [name, settings] of Object.entries(variants)) {
    const view = new WorldView(world, { ...settings, renderer, scene: new Scene(), camera, time: 0 });
    await view.ready();
    await frame(() => view.render());
    const picture = await read();
    const [walls, cpus] = [[], []];
    const deadline = performance.now() + FRAMES.withinMs;
    while (walls.length < (performance.now() < deadline ? FRAMES.most : FRAMES.least)) {
      const [wall, cpu] = [performance.now(), cpuMs()];
      await frame(() => view.render());
      walls.push(performance.now() - wall);
      cpus.push(cpuMs() - cpu);
    }
    view.dispose();
    results[name] = { picture, frameMs: median(walls), processMs: median(cpus) };
  }
  await dispose();
  return results;
}

export const off = (...switches) => Object.fromEntries(switches.map((name) => [name, false]));

export const rounded = (value) => Number(value.toFixed(2));

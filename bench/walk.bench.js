// What the frame walk saves. One view draws each pose with portals on and off by turns.

import * as THREE from 'three/webgpu';
import { openWorld, presets } from '../dist/index.js';
import { createHeadlessRenderer } from '../dist/node/index.js';
import { WorldView } from '../dist/three/index.js';
import { median } from './support/measure.js';

const SEEDS = [0, 1, 7];
const TIMED_FRAMES = 35;
/** The height decides how much detail there is. The picture is squeezed, which changes no count and spares a software driver. */
const SIZE = { width: 8, height: 540 };

/** Calls `measure` with a function that goes to a shot, and gives a function that draws it. */
async function withView(headless, preset, seed, measure) {
  const world = openWorld(presets[preset], { seed });
  const camera = new THREE.PerspectiveCamera(60, 16 / 9, 0.1, 100_000);
  let turns;
  const options = { renderer: headless.renderer, scene: new THREE.Scene(), camera, time: 0 };
  const view = new WorldView(world, {
    ...options,
    transcript: measure.readsTurns && ((frame) => (turns = frame)),
  });
  const result = await measure(async (shot) => {
    const { from, to } = world.shot(shot);
    camera.position.set(...from);
    camera.lookAt(...to);
    await view.ready();
    return async (portals) => {
      view.portals = portals;
      await headless.frame(() => view.render());
      return { ...view.stats, groundDraws: turns?.match(/^land contents\tkarst ground/gm)?.length ?? 0 };
    };
  });
  view.dispose();
  return result;
}

async function countTriangles(goTo) {
  const counts = { groundDraws: 0 };
  for (const shot of ['cave', 'cellar', 'room', 'hamlet']) {
    const draw = await goTo(shot);
    const [on, off] = [await draw(true), await draw(false)];
    counts[shot] = on.triangles / off.triangles;
    counts.groundDraws = Math.max(counts.groundDraws, on.groundDraws);
  }
  return counts;
}
countTriangles.readsTurns = true;

async function timeFrames(goTo) {
  const shares = {};
  for (const shot of ['hamlet', 'room']) {
    const draw = await goTo(shot);
    while ((await draw(true)).tilesMade > 0);
    const [on, off] = [[], []];
    for (let frame = 0; frame < TIMED_FRAMES; frame++) {
      on.push((await draw(true)).cpuMs);
      off.push((await draw(false)).cpuMs);
    }
    const ratios = on.map((ms, frame) => ms / off[frame]);
    shares[shot] = `${median(ratios).toFixed(2)}: ${median(on).toFixed(1)} ms`;
  }
  return shares;
}

export default async function bench() {
  const headless = await createHeadlessRenderer({ ...SIZE, reversedDepthBuffer: true });
  const counts = [];
  for (const seed of SEEDS) counts.push(await withView(headless, 'valley', seed, countTriangles));
  const times = await withView(headless, 'town', SEEDS[0], timeFrames);
  await headless.dispose();

  const shares = (shot) => counts.map((count) => count[shot].toFixed(3)).join(', ');
  return [
    ['triangles in cave, over portals off, at each seed', shares('cave'), 0.2],
    ['in cellar', shares('cellar'), 0.1],
    ['in room', shares('room'), 0.5],
    ['main thread in town, over portals off: outdoors', times.hamlet, 'below 1'],
    ['indoors', times.room, 'below 1'],
    ['ground submissions a frame, at most', Math.max(...counts.map(({ groundDraws }) => groundDraws)), 60],
    ['driver', headless.adapter],
  ].map(([measure, value, target = '']) => ({ measure, value, target }));
}

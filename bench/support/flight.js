import * as THREE from 'three/webgpu';
import { WorldView } from '../../dist/three/index.js';
import { VIEW_DISTANCE } from './valley.js';

const FLIGHT = { metres: 7000, legs: 14 };
const MB = 1e6;

/** A view of the world, and ways to fly it. */
export function createFlight(headless, world, settings) {
  const camera = new THREE.PerspectiveCamera(60, 16 / 9, 0.1, 100_000);
  const view = new WorldView(world, {
    renderer: headless.renderer,
    scene: new THREE.Scene(),
    camera,
    viewDistance: VIEW_DISTANCE,
    ...settings,
  });
  return {
    view,
    camera,
    place([x, y, z], turns = 0) {
      camera.position.set(x, y, z);
      camera.rotation.set(0, 2 * Math.PI * turns, 0);
    },
    async draw() {
      await headless.frame(() => view.render());
      return view.stats;
    },
  };
}

/** The growth of the whole process, workers and software GPU included, at the end of each leg. */
export async function fly({ view, place, draw }, along, baseline) {
  const sizes = [];
  for (let leg = 1; leg <= FLIGHT.legs; leg++) {
    place(along((leg * FLIGHT.metres) / FLIGHT.legs));
    await view.ready();
    const { meshBytes, bytes } = await draw();
    sizes.push({ process: process.memoryUsage.rss() - baseline, chunks: meshBytes + 2 * bytes });
  }
  const peaks = (legs, key) => Math.round(Math.max(...legs.map((size) => size[key])) / MB);
  const halves = (key) =>
    `${peaks(sizes.slice(0, FLIGHT.legs / 2), key)}, ${peaks(sizes.slice(FLIGHT.legs / 2), key)}`;
  return { chunks: halves('chunks'), process: halves('process') };
}

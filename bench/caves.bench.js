import { ChunkStream, openWorld, presets } from 'karst';
import { CaveCells } from 'karst/visibility';
import { PerspectiveCamera } from 'three';
import { CameraLens } from '../dist/three/frame/camera-lens.js';
import { Outlook } from '../dist/visibility/portals/outlook.js';
import { race } from './support/measure.js';

const PLACES = [
  ['valley', 'cave'],
  ['valley', 'mouth'],
  ['islands', 'spawn'],
];

function sightFrom({ from, to }) {
  const camera = new PerspectiveCamera(60, 16 / 9, 0.1, 100_000);
  camera.position.set(...from);
  camera.lookAt(...to);
  camera.updateMatrixWorld();
  const lens = new CameraLens();
  lens.follow(camera, 1080);
  return new Outlook().close(lens).openScreen();
}

export default async function bench() {
  const rows = [];
  for (const [preset, shot] of PLACES) {
    const world = openWorld(presets[preset]);
    const pose = world.shot(shot);
    const stream = new ChunkStream(world, { viewDistance: 500 });
    stream.update(pose.from);
    await stream.ready();

    const sight = sightFrom(pose);
    const [steady, changing] = [0, 1].map(() => new CaveCells(world, stream.caves));
    steady.update([stream.drawn]);
    const ms = race(
      {
        flood: () => steady.narrow(sight),
        fresh: () => {
          changing.update([new Map(stream.drawn)]);
          changing.narrow(sight);
        },
      },
      { rounds: 31 },
    );
    rows.push({
      place: `${preset} ${shot}`,
      chunks: stream.drawn.size,
      'flood, ms': +ms.flood.toFixed(3),
      'with new chunks, ms': +ms.fresh.toFixed(2),
    });
    stream.dispose();
  }
  return rows;
}

// Counts all that a 1080p frame draws at the default quality: shadow maps, the sun pass, the view and finishing.
import { openWorld, presets, SHOTS } from 'karst';
import { createHeadlessRenderer } from 'karst/node';
import { WorldView } from 'karst/three';
import { PerspectiveCamera, Scene } from 'three/webgpu';

const [width, height] = [1920, 1080];
const PLACES = { valley: SHOTS.filter((shot) => shot !== 'spawn'), town: ['hamlet', 'room'] };

/** Has a renderer count what it would draw, and draw nothing, which spares a software driver minutes. */
function countInsteadOfDrawing({ backend }) {
  const counts = { objects: 0 };
  const draw = backend.draw.bind(backend);
  backend.draw = (...call) => {
    counts.objects++;
    draw(...call);
  };
  Object.assign(GPURenderPassEncoder.prototype, { draw() {}, drawIndexed() {} });
  return counts;
}

export default async function bench() {
  const { renderer, frame, dispose } = await createHeadlessRenderer({
    width,
    height,
    reversedDepthBuffer: true,
  });
  const { draw, drawIndexed } = GPURenderPassEncoder.prototype;
  const counts = countInsteadOfDrawing(renderer);
  const camera = new PerspectiveCamera(60, width / height, 0.1, 100_000);
  const rows = [];
  for (const [name, shots] of Object.entries(PLACES)) {
    const world = openWorld(presets[name], { seed: 7 });
    const view = new WorldView(world, { renderer, scene: new Scene(), camera, time: 0 });
    for (const shot of shots) {
      const { from, to } = world.shot(shot);
      camera.position.set(...from);
      camera.lookAt(...to);
      await view.ready();
      // The first frame in a place also makes its tiles.
      await frame(() => view.render());
      counts.objects = 0;
      await frame(() => view.render());
      const { triangles, drawCalls, frameCalls } = renderer.info.render;
      rows.push({
        shot: `${name} ${shot}`,
        'triangles (3,000,000)': triangles,
        'draws (300)': counts.objects,
        'ranges in those': drawCalls,
        passes: frameCalls,
        "the view's triangles": view.stats.triangles,
        "the view's draws": view.stats.draws,
      });
    }
    view.dispose();
  }
  Object.assign(GPURenderPassEncoder.prototype, { draw, drawIndexed });
  await dispose();
  return rows;
}

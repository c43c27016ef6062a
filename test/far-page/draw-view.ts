import { openWorld } from 'karst';
import { WorldView } from 'karst/three';
import * as THREE from 'three/webgpu';

const [WIDTH, HEIGHT] = [128, 96];

/** One frame at full detail, from so high over a place that all the ground is far ground. */
export async function drawView(renderer, { recipe, x, z }) {
  renderer.setSize(WIDTH, HEIGHT);
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 1, 5000);
  camera.position.set(x, 520, z);
  camera.lookAt(x + 500, 100, z - 400);
  const view = new WorldView(openWorld(recipe), {
    renderer,
    scene: new THREE.Scene(),
    camera,
    viewDistance: 2000,
    post: false,
    quality: 'low',
    clouds: 0,
  });
  await view.ready();
  view.render();

  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  const { stats } = view;
  view.dispose();
  return {
    stats,
    picture: { width: WIDTH, height: HEIGHT, data: context.getImageData(0, 0, WIDTH, HEIGHT).data },
  };
}

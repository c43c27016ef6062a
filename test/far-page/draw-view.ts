import { openWorld } from 'karst';
import { loadGltf, WorldView } from 'karst/three';
import * as THREE from 'three/webgpu';

const [WIDTH, HEIGHT] = [128, 96];

/** One frame at full detail. `plantFiles` has the address of a glTF for some species. */
export async function drawView(renderer, { recipe, from, to, settings, plantFiles = {} }) {
  renderer.setSize(WIDTH, HEIGHT);
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 1, 5000);
  camera.position.set(...from);
  camera.lookAt(...to);
  const plantModels = {};
  for (const [name, url] of Object.entries(plantFiles)) plantModels[name] = (await loadGltf(url)).scene;
  let turns: string;
  const view = new WorldView(openWorld(recipe), {
    renderer,
    scene: new THREE.Scene(),
    camera,
    time: 0,
    plantModels,
    transcript: (frame) => {
      turns = frame;
    },
    ...settings,
  });
  await view.ready();
  view.render();

  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  const { stats } = view;
  view.dispose();
  return {
    stats,
    turns,
    picture: { width: WIDTH, height: HEIGHT, data: context.getImageData(0, 0, WIDTH, HEIGHT).data },
  };
}

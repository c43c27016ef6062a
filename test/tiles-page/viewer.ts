// Shows `baked/tileset.json` as a program that knows nothing of Karst would.
import { TilesRenderer } from '3d-tiles-renderer/three';
import { DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(innerWidth, innerHeight);
renderer.setClearColor('#ff00ff');
document.body.append(renderer.domElement);
document.body.style.margin = '0';

const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.5, 50_000);
const tiles = new TilesRenderer('baked/tileset.json');
tiles.manager.addHandler(/\.glb$/, new GLTFLoader(tiles.manager).setMeshoptDecoder(MeshoptDecoder));
tiles.setCamera(camera);
tiles.setResolutionFromRenderer(camera, renderer);
// A tileset has Z up.
tiles.group.rotation.x = -Math.PI / 2;

const sun = new DirectionalLight('white', 3);
sun.position.set(2, 3, 1);
const scene = new Scene().add(tiles.group, sun, new HemisphereLight('#cde', '#554', 1.5));

/** `loadProgress` will not do: it can read 1 while a tile passes from one queue to the next. */
function isBusy() {
  const { queued, downloading, parsing } = tiles.stats;
  return !tiles.root || queued + downloading + parsing > 0 || tiles.processNodeQueue.running;
}

/** Loads all that a pose needs. Returns the files drawn, and for each pixel from the bottom left whether it is. */
window.look = async ({ from, to, errorTarget }) => {
  tiles.errorTarget = errorTarget;
  camera.position.set(...from);
  camera.lookAt(...to);
  camera.updateMatrixWorld();
  scene.updateMatrixWorld();
  for (let calm = 0; calm < 5; calm = isBusy() ? 0 : calm + 1) {
    tiles.update();
    await new Promise(requestAnimationFrame);
  }
  renderer.render(scene, camera);

  const gl = renderer.getContext();
  const pixels = new Uint32Array(innerWidth * innerHeight);
  gl.readPixels(0, 0, innerWidth, innerHeight, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
  return {
    files: [...tiles.visibleTiles].map(({ content }) => content.uri),
    errors: [...tiles.visibleTiles].map(({ geometricError }) => geometricError),
    drawn: Array.from(pixels, (pixel) => Number(pixel !== 0xffff00ff)).join(''),
  };
};

// Scenes that the tests draw in a browser, on whichever back end it has.
import { openWorld } from 'karst';
import { ChunkBatch, GeometryPool, WorldView } from 'karst/three';
import * as THREE from 'three/webgpu';
import { markedHouse } from '../support/marked-house.ts';
import { tile } from '../support/tiles.ts';

const [WIDTH, HEIGHT] = [128, 96];

function createRenderer(parameters) {
  const renderer = new THREE.WebGPURenderer(parameters);
  renderer.setSize(WIDTH, HEIGHT);
  return renderer;
}

/** Must run in the task that drew the frame. */
function capture(renderer) {
  const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d');
  context.drawImage(renderer.domElement, 0, 0);
  return { width: WIDTH, height: HEIGHT, data: context.getImageData(0, 0, WIDTH, HEIGHT).data };
}

const backendOf = (renderer) => (renderer.backend.isWebGPUBackend ? 'WebGPU' : 'WebGL 2');

function plainMesh({ origin, positions, normals, indices }, material) {
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(indices, 1))
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3));
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...origin);
  return mesh;
}

/**
 * Draws overlapping tiles with no depth test, so that order shows. Each frame removes and adds tiles by number,
 * then draws two lists of them with two materials: once from the pool, and once as plain meshes.
 */
async function drawPoolFrames(frames) {
  const renderer = await createRenderer().init();
  const camera = new THREE.OrthographicCamera(0, 16, 12, 0, -1, 1);
  const materials = [
    new THREE.MeshNormalMaterial({ depthTest: false }),
    new THREE.MeshLambertMaterial({ color: 'orange', depthTest: false, transparent: true, opacity: 0.6 }),
  ];
  const litScene = () => new THREE.Scene().add(new THREE.DirectionalLight('white', 3));
  const tileNumber = (n) =>
    tile([(n % 12) * 1.125, Math.floor(n / 12) * 1.125, 0], 2 ** (n % 3), (n * 37) % 100);

  const pool = new GeometryPool(64);
  const pooled = new Map();
  const batches = materials.map((material) => new ChunkBatch(pool, material));
  batches[1].position.set(64, -32, 16);
  const pooledScene = litScene().add(...batches);

  const results = frames.map(({ remove = [], add = [], lists }) => {
    for (const n of remove) pool.remove(pooled.get(n));
    for (const n of add) pooled.set(n, pool.add(tileNumber(n)));
    const plainScene = litScene();
    lists.forEach((list, i) => {
      batches[i].setChunks(list.map((n) => pooled.get(n)));
      list.forEach((n, renderOrder) => {
        plainScene.add(Object.assign(plainMesh(tileNumber(n), materials[i]), { renderOrder }));
      });
    });
    const [fromPool, plain] = [pooledScene, plainScene].map((scene) => {
      renderer.render(scene, camera);
      return capture(renderer);
    });
    return { fromPool, plain, bytes: pool.bytes };
  });
  await renderer.dispose();
  return { backend: backendOf(renderer), results };
}

/**
 * The manual's snippet, with a red ball half sunk in the ground at y = 0 and a blue one buried in it. Then, in their
 * place, a sunken house from some poses.
 */
async function drawBalls({ recipe, parameters, poses }) {
  const renderer = createRenderer(parameters);
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.1, 200);
  camera.position.set(0, 2, 8);
  camera.lookAt(0, 0, 0);
  const balls = new THREE.Group();
  scene.add(balls);
  for (const [color, x, y] of [
    ['red', 0, 0],
    ['blue', 3, -1.5],
  ]) {
    const ball = new THREE.Mesh(new THREE.SphereGeometry(1), new THREE.MeshStandardMaterial({ color }));
    ball.position.set(x, y, 0);
    ball.castShadow = true;
    balls.add(ball);
  }

  const view = new WorldView(openWorld(recipe), {
    renderer,
    scene,
    camera,
    post: false,
    viewDistance: 60,
    quality: 'low',
    clouds: 0,
    tier: 'far',
  });
  await view.ready();
  const draw = () =>
    new Promise((resolve) => {
      renderer.setAnimationLoop(() => {
        view.render();
        renderer.setAnimationLoop(null);
        resolve(capture(renderer));
      });
    });
  // However slow the driver is, these frames follow one another closely.
  let now = performance.now();
  performance.now = () => (now += 0.01);
  const picture = await draw();

  // Three frames apart, so in one of them the far shadow map is kept while the near one is wiped.
  balls.visible = false;
  const without = [await draw()];
  balls.visible = true;
  await draw();
  await draw();
  balls.clear();
  without.push(await draw());
  delete performance.now;
  const linkProgram = WebGL2RenderingContext.prototype.linkProgram;
  let links = 0;
  WebGL2RenderingContext.prototype.linkProgram = function (program) {
    links++;
    linkProgram.call(this, program);
  };
  const fire = view.addEmitter({ kind: 'fire' });
  view.weather = 'snow';
  await draw();
  WebGL2RenderingContext.prototype.linkProgram = linkProgram;
  fire.remove();
  view.weather = 'clear';
  view.holdTime(0);

  view.addBuilding(markedHouse().translateY(-0.5));
  const ofHouse = [];
  for (const { from, to } of poses) {
    camera.position.set(...from);
    camera.lookAt(...to);
    ofHouse.push(await draw());
  }
  const reversed = camera.reversedDepth;
  view.dispose();
  await renderer.dispose();
  return { backend: backendOf(renderer), reversed, picture, without, links, ofHouse };
}

Object.assign(window, { drawPoolFrames, drawBalls });

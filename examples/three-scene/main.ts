// A world under a three.js scene that already has its own renderer, camera, controls and objects.
import { openWorld, presets } from 'karst';
import { WorldView } from 'karst/three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import * as THREE from 'three/webgpu';

// The scene, as it was without Karst.
const renderer = new THREE.WebGPURenderer({ antialias: true, reversedDepthBuffer: true });
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 20_000);
const controls = new OrbitControls(camera, document.body.appendChild(renderer.domElement));

const cloth = new THREE.MeshStandardMaterial({ color: 'orangered', flatShading: true });
const tent = new THREE.Mesh(new THREE.ConeGeometry(1.8, 2.6, 6).translate(0, 1.1, 0), cloth);
tent.castShadow = tent.receiveShadow = true;
scene.add(tent);

function fitToWindow(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', fitToWindow);
fitToWindow();

// The world lights the scene, and `view.render()` takes the place of `renderer.render(scene, camera)`.
const world = openWorld(presets.valley, { seed: 'mossy-hollow' });
const view = new WorldView(world, { renderer, scene, camera, hour: 16 });
renderer.setAnimationLoop(() => view.render());

// Queries need no mesh, so the tent can be pitched before any ground has been drawn.
function pitchTent(origin: THREE.Vector3, direction: THREE.Vector3): void {
  const hit = world.raycast(origin.toArray(), direction.toArray(), 2000);
  if (hit) tent.position.set(...hit.point);
}

const { from, to } = world.shot('meadow');
camera.position.set(...from);
camera.lookAt(...to);
pitchTent(camera.localToWorld(new THREE.Vector3(0, 5, -10)), new THREE.Vector3(0, -1, 0));
controls.target.copy(tent.position).y += 2;
controls.update();

addEventListener('dblclick', ({ clientX, clientY }) => {
  const pointer = new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  const caster = new THREE.Raycaster();
  caster.setFromCamera(pointer, camera);
  pitchTent(caster.ray.origin, caster.ray.direction);
});

// A co-op mining game: find the glowing gems, and dig them all out together.
import { Character, joinWorld, type Vec3 } from 'karst';
import { WorldView } from 'karst/three';
import { PointerLockControls } from 'three/addons/controls/PointerLockControls.js';
import * as THREE from 'three/webgpu';
import { gemsOf, PICK } from './game.ts';

const EYE_HEIGHT = 1.65;
const WALKING_SPEED = 4;

const client = await joinWorld(() => new WebSocket(`ws://${location.host}/mine`));
const { world } = client;

const renderer = new THREE.WebGPURenderer({ antialias: true, reversedDepthBuffer: true });
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 1000);
const controls = new PointerLockControls(camera, document.body.appendChild(renderer.domElement));
const view = new WorldView(world, { renderer, scene, camera, viewDistance: 150 });
const miner = new Character(world);

function fitToWindow(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', fitToWindow);
fitToWindow();

const held = new Set<string>();
addEventListener('keydown', ({ code }) => held.add(code));
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
const axis = (back: string, forth: string): number => Number(held.has(forth)) - Number(held.has(back));

// The dig shows at once, and is taken back if the host refuses it.
addEventListener('pointerdown', () => {
  if (!controls.isLocked) return controls.lock();
  const aim = camera.getWorldDirection(new THREE.Vector3());
  const hit = world.raycast(camera.position.toArray(), aim.toArray(), PICK.reach);
  if (hit) client.edit({ op: 'dig', shape: 'sphere', center: hit.point, radius: PICK.radius });
});

function showScore(): void {
  const gems = gemsOf(world);
  const mined = gems.filter(({ isMined }) => isMined).length;
  (document.getElementById('score') as HTMLElement).textContent =
    mined < gems.length ? `${mined} of ${gems.length} gems mined` : 'The mine is cleared!';
}
world.onEdit(showScore);
showScore();

const friends = new THREE.Group();
const figure = new THREE.Mesh(
  new THREE.CapsuleGeometry(0.3, 1.2).translate(0, 0.9, 0),
  new THREE.MeshStandardMaterial({ color: 'gold' }),
);
view.addModel(friends);
function showFriends(): void {
  const places = [...client.players.values()].map(({ position }): Vec3 => position);
  while (friends.children.length < places.length) friends.add(figure.clone());
  friends.remove(...friends.children.slice(places.length));
  for (const [index, place] of places.entries()) friends.children[index].position.set(...place);
}

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  const walk = new THREE.Vector3(axis('KeyA', 'KeyD'), 0, axis('KeyW', 'KeyS'));
  const velocity = walk.applyQuaternion(camera.quaternion).setY(0).setLength(WALKING_SPEED).toArray();
  miner.step(timer.update().getDelta(), { velocity, jump: held.has('Space') });
  camera.position.set(...miner.position).y += EYE_HEIGHT;
  client.setPresence({ position: miner.position });
  showFriends();
  view.render();
});

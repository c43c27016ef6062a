// Flies one view, with the settings given as JSON, and prints its figures likewise. The picture is tiny, since
// a software driver would take minutes over a large one.

import * as THREE from 'three/webgpu';
import { ChunkStream } from '../../dist/index.js';
import { createHeadlessRenderer } from '../../dist/node/index.js';
import { createFlight, fly } from './flight.js';
import { cpuMs, median, time } from './measure.js';
import { measureUnit } from './simplex.js';
import { GLIDE, open, routeOver, stutterOf, VIEW_DISTANCE } from './valley.js';

/** Frames are timed while the camera turns, so that each has its own culling to do. */
const TURN = { frames: 81, turnsAFrame: 1 / 1000 };

/**
 * What far ground adds after a teleport, with shaders compiled: the first frame, which is whole, and then the rest
 * of the tiles in view. `all` counts the GPU's work too, if the driver is a software one.
 */
async function measureTiles({ view, place, draw }, eye) {
  const unit = measureUnit();
  const costOfFrame = async () => {
    const start = cpuMs();
    const { cpuMs: main } = await draw();
    return { main: main / unit, all: (cpuMs() - start) / unit };
  };
  place(eye);
  const first = await costOfFrame();
  await view.ready();
  const rest = await costOfFrame();
  return { first, full: { main: first.main + rest.main, all: first.all + rest.all } };
}

/** The most triangles in any direction, and the bytes of the meshes and of the buffers, which exist twice. */
async function lookAround({ view, place, draw }, eye) {
  place(eye);
  await view.ready();
  let triangles = 0;
  for (let turns = 0; turns < 1; turns += 1 / 8) {
    place(eye, turns);
    triangles = Math.max(triangles, (await draw()).triangles);
  }
  return { triangles, bytes: view.stats.meshBytes + 2 * view.stats.bytes };
}

/** Without far ground, chunks stand in for the patches, about one for one. */
async function meshesAround(world, eye) {
  const stream = new ChunkStream(world, { viewDistance: VIEW_DISTANCE });
  stream.update(eye);
  await stream.ready();
  const meshes = [...stream.drawn.values(), ...stream.water.values()].map(({ mesh }) => mesh);
  stream.dispose();
  return meshes;
}

/** The main thread's time for a frame of each flight, and of an empty scene, over that of meshes with a simple material. */
async function compareWithMeshes(headless, flights, eye, meshes) {
  const material = new THREE.MeshLambertNodeMaterial();
  const scene = new THREE.Scene().add(new THREE.DirectionalLight(), new THREE.HemisphereLight());
  for (const mesh of meshes) {
    const geometry = new THREE.BufferGeometry()
      .setIndex(new THREE.BufferAttribute(mesh.indices, 1))
      .setAttribute('position', new THREE.BufferAttribute(mesh.positions, 3))
      .setAttribute(
        'normal',
        new THREE.BufferAttribute(mesh.normals ?? mesh.positions.map((_, i) => i % 3 === 1), 3),
      );
    const object = new THREE.Mesh(geometry, material);
    object.position.set(...mesh.origin);
    scene.add(object);
  }
  const [{ camera }] = flights;
  const plainly = (drawn) => async () => {
    let ms;
    await headless.frame(() => {
      ms = time(() => headless.renderer.render(drawn, camera));
    });
    return ms;
  };
  const rivals = [
    plainly(scene),
    ...flights.map(
      ({ draw }) =>
        async () =>
          (await draw()).cpuMs,
    ),
    plainly(new THREE.Scene()),
  ];
  const times = rivals.map(() => []);
  for (let frame = 0; frame < TURN.frames; frame++) {
    for (const { place } of flights) place(eye, frame * TURN.turnsAFrame);
    for (const [index, rival] of rivals.entries()) times[index].push(await rival());
  }
  for (const { geometry } of scene.children) geometry?.dispose();
  const [separate, ...others] = times.map(median);
  return others.map((ms) => (ms / separate).toFixed(2));
}

/** The main thread's time in `render` during a glide, uploads included. */
async function glideDrawing({ view, place, draw }, along) {
  place(along(0));
  await view.ready();
  await draw();
  const frames = [];
  for (let frame = 0; frame < GLIDE.frames; frame++) {
    place(along(frame * GLIDE.metresAFrame));
    frames.push((await draw()).cpuMs);
  }
  return stutterOf(frames);
}

const settings = JSON.parse(process.argv[2]);
const world = open();
const { eye, along } = routeOver(world);
const headless = await createHeadlessRenderer({ width: 64, height: 36, reversedDepthBuffer: true });
const baseline = process.memoryUsage.rss();

const flight = createFlight(headless, world, settings);
const far = await lookAround(flight, eye);
const drawing = await glideDrawing(flight, along);
const memory = await fly(flight, along, baseline);
const tiles = await measureTiles(flight, [eye[0] + 100_000, eye[1] + 300, eye[2]]);

const bare = createFlight(headless, world, { ...settings, ground: false, water: false });
for (const each of [flight, bare]) {
  await lookAround(each, eye);
  while ((await each.draw()).tilesMade > 0);
}
const [whole, landless, empty] = await compareWithMeshes(
  headless,
  [flight, bare],
  eye,
  await meshesAround(world, eye),
);
for (const { view } of [flight, bare]) view.dispose();

const short = createFlight(headless, world, { ...settings, viewDistance: VIEW_DISTANCE / 4 });
const near = await lookAround(short, eye);
short.view.dispose();
await headless.dispose();
const frame = { whole, landless, empty };
console.log(JSON.stringify({ far, near, drawing, memory, tiles, frame, adapter: headless.adapter }));

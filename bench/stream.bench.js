// Streams and draws `valley` with a 16 km view. The picture is tiny, since no figure here depends on its size.
import * as THREE from 'three/webgpu';
import { ChunkStream, openWorld, presets } from '../dist/index.js';
import { createHeadlessRenderer } from '../dist/node/index.js';
import { WorldView } from '../dist/three/index.js';
import { percentile, time } from './measure.js';
import { unitOfWork } from './simplex.js';

const VIEW_DISTANCE = 16_000;
const FLIGHT = { metres: 7000, legs: 14, altitude: 30 };
/** Thirty metres a second, at sixty frames a second. */
const GLIDE = { frames: 240, metresAFrame: 0.5 };
const MB = 1e6;

const open = () => openWorld(presets.valley, { seed: 7 });
const median = (samples) => percentile(samples, 0.5);
const nextTask = () => new Promise((resolve) => setImmediate(resolve));

/** Processor time on all threads, in milliseconds. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function measureUnit() {
  const samples = Array.from({ length: 41 }, (_, round) => {
    const start = cpuMs();
    unitOfWork(round);
    return cpuMs() - start;
  });
  return median(samples);
}

/** All the work of surveying, planning and meshing a place, from a world that has just been opened. */
async function measureWork(eye, farGround) {
  const before = measureUnit();
  const stream = new ChunkStream(open(), { viewDistance: VIEW_DISTANCE, workers: 0, farGround });
  const start = cpuMs();
  stream.update(eye);
  while (stream.drawn.size === 0) await nextTask();
  const first = cpuMs() - start;
  await stream.ready();
  const full = cpuMs() - start;
  const unit = (before + measureUnit()) / 2;
  const meshes = [...stream.drawn.values(), ...stream.water.values()].map(({ mesh }) => mesh);
  stream.dispose();
  return { first: first / unit, full: full / unit, meshes };
}

/** A view of the world, and ways to fly it. */
function createFlight(headless, world, viewDistance) {
  const camera = new THREE.PerspectiveCamera(60, 16 / 9, 0.1, 100_000);
  const view = new WorldView(world, {
    renderer: headless.renderer,
    scene: new THREE.Scene(),
    camera,
    viewDistance,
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

/** The main thread's time for a still frame, over that of the same chunks as a `Mesh` each, with a simpler material. Then the same for three.js's own fixed cost. */
async function compareWithMeshes(headless, { camera, draw }, meshes) {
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
  const [pooled, separate, empty] = [[], [], []];
  const nothing = new THREE.Scene();
  for (let frame = 0; frame < 41; frame++) {
    pooled.push((await draw()).cpuMs);
    await headless.frame(() => separate.push(time(() => headless.renderer.render(scene, camera))));
    await headless.frame(() => empty.push(time(() => headless.renderer.render(nothing, camera))));
  }
  for (const { geometry } of scene.children) geometry?.dispose();
  return [pooled, empty].map((frames) => (median(frames) / median(separate)).toFixed(2));
}

/** The median and the worst of some frames, and the mean time a frame that they spent above 1.2 × the median. */
function stutterOf(frames) {
  const typical = median(frames);
  const excess = frames.reduce((sum, ms) => sum + Math.max(0, ms - 1.2 * typical), 0) / frames.length;
  return [typical, Math.max(...frames), excess].map((ms) => ms.toFixed(1)).join(', ');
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

/** Its time between frames, in planning and in taking meshes in. Dawn polls, which would hide that, so nothing is drawn. */
async function glideStreaming(world, along) {
  const stream = new ChunkStream(world, { viewDistance: VIEW_DISTANCE, farGround: true });
  stream.update(along(0));
  await stream.ready();
  const frames = [];
  for (let frame = 0; frame < GLIDE.frames; frame++) {
    const before = performance.eventLoopUtilization();
    stream.update(along(frame * GLIDE.metresAFrame));
    await new Promise((resolve) => setTimeout(resolve, 1000 / 60));
    frames.push(performance.eventLoopUtilization(before).active);
  }
  stream.dispose();
  return stutterOf(frames);
}

/** The growth of the whole process, workers and software GPU included, at the end of each leg. */
async function fly({ view, place, draw }, along, baseline) {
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

export default async function bench() {
  const world = open();
  const eye = world.shot('vista').from;
  const along = (metres) => [
    eye[0],
    world.ground.heightAt(eye[0], eye[2] - metres) + FLIGHT.altitude,
    eye[2] - metres,
  ];
  const work = await measureWork(eye, true);
  const voxelWork = await measureWork(eye, false);
  const streaming = await glideStreaming(world, along);

  const headless = await createHeadlessRenderer({ width: 64, height: 36, reversedDepthBuffer: true });
  const baseline = process.memoryUsage.rss();
  const far = createFlight(headless, world, VIEW_DISTANCE);
  const farSize = await lookAround(far, eye);
  const drawing = await glideDrawing(far, along);
  const memory = await fly(far, along, baseline);
  const tiles = await measureTiles(far, [eye[0] + 100_000, eye[1] + 300, eye[2]]);
  await lookAround(far, eye);
  while ((await far.draw()).tilesMade > 0);
  // Without far ground, chunks stand in for the patches, about one for one.
  const cpuShare = await compareWithMeshes(headless, far, voxelWork.meshes);
  far.view.dispose();

  const near = createFlight(headless, world, VIEW_DISTANCE / 4);
  const nearSize = await lookAround(near, eye);
  near.view.dispose();
  await headless.dispose();

  const units = ({ main, all }, meshing = 0) =>
    `${Math.round(meshing + main)} (${Math.round(meshing + all)} with the driver)`;
  return [
    ['main thread a frame, over a Mesh a chunk', cpuShare[0], 0.25],
    ['the same for an empty scene', cpuShare[1]],
    ['triangles drawn, at most', farSize.triangles, 1_500_000],
    ['MB of meshes and buffers, in each half of 7 km', memory.chunks, 400],
    ['MB that the process grew, likewise', memory.process, 400],
    ['units to the first picture, of patches', units(tiles.first), 100],
    ['units until lakes and voxels join it', Math.round(work.first)],
    ['units to full detail', units(tiles.full, work.full), 1000],
    ['the same two, with no far ground', `${Math.round(voxelWork.first)}, ${Math.round(voxelWork.full)}`],
    ['triangles, over those of a 4 km view', (farSize.triangles / nearSize.triangles).toFixed(2), 1.5],
    ['memory, over that of a 4 km view', (farSize.bytes / nearSize.bytes).toFixed(2), 1.5],
    ['stutter in render: median, worst, excess, ms', drawing],
    ['stutter between frames, likewise', streaming],
    ['driver', headless.adapter],
  ].map(([measure, value, target = '']) => ({ measure, value, target }));
}

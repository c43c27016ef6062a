import { openWorld, presetNamed, presets } from 'karst';
import type { StudioLaunch } from 'karst/node';
import { loadMaterials, WorldView } from 'karst/three';
import { PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { type Address, readAddress, readLimits, writeAddress } from './address.ts';
import { FlyControls } from './fly-controls.ts';
import { FrameRate } from './frame-rate.ts';
import * as overlay from './overlay.ts';

/** Browsers limit how often a page may rewrite its URL, and figures that change faster cannot be read. */
const REPORT_INTERVAL_MS = 500;
/** After a stall, or a spell in a hidden tab, the camera moves by no more than this. */
const MAX_STEP_SECONDS = 0.5;
/** A device that is lost sooner than this after loading would only be lost again. */
const LEAST_RUN_MS = 10_000;

addEventListener('error', (event) => overlay.showError(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => overlay.showError(event.reason));

const { canvas, form, worldPicker, seedBox, shuffleButton, hourSlider } = overlay;
const launch: StudioLaunch = await (await fetch('launch.json')).json();
const { forceWebGL, viewDistance } = readLimits();
const materials = await loadMaterials(launch.materials ?? {});
const renderer = await startRenderer();
const scene = new Scene();
const camera = new PerspectiveCamera(60, 1, 0.1, 100_000);
const controls = new FlyControls(camera, canvas);
let current: { name: string; seed: string; view: WorldView } | undefined;
/** What the canvas shows, to compare with what it should. */
let lastDrawn = '';
const frameRate = new FrameRate();

/** three.js falls back to WebGL 2 by itself. `?webgl` forces that. */
async function startRenderer(): Promise<WebGPURenderer> {
  const renderer = new WebGPURenderer({ canvas, forceWebGL, antialias: true, reversedDepthBuffer: true });
  renderer.onDeviceLost = recover;
  return renderer.init().catch((cause) => {
    throw new Error('The studio needs WebGPU or WebGL 2, and this browser offers neither.', { cause });
  });
}

/** The address holds all of the studio's state, so a reload brings the same view back on a new device. */
function recover(): void {
  report();
  if (performance.now() > LEAST_RUN_MS) location.reload();
  else overlay.showError('The graphics device was lost. Reload the page to go on.');
}

/** Shows another world. If it cannot be opened, the last one stays. */
function open(address: Address): void {
  const { world: name = launch.world ?? 'valley', seed = launch.seed, hour = current?.view.hour } = address;
  const world = openWorld((name === launch.world && launch.recipe) || presetNamed(name), { seed });
  const pose = address.pose ?? world.shot('spawn');

  current?.view.dispose();
  current = undefined;
  controls.pose = pose;
  current = {
    name,
    seed: world.seed,
    view: new WorldView(world, { renderer, scene, camera, hour, viewDistance, materials }),
  };

  worldPicker.value = name;
  seedBox.value = current.seed;
  hourSlider.valueAsNumber = current.view.hour;
  overlay.clearError();
  overlay.showProgress(0);
  canvas.focus();
}

function fitToWindow(): void {
  renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  lastDrawn = '';
}

function bindControls(): void {
  const names = new Set([launch.world ?? [], Object.keys(presets)].flat());
  worldPicker.append(...[...names].map((name) => new Option(name)));

  const openChosen = (): void => open({ world: worldPicker.value, seed: seedBox.value || undefined });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    openChosen();
  });
  worldPicker.addEventListener('change', openChosen);
  shuffleButton.addEventListener('click', () => {
    seedBox.value = String(Math.floor(Math.random() * 1e6));
    openChosen();
  });
  hourSlider.addEventListener('input', () => {
    if (current) current.view.hour = hourSlider.valueAsNumber;
  });
  hourSlider.addEventListener('pointerup', () => canvas.focus());
  addEventListener('resize', fitToWindow);
}

/** Draws only while something changes, so that a still view costs no power. */
function runFrames(): void {
  let lastTime = performance.now();
  let wasDrawing = false;

  renderer.setAnimationLoop(() => {
    const seconds = (performance.now() - lastTime) / 1000;
    lastTime += seconds * 1000;
    controls.update(Math.min(seconds, MAX_STEP_SECONDS));
    if (wasDrawing) frameRate.add(seconds);
    if (!current) return;

    const { view } = current;
    const state = JSON.stringify([controls.pose, view.hour, view.progress]);
    wasDrawing = view.progress < 1 || state !== lastDrawn;
    if (!wasDrawing) return;
    view.render();
    overlay.showProgress(view.progress);
    lastDrawn = state;
  });
}

function report(): void {
  if (!current) return;
  const { name, seed, view } = current;
  const backend = 'isWebGPUBackend' in renderer.backend ? 'WebGPU' : 'WebGL 2';
  overlay.showStats(view, { fps: frameRate.read(), speed: controls.speed, backend });
  writeAddress({ world: name, seed, hour: view.hour, pose: controls.pose });
}

fitToWindow();
bindControls();
runFrames();
setInterval(report, REPORT_INTERVAL_MS);
open(readAddress());

import { openWorld, presetNamed, presets } from 'karst';
import type { StudioLaunch } from 'karst/node';
import {
  CellHelper,
  loadMaterials,
  QUALITIES,
  type Quality,
  WEATHERS,
  type WeatherKind,
  WorldView,
} from 'karst/three';
import { PerspectiveCamera, Scene, WebGPURenderer } from 'three/webgpu';
import { type Address, readAddress, readLimits, writeAddress } from './address.ts';
import { FlyControls } from './fly-controls.ts';
import { FrameRate } from './frame-rate.ts';
import { suitsAnimation } from './motion.ts';
import * as overlay from './overlay.ts';

/** Browsers limit how often a page may rewrite its URL, and figures that change faster cannot be read. */
const REPORT_INTERVAL_MS = 500;
/** After a stall, or a spell in a hidden tab, the camera moves by no more than this. */
const MAX_STEP_SECONDS = 0.5;
/** A device that is lost sooner than this after loading would only be lost again. */
const LEAST_RUN_MS = 10_000;
const FRAME_RATE = 60;
/** Metres within which a key opens or closes a door. */
const DOOR_REACH = 4;

addEventListener('error', (event) => overlay.showError(event.error ?? event.message));
addEventListener('unhandledrejection', (event) => overlay.showError(event.reason));

const { canvas, form, worldPicker, seedBox, shuffleButton, hourSlider } = overlay;
const { weatherPicker, qualityPicker, animateBox, cellsBox, freezeBox } = overlay;
const launch: StudioLaunch = await (await fetch('launch.json')).json();
const { forceWebGL, viewDistance } = readLimits();
const materials = await loadMaterials(launch.materials ?? {});
const renderer = await startRenderer();
const scene = new Scene();
const camera = new PerspectiveCamera(60, 1, 0.1, 100_000);
const controls = new FlyControls(camera, canvas);
let current: { name: string; seed: string; quality: Quality; view: WorldView; cells: CellHelper } | undefined;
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
  const { weather = current?.view.weather, quality = current?.quality ?? 'high' } = address;
  const world = openWorld((name === launch.world && launch.recipe) || presetNamed(name), { seed });
  const pose = address.pose ?? world.shot('spawn');

  current?.view.dispose();
  current?.cells.removeFromParent().dispose();
  current = undefined;
  controls.pose = pose;
  const settings = { hour, weather, quality, viewDistance, materials, frameRate: FRAME_RATE };
  const view = new WorldView(world, { renderer, scene, camera, ...settings });
  current = { name, seed: world.seed, quality, view, cells: new CellHelper(view) };
  scene.add(current.cells);

  worldPicker.value = name;
  seedBox.value = current.seed;
  hourSlider.valueAsNumber = current.view.hour;
  weatherPicker.value = view.weather;
  qualityPicker.value = quality;
  freezeBox.checked = false;
  overlay.clearError();
  overlay.showProgress(0);
  applyChoices();
}

/** Hands the view those controls that need no new one. */
function applyChoices(): void {
  canvas.focus();
  lastDrawn = '';
  if (!current) return;
  const { view, cells } = current;
  view.weather = weatherPicker.value as WeatherKind;
  view.holdTime(animateBox.checked ? undefined : 0);
  view.isCullingFrozen = freezeBox.checked;
  cells.visible = cellsBox.checked;
}

function useDoor(): void {
  const doors = current?.view.doors;
  const door = doors?.nearest(camera.position.toArray(), DOOR_REACH);
  if (door) doors?.setOpen(door.house, door.name, !doors.isOpen(door.house, door.name));
  lastDrawn = '';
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
  weatherPicker.append(...WEATHERS.map((name) => new Option(name)));
  qualityPicker.append(...QUALITIES.map((name) => new Option(name)));
  animateBox.checked = suitsAnimation(renderer);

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
  qualityPicker.addEventListener('change', () => {
    const quality = qualityPicker.value as Quality;
    open({ world: worldPicker.value, seed: current?.seed, pose: current && controls.pose, quality });
  });
  for (const control of [weatherPicker, animateBox, cellsBox, freezeBox])
    control.addEventListener('change', applyChoices);
  canvas.addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
    if (repeat || ctrlKey || metaKey) return;
    if (code === 'KeyV') cellsBox.click();
    if (code === 'KeyF') freezeBox.click();
    if (code === 'KeyO') useDoor();
  });
  addEventListener('resize', fitToWindow);
}

/** Unless it animates, it draws only while something changes, so that a still view costs no power. */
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
    wasDrawing = animateBox.checked || view.progress < 1 || state !== lastDrawn;
    if (!wasDrawing) return;
    view.render();
    overlay.showProgress(view.progress);
    lastDrawn = state;
  });
}

function report(): void {
  if (!current) return;
  const { name, seed, quality, view } = current;
  const backend = 'isWebGPUBackend' in renderer.backend ? 'WebGPU' : 'WebGL 2';
  overlay.showStats(view, { fps: frameRate.read(), speed: controls.speed, backend });
  writeAddress({ world: name, seed, hour: view.hour, weather: view.weather, quality, pose: controls.pose });
}

fitToWindow();
bindControls();
runFrames();
setInterval(report, REPORT_INTERVAL_MS);
open(readAddress());

// What the tests of far ground do in a browser, on whichever back end it has.
import * as THREE from 'three/webgpu';
import { drawView } from './draw-view.ts';
import { readFields } from './read-fields.ts';

const backendOf = (renderer) => (renderer.backend.isWebGPUBackend ? 'WebGPU' : 'WebGL 2');

const onRenderer = (scene) => async (argument) => {
  const renderer = await new THREE.WebGPURenderer().init();
  const results = await scene(renderer, argument);
  await renderer.dispose();
  return { backend: backendOf(renderer), results };
};

Object.assign(window, { readFields: onRenderer(readFields), drawView: onRenderer(drawView) });

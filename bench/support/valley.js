// The place, the flight and the measures that the streaming benchmarks share.

import { openWorld, presets } from '../../dist/index.js';
import { median } from './measure.js';

export const VIEW_DISTANCE = 16_000;
/** Thirty metres a second, at sixty frames a second. */
export const GLIDE = { frames: 240, metresAFrame: 0.5 };
const ALTITUDE = 30;

export const open = () => openWorld(presets.valley, { seed: 7 });
/** The vista's eye, and the places some metres along a flight from under it. */
export function routeOver(world) {
  const eye = world.shot('vista').from;
  const along = (metres) => [
    eye[0],
    world.ground.heightAt(eye[0], eye[2] - metres) + ALTITUDE,
    eye[2] - metres,
  ];
  return { eye, along };
}

/** The median and the worst of some frames, and the mean time a frame that they spent above 1.2 × the median. */
export function stutterOf(frames) {
  const typical = median(frames);
  const excess = frames.reduce((sum, ms) => sum + Math.max(0, ms - 1.2 * typical), 0) / frames.length;
  return [typical, Math.max(...frames), excess].map((ms) => ms.toFixed(1)).join(', ');
}

import { vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { TAU } from '../../math/turns.ts';

/** Waves in 64 m along X and Z. Being whole, they stay in place when the origin of float32 work moves. */
const GUST = vec2(3, 1).mul(TAU / 64);
const DOWNWIND = vec3(0.95, 0, 0.32);

/**
 * How far the wind pushes something, at most about 1, level and mostly downwind.
 *
 * @param phase From 0 to 1, to set it apart from its neighbours.
 * @param hertz Its own swing. It must repeat a whole number of times in the clock's period.
 */
export function swayAt(
  time: Node<'float'>,
  foot: Node<'vec3'>,
  phase: Node<'float'>,
  hertz: number,
): Node<'vec3'> {
  const gust = foot.xz
    .dot(GUST)
    .sub(time.mul(0.2 * TAU))
    .sin();
  const swing = time.mul(hertz).add(phase).mul(TAU);
  const push = gust.mul(0.35).add(swing.sin().mul(0.3)).add(0.35);
  return DOWNWIND.mul(push).add(DOWNWIND.zyx.mul(vec3(-0.2, 0, 0.2)).mul(swing.cos()));
}

/** How far the top of a tree, bush or herb is pushed, in metres. Small plants are the more pliant. */
export function bendOf(
  time: Node<'float'>,
  foot: Node<'vec3'>,
  height: Node<'float'>,
  turn: Node<'float'>,
): Node<'vec3'> {
  return swayAt(time, foot, turn, 0.3).mul(height.sqrt().mul(0.075));
}

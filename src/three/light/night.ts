import { hash, smoothstep, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** Stars lie in cells, this many to a radian. */
const CELLS = 110;

/** The radiance of the stars along a direction, and of a full moon. */
export function starsAndMoon(direction: Node<'vec3'>, toMoon: Node<'vec3'>): Node<'vec3'> {
  const place = direction.mul(CELLS).add(CELLS).toVar();
  const luck = hash(place.floor().dot(vec3(1, 2 * CELLS, 4 * CELLS ** 2))).toVar();
  const spot = smoothstep(0.05, 0.34, place.fract().distance(vec3(0.5))).oneMinus();
  const magnitude = smoothstep(0.9, 1, luck)
    .pow(14)
    .mul(0.5)
    .add(smoothstep(0.9, 1, luck).mul(0.02));
  const tint = vec3(0.8, 0.9, 1).add(vec3(0.2, 0, -0.3).mul(luck.mul(977).fract()));

  const fromMoon = direction.distance(toMoon).toVar();
  const moon = smoothstep(0.009, 0.011, fromMoon).oneMinus().mul(3).add(fromMoon.mul(-9).exp().mul(0.02));
  return tint
    .mul(spot.mul(magnitude))
    .add(vec3(0.85, 0.92, 1).mul(moon))
    .mul(smoothstep(0, 0.2, direction.y));
}

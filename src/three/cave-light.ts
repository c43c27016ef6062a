// Light that keeps caves legible: a warm lamp at the camera, and a faint cool fill.
import { color, positionView, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** The lamp's light leans this way, in view space: light from the eye itself would flatten every shape. */
const LAMP_LEAN = vec3(0.5, 0.22, 0);
/** Metres at which the lamp has lost half its strength. */
const LAMP_REACH = 11;
/** The fill comes mostly from this direction in the world, so that far walls differ by the way they face. */
const FILL_FROM = vec3(0.5, 0.8, 0.33);

const WRAP = 0.2;

/** A unit vector in view space, from the fragment to the lamp. */
export const lampDirection: Node<'vec3'> = LAMP_LEAN.sub(positionView.normalize()).normalize();

/** The lamp's light on a fragment that faces it. */
export const lampLight: Node<'vec3'> = color(0xffe9cc)
  .rgb.mul(1.45)
  .div(positionView.length().div(LAMP_REACH).pow(1.6).add(1));

/** The lamp on matte rock. Its light wraps round a little, or a floor, which it only grazes, would be all blotches. */
export function lampOn(normalView: Node<'vec3'>): Node<'vec3'> {
  return lampLight.mul(
    normalView
      .dot(lampDirection)
      .add(WRAP)
      .div(1 + WRAP)
      .max(0),
  );
}

export function fillLight(normalWorld: Node<'vec3'>): Node<'vec3'> {
  const facing = normalWorld.dot(FILL_FROM).mul(0.5).add(0.5);
  return color(0x9db4dc).rgb.mul(facing.mul(facing).mul(0.3).add(0.05));
}

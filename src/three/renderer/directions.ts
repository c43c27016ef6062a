// Turns directions, in shaders.
import { cameraViewMatrix, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** From the camera's axes to the world's. */
export const toWorld = (direction: Node<'vec3'>): Node<'vec3'> =>
  vec4(direction, 0).mul(cameraViewMatrix).xyz;

/** From the world's axes to the camera's. */
export const toView = (direction: Node<'vec3'>): Node<'vec3'> => cameraViewMatrix.mul(vec4(direction, 0)).xyz;

/** Turns +Z towards +X, by the angle that has this sine and cosine. */
export const turnedAboutY = (
  { x, y, z }: Node<'vec3'>,
  sine: Node<'float'>,
  cosine: Node<'float'>,
): Node<'vec3'> => vec3(x.mul(cosine).add(z.mul(sine)), y, z.mul(cosine).sub(x.mul(sine)));

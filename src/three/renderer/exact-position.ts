import { highpModelViewMatrix, positionLocal, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** Multiplies the model and view matrices in doubles, whatever `renderer.highPrecision` says. */
export const exactPositionView = (): Node<'vec3'> => highpModelViewMatrix.mul(vec4(positionLocal, 1)).xyz;

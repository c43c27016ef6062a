import { cameraWorldMatrix, positionView, renderGroup, uniform, vec4 } from 'three/tsl';
import { type Node, Vector3 } from 'three/webgpu';

/** The eye that light is worked out around. Shaders measure from it, which keeps them exact anywhere. */
export class Viewpoint {
  readonly eye = new Vector3();
  /** Zero, unless another camera is drawing the scene, such as a mirror's. */
  readonly #cameraFromEye = uniform(new Vector3())
    .setGroup(renderGroup)
    .onRenderUpdate(({ camera }, { value }) =>
      camera ? value.setFromMatrixPosition(camera.matrixWorld).sub(this.eye) : value,
    );

  /** From the eye to the fragment being shaded, along the world's axes. */
  readonly toFragment: Node<'vec3'> = cameraToFragment.add(this.#cameraFromEye);
}

/** From the camera to the fragment being shaded, along the world's axes. */
export const cameraToFragment: Node<'vec3'> = cameraWorldMatrix.mul(vec4(positionView, 0)).xyz;

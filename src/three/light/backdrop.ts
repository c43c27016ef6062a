import { cameraProjectionMatrixInverse, cameraWorldMatrix, positionGeometry, vec4 } from 'three/tsl';
import { BufferGeometry, Float32BufferAttribute, Mesh, type Node, NodeMaterial } from 'three/webgpu';
import { withRole } from '../frame/scenery.ts';

/**
 * One triangle that fills the screen before all else is drawn. It stands in for `scene.backgroundNode`, whose
 * mesh three.js r188 frees only for the first node that a scene ever had.
 */
export class Backdrop extends Mesh<BufferGeometry, NodeMaterial> {
  /** @param colorTowards Gives the colour seen along a unit vector in world space. */
  constructor(colorTowards: (direction: Node<'vec3'>) => Node<'vec3'>) {
    const corners = new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
    super(new BufferGeometry().setAttribute('position', corners), new NodeMaterial());

    // Halfway in depth is inside the clip volume on both back ends, in either depth direction.
    const clip = vec4(positionGeometry.xy, 0.5, 1);
    const ray = cameraWorldMatrix.mul(vec4(cameraProjectionMatrixInverse.mul(clip).xyz, 0)).xyz;
    this.material.vertexNode = clip;
    this.material.colorNode = colorTowards(ray.toVarying().normalize());
    this.material.setValues({ depthTest: false, depthWrite: false, fog: false, allowOverride: false });
    this.name = 'karst sky';
    withRole('sky', this);
    this.frustumCulled = false;
    this.renderOrder = Number.MIN_SAFE_INTEGER;
  }

  /** Its corners are not places in the scene, so no ray hits it. */
  override raycast(): void {}
}

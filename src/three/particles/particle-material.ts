// What emitters and weather share. A particle is a quad that keeps no state: the clock and its number say where it is.
import { hash, positionGeometry, vec3 } from 'three/tsl';
import { BufferAttribute, BufferGeometry, DoubleSide, type Node, NodeMaterial } from 'three/webgpu';

/** From -1 to 1 across the quad. */
export const corner = positionGeometry.xy;
/** The quad's place in its geometry. */
export const slot = positionGeometry.z;

/** Plain quads, since three.js r188 builds the shader again for each object that has instances. */
export function createQuads(count: number): BufferGeometry {
  const positions = new Float32Array(12 * count);
  const indices = new Uint32Array(6 * count);
  for (let quad = 0; quad < count; quad++) {
    positions.set([-1, -1, quad, 1, -1, quad, 1, 1, quad, -1, 1, quad], 12 * quad);
    indices.set(
      [0, 1, 2, 0, 2, 3].map((index) => 4 * quad + index),
      6 * quad,
    );
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
}

/** Three numbers from 0 to 1 that belong to a particle. Each of up to four `draw`s gives other ones. */
export function dice(id: Node<'float'>, draw: number): Node<'vec3'> {
  const [x, y, z] = [0, 1, 2].map((axis) => hash(id.mul(12).add(3 * draw + axis)));
  return vec3(x, y, z).toVar();
}

export class ParticleMaterial extends NodeMaterial {
  readonly #positionView: Node<'vec3'>;

  constructor(name: string, positionView: Node<'vec3'>, color: Node<'vec4'>) {
    super();
    this.#positionView = positionView;
    this.colorNode = color;
    this.setValues({
      name,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      allowOverride: false,
    });
  }

  override setupPositionView(): Node {
    return this.#positionView;
  }
}

import { attribute, Fn, instanceIndex, int, positionGeometry, uniform, vec2, vec4 } from 'three/tsl';
import {
  Float32BufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  NoBlending,
  type Node,
  NodeMaterial,
  OrthographicCamera,
  RenderTarget,
  type RenderTargetOptions,
  type WebGPURenderer,
} from 'three/webgpu';

/** The most tiles that one draw fills. */
export const BATCH_SIZE = 16;

/** One tile to fill. */
export interface TileJob {
  readonly slot: number;
  /** Metres along one of its patch's cells. */
  readonly cellSize: number;
}

/** What the shader of a pass knows. */
export interface TileTexel {
  /** The place of the tile's job in the batch. */
  readonly job: Node<'int'>;
  readonly cellSize: Node<'float'>;
  /** Whole texels from the tile's first, along X and Z. */
  readonly texel: Node<'vec2'>;
}

/** A square texture of square tiles, and the draw that fills some of them. */
export class TilePass {
  readonly target: RenderTarget;
  /** Texels along the side of a tile. */
  readonly texelsASide = uniform(1);

  readonly #tilesASide: number;
  readonly #jobs = new InstancedBufferAttribute(new Float32Array(3 * BATCH_SIZE), 3);
  readonly #mesh = new Mesh(new InstancedBufferGeometry(), new NodeMaterial());
  readonly #camera = new OrthographicCamera();

  constructor(tilesASide: number, format: RenderTargetOptions, shade: (texel: TileTexel) => Node<'vec4'>) {
    this.target = new RenderTarget(1, 1, { ...format, depthBuffer: false });
    this.#tilesASide = tilesASide;

    const { geometry, material } = this.#mesh;
    geometry
      .setIndex([0, 2, 1, 1, 2, 3])
      .setAttribute('position', new Float32BufferAttribute([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0], 3))
      .setAttribute('job', this.#jobs);
    this.#mesh.frustumCulled = false;

    const job = attribute<'vec3'>('job', 'vec3');
    const corner = positionGeometry.xy;
    const inTarget = job.xy.add(corner).div(tilesASide);
    material.vertexNode = vec4(inTarget.mul(vec2(2, -2)).add(vec2(-1, 1)), 0.5, 1);
    material.fragmentNode = Fn(() =>
      shade({
        job: int(instanceIndex),
        cellSize: job.z,
        texel: corner.mul(this.texelsASide).floor().toVar(),
      }),
    )();
    material.setValues({
      name: 'karst tiles',
      blending: NoBlending,
      depthTest: false,
      depthWrite: false,
      fog: false,
    });
  }

  get texels(): number {
    return this.target.width * this.target.height;
  }

  /** Sets the texels along the side of a tile. A change loses every tile, and compiles nothing. */
  resize(texelsASide: number): void {
    this.texelsASide.value = texelsASide;
    this.target.setSize(this.#tilesASide * texelsASide, this.#tilesASide * texelsASide);
  }

  /** The renderer must be set not to clear. It is left drawing to this pass's target. */
  fill(renderer: WebGPURenderer, jobs: readonly TileJob[]): void {
    const side = this.#tilesASide;
    this.#jobs.set(jobs.flatMap(({ slot, cellSize }) => [slot % side, Math.floor(slot / side), cellSize]));
    this.#jobs.needsUpdate = true;
    this.#mesh.geometry.instanceCount = jobs.length;
    renderer.setRenderTarget(this.target);
    renderer.render(this.#mesh, this.#camera);
  }

  dispose(): void {
    for (const resource of [this.target, this.#mesh.geometry, this.#mesh.material]) resource.dispose();
  }
}

// Punches, seals and clears. The stencil keeps them to the pixels where they are needed, so the order of the land
// does not matter, and depth stays true through every opening.
import {
  cameraFar,
  cameraNear,
  cameraProjectionMatrix,
  Discard,
  Fn,
  float,
  positionGeometry,
  vec4,
  viewZToLogarithmicDepth,
} from 'three/tsl';
import {
  AlwaysDepth,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  EqualStencilFunc,
  Mesh,
  type Node,
  NodeMaterial,
  type NodeMaterialParameters,
  NotEqualStencilFunc,
  ReplaceStencilOp,
  WebGLCoordinateSystem,
  type WebGPURenderer,
  ZeroStencilOp,
} from 'three/webgpu';
import type { Apertures } from '../../visibility/walk/apertures.ts';
import type { FrameEvent } from '../../visibility/walk/frame-record.ts';
import type { Submit } from './catcher.ts';

/** The other seven are the user's. */
const STENCIL_BIT = 0x80;
const OVERWRITES = { depthFunc: AlwaysDepth, depthWrite: true } as const;

export class Eraser {
  readonly mesh = new Mesh(
    new BufferGeometry().setAttribute('position', new BufferAttribute(new Float32Array(9), 3)),
  );
  readonly #range = { start: 0, count: 0, materialIndex: 0 };
  readonly #passes: Record<'mark' | 'unmark' | 'punch' | 'seal' | 'clear', NodeMaterial>;

  constructor(renderer: WebGPURenderer) {
    const own = openingDepth(() => depthAt(nearness.reciprocal().negate(), renderer));
    const far = openingDepth(() => float(renderer.reversedDepthBuffer ? 0 : 1));
    this.#passes = {
      mark: createPass(own, { stencilZPass: ReplaceStencilOp }),
      unmark: createPass(own, { stencilZPass: ZeroStencilOp }),
      punch: createPass(far, { ...OVERWRITES, stencilFunc: EqualStencilFunc, stencilZPass: ZeroStencilOp }),
      seal: createPass(own, {
        ...OVERWRITES,
        stencilFunc: NotEqualStencilFunc,
        stencilZPass: ReplaceStencilOp,
      }),
      clear: createPass(far, { ...OVERWRITES, stencilFunc: NotEqualStencilFunc, stencilFail: ZeroStencilOp }),
    };
  }

  /** Call before a frame's first `erase`. */
  load({ vertices, count }: Apertures): void {
    const { geometry } = this.mesh;
    let position = geometry.attributes.position as BufferAttribute;
    if (position.array !== vertices) {
      geometry.dispose();
      position = new BufferAttribute(vertices, 3);
      geometry.setAttribute('position', position);
    }
    position.clearUpdateRanges();
    position.addUpdateRange(0, 3 * count);
    position.needsUpdate = true;
  }

  erase({ kind, from, exitsFrom, to }: FrameEvent, submit: Submit): void {
    const { mark, unmark, punch, seal, clear } = this.#passes;
    if (kind === 'punch') {
      this.#draw(mark, from, exitsFrom, submit);
      this.#draw(unmark, exitsFrom, to, submit);
      this.#draw(punch, from, exitsFrom, submit);
    } else {
      this.#draw(mark, from, to, submit);
      this.#draw(seal, from, to, submit);
      this.#draw(clear, 0, 3, submit);
    }
  }

  rehearse(submit: Submit): void {
    for (const pass of Object.values(this.#passes)) this.#draw(pass, 0, 3, submit);
  }

  dispose(): void {
    for (const resource of [this.mesh.geometry, ...Object.values(this.#passes)]) resource.dispose();
  }

  #draw(material: NodeMaterial, from: number, to: number, submit: Submit): void {
    if (from === to) return;
    this.#range.start = from;
    this.#range.count = to - from;
    submit(this.mesh, this.mesh.geometry, material, this.#range);
  }
}

const nearness = positionGeometry.z.toVarying();

/** Depth is set for each pixel, since an opening may be nearer than the near plane, or pass through the eye. */
function openingDepth(depth: () => Node<'float'>): Node<'float'> {
  return Fn(() => {
    Discard(nearness.lessThanEqual(0));
    return depth().clamp();
  })();
}

function depthAt(viewZ: Node<'float'>, renderer: WebGPURenderer): Node<'float'> {
  if (renderer.logarithmicDepthBuffer) return viewZToLogarithmicDepth(viewZ, cameraNear, cameraFar);
  const clip = cameraProjectionMatrix.mul(vec4(0, 0, viewZ, 1));
  const depth = clip.z.div(clip.w);
  const isSigned = renderer.coordinateSystem === WebGLCoordinateSystem && !renderer.reversedDepthBuffer;
  return isSigned ? depth.mul(0.5).add(0.5) : depth;
}

function createPass(depthNode: Node<'float'>, state: NodeMaterialParameters): NodeMaterial {
  const material = new NodeMaterial();
  material.name = 'karst aperture';
  material.vertexNode = vec4(positionGeometry.xy, 0.5, 1);
  material.fragmentNode = vec4(0);
  material.depthNode = depthNode;
  material.setValues({
    colorWrite: false,
    depthWrite: false,
    side: DoubleSide,
    fog: false,
    allowOverride: false,
    stencilWrite: true,
    stencilRef: STENCIL_BIT,
    stencilFuncMask: STENCIL_BIT,
    stencilWriteMask: STENCIL_BIT,
    ...state,
  });
  return material;
}

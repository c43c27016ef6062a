// What has been drawn when the water's turn comes, which it refracts and mirrors.
import { cameraFar, cameraNear, depthToViewZ, Fn, float, screenUV, viewportTexture } from 'three/tsl';
import {
  type Camera,
  DepthFormat,
  DepthStencilFormat,
  DepthTexture,
  FloatType,
  LinearFilter,
  type Node,
  type NodeFrame,
  type Texture,
  UnsignedInt248Type,
  UnsignedIntType,
  ViewportDepthTextureNode,
} from 'three/webgpu';

/** A copy must have its source's format, and that of three.js r188 has neither a stencil nor reversed depth's floats. */
class DepthCopy extends ViewportDepthTextureNode {
  override updateReference(frame: NodeFrame): Texture {
    const copy = super.updateReference(frame) as Texture;
    const { renderer } = frame as Required<NodeFrame> & { renderer: object };
    const target = renderer.getRenderTarget();
    const hasStencil = target?.stencilBuffer ?? renderer.stencil;
    const integers = hasStencil ? UnsignedInt248Type : UnsignedIntType;
    copy.format = target?.depthTexture?.format ?? (hasStencil ? DepthStencilFormat : DepthFormat);
    copy.type = target?.depthTexture?.type ?? (renderer.reversedDepthBuffer ? FloatType : integers);
    return copy;
  }
}

/** Colour and depth are copied once in a render, and only if water is drawn in it. */
export class Behind {
  readonly #color = viewportTexture();
  readonly #depth = new DepthCopy(screenUV, null, new DepthTexture());

  constructor() {
    this.#color.value.setValues({ minFilter: LinearFilter, magFilter: LinearFilter });
  }

  colorAt(uv: Node<'vec2'>): Node<'vec3'> {
    return this.#color.sample(uv).level(float(0)).rgb;
  }

  /** Metres ahead of the camera's plane. The sky is at its `far`. */
  distanceAt(uv: Node<'vec2'>): Node<'float'> {
    const depth = this.#depth.sample(uv).level(float(0)).x;
    return Fn(({ camera }) => depthToViewZ(depth, cameraNear, cameraFar, camera as Camera).negate())();
  }

  dispose(): void {
    for (const node of [this.#color, this.#depth]) node.dispose();
  }
}

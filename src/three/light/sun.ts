import { normalWorld } from 'three/tsl';
import { DirectionalLight, DirectionalLightNode, type Node } from 'three/webgpu';

class SunNode extends DirectionalLightNode {
  override setupDirect(
    ...parameters: Parameters<DirectionalLightNode['setupDirect']>
  ): ReturnType<DirectionalLightNode['setupDirect']> {
    const direct = super.setupDirect(...parameters);
    const visibility = (this.light as Sun).visibility(normalWorld).toVar();
    return direct && { ...direct, lightColor: (direct.lightColor as Node<'vec3'>).mul(visibility) };
  }
}

/** A directional light that shades every lit material, whatever `receiveShadow` and `renderer.shadowMap` say. */
export class Sun extends DirectionalLight {
  /** The share of it that reaches the fragment being shaded, which faces along `normal` in the world. */
  readonly visibility: (normal: Node<'vec3'>) => Node<'float'>;

  constructor(visibility: Sun['visibility']) {
    super();
    this.name = 'karst sun';
    this.visibility = visibility;
  }
}

Sun.registerNode(SunNode);

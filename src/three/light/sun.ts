import { normalWorld } from 'three/tsl';
import {
  DirectionalLight,
  DirectionalLightNode,
  type LightingModel,
  type Material,
  type Node,
} from 'three/webgpu';

/** What a `Sun` adds to the fragment being shaded. Directions are unit vectors in the world. */
export interface Daylight {
  /** The share of the sun that reaches it. */
  sunVisibility(normal: Node<'vec3'>, material: Material | null): Node<'float'>;
  /** The light of the sky on a matte surface. */
  irradiance(normal: Node<'vec3'>): Node<'vec3'>;
  /** The sky as a surface of some roughness mirrors it. */
  radiance(direction: Node<'vec3'>, roughness: Node<'float'>): Node<'vec3'>;
}

/** A material may let only a share of the sun reach it, besides what shadows take. */
export interface SunShaded {
  sunShareNode?: Node<'float'>;
}

class SunNode extends DirectionalLightNode {
  override setupDirect(
    builder: Parameters<DirectionalLightNode['setupDirect']>[0],
  ): ReturnType<DirectionalLightNode['setupDirect']> {
    const { daylight } = this.light as Sun;
    const { irradiance, lightingModel } = builder.context as LightingContext;
    irradiance.addAssign(daylight.irradiance(normalWorld));
    lightingModel.indirectRadiance(
      (direction, roughness) => daylight.radiance(direction, roughness),
      builder,
    );

    const direct = super.setupDirect(builder);
    const visibility = daylight
      .sunVisibility(normalWorld, builder.material)
      .mul((builder.material as SunShaded).sunShareNode ?? 1)
      .toVar();
    return direct && { ...direct, lightColor: (direct.lightColor as Node<'vec3'>).mul(visibility) };
  }
}

interface LightingContext {
  readonly irradiance: Node<'vec3'>;
  readonly lightingModel: LightingModel;
}

/**
 * A directional light that brings the sky's light with it. It shades every lit material, whatever `receiveShadow`
 * and `renderer.shadowMap` say, and leaves `scene.environment` to the user.
 */
export class Sun extends DirectionalLight {
  readonly daylight: Daylight;

  constructor(daylight: Daylight) {
    super();
    this.name = 'karst sun';
    this.daylight = daylight;
  }
}

Sun.registerNode(SunNode);

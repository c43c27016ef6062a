import {
  cameraViewMatrix,
  diffuseColor,
  normalView,
  roughness,
  specularColor,
  specularColorBlended,
  specularF90,
  vec3,
  vec4,
} from 'three/tsl';
import {
  type AnalyticLightNode,
  DirectionalLight,
  type Light,
  type LightingModelDirectInput,
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  PhysicalLightingModel,
} from 'three/webgpu';
import { fillLight, lampOn } from './cave-light.ts';
import { exactPositionView, seenThroughAir } from './chunk-material.ts';
import { type GroundInputs, groundSurface } from './ground-surface.ts';
import type { Murk } from './murk.ts';
import type { NoiseVolumes } from './noise-volumes.ts';

/** Physically based lighting in which the sun stays out of caves, while lamps that the user carries in still shine. */
class ShelteredLighting extends PhysicalLightingModel {
  readonly #daylight: Node<'float'>;

  constructor(daylight: Node<'float'>) {
    super();
    this.#daylight = daylight;
  }

  override direct(input: LightingModelDirectInput, builder: NodeBuilder): void {
    const isSun = (input.lightNode as AnalyticLightNode<Light>).light instanceof DirectionalLight;
    const lightColor = input.lightColor as Node<'vec3'>;
    // Direct sun ends nearer to a cave's mouth than the light of the sky does.
    super.direct(
      { ...input, lightColor: isSun ? lightColor.mul(this.#daylight.pow3()) : lightColor },
      builder,
    );
  }
}

/** Lights the ground with the scene's lights, as far as daylight reaches. */
export class GroundMaterial extends MeshStandardNodeMaterial {
  readonly #daylightNode: Node<'float'>;
  readonly #murk: Murk;

  constructor(volumes: NoiseVolumes, murk: Murk, inputs?: GroundInputs) {
    super();
    this.#murk = murk;
    const { albedo, normalWorld, glow, daylight } = groundSurface(volumes, inputs);
    this.name = 'karst ground';
    this.#daylightNode = daylight;
    this.colorNode = albedo;
    this.roughness = 0.9;
    this.normalNode = cameraViewMatrix.mul(vec4(normalWorld, 0)).xyz;
    this.aoNode = daylight;
    this.emissiveNode = diffuseColor.rgb
      .mul(lampOn(normalView).add(fillLight(normalWorld)))
      .mul(daylight.oneMinus().pow2())
      .add(glow);
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  /** Rough ground hides most of its own glancing reflections. With all of them, it looks like plastic. */
  override setupSpecular(): void {
    specularF90.assign(roughness.oneMinus().mul(2).clamp(0.1, 1));
    specularColor.assign(vec3(specularF90.mul(0.04)));
    specularColorBlended.assign(specularColor);
  }

  override setupLightingModel(): PhysicalLightingModel {
    return new ShelteredLighting(this.#daylightNode);
  }

  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    return seenThroughAir(lit, (clear) => super.setupFog(builder, clear), this.#daylightNode, this.#murk);
  }
}

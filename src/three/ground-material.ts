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
import type { Tier } from '../stream/tiers.ts';
import { fillLight, lampOn } from './cave-light.ts';
import { exactPositionView } from './chunk-material.ts';
import { type GroundInputs, type GroundSurface, groundSurface } from './ground-surface.ts';
import type { GroundLook } from './materials/ground-look.ts';
import type { Murk } from './murk.ts';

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
  readonly #surface: GroundSurface;

  constructor(look: GroundLook, murk: Murk, tier: Tier, inputs?: GroundInputs) {
    super();
    this.#murk = murk;
    const surface = groundSurface(look, look.onlyTier ?? tier, inputs);
    const { normalWorld, glow, daylight } = surface;
    this.#surface = surface;
    this.name = 'karst ground';
    this.#daylightNode = daylight;
    this.roughnessNode = surface.roughness;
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

  /** With a `colorNode`, three.js r188 would work out the whole surface for shadow maps too, to learn its alpha. */
  override setupDiffuseColor(builder: NodeBuilder): void {
    super.setupDiffuseColor(builder);
    this.#surface.shade();
    diffuseColor.assign(vec4(this.#surface.albedo, 1));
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
    return this.#murk.overLit(lit, (clear) => super.setupFog(builder, clear), this.#daylightNode);
  }
}

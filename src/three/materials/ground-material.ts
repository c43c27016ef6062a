import {
  diffuseColor,
  roughness,
  specularColor,
  specularColorBlended,
  specularF90,
  vec3,
  vec4,
} from 'three/tsl';
import {
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  type PhysicalLightingModel,
} from 'three/webgpu';
import type { Tier } from '../../stream/far/tiers.ts';
import { ShelteredLighting } from '../dark/cave-light.ts';
import { toView } from '../renderer/directions.ts';
import { exactPositionView } from '../renderer/exact-position.ts';
import type { Murk } from '../water/murk.ts';
import type { GroundLook } from './ground-look.ts';
import { type GroundInputs, type GroundSurface, groundSurface } from './ground-surface.ts';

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
    this.normalNode = toView(normalWorld);
    this.aoNode = daylight;
    this.emissiveNode = diffuseColor.rgb.mul(murk.air.fillOn(normalWorld, daylight)).add(glow);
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
    specularF90.assign(roughness.oneMinus().mul(2).pow2().clamp(0.02, 1));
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

import { cameraViewMatrix, diffuseColor, normalView, vec4 } from 'three/tsl';
import {
  type AnalyticLightNode,
  DirectionalLight,
  type Light,
  type LightingModelDirectInput,
  MeshLambertNodeMaterial,
  type Node,
  type NodeBuilder,
  PhongLightingModel,
} from 'three/webgpu';
import { fillLight, lampOn } from './cave-light.ts';
import { exactPositionView, seenThroughAir } from './chunk-material.ts';
import { type GroundInputs, groundSurface } from './ground-surface.ts';
import type { Murk } from './murk.ts';
import type { NoiseVolumes } from './noise-volumes.ts';

/** Matte lighting in which the sun stays out of caves, while lamps that the user carries in still shine. */
class ShelteredLighting extends PhongLightingModel {
  readonly #daylight: Node<'float'>;

  constructor(daylight: Node<'float'>) {
    super(false);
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
export class GroundMaterial extends MeshLambertNodeMaterial {
  readonly #daylightNode: Node<'float'>;
  readonly #murk: Murk;

  constructor(volumes: NoiseVolumes, murk: Murk, inputs?: GroundInputs) {
    super();
    this.#murk = murk;
    const { albedo, normalWorld, glow, daylight } = groundSurface(volumes, inputs);
    this.name = 'karst ground';
    this.#daylightNode = daylight;
    this.colorNode = albedo;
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

  override setupLightingModel(): PhongLightingModel {
    return new ShelteredLighting(this.#daylightNode);
  }

  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    return seenThroughAir(lit, (clear) => super.setupFog(builder, clear), this.#daylightNode, this.#murk);
  }
}

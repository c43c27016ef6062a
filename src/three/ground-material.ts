import {
  cameraViewMatrix,
  color,
  diffuseColor,
  highpModelViewMatrix,
  mix,
  normalView,
  positionLocal,
  positionView,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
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
import { groundSurface } from './ground-surface.ts';
import type { NoiseVolumes } from './noise-volumes.ts';

/** The lamp hangs off to one side, in view space: light from the eye itself would flatten every shape. */
const LAMP_POSITION = vec3(0.9, 0.7, 0.3);
/** Metres at which the lamp has lost half its strength. */
const LAMP_REACH = 14;

/** Light that keeps caves legible: a warm lamp at the camera, and a faint cool fill that is stronger on floors. */
function caveLight(normalWorld: Node<'vec3'>): Node<'vec3'> {
  const toLamp = LAMP_POSITION.sub(positionView);
  const falloff = toLamp.length().div(LAMP_REACH).pow(1.5).add(1).reciprocal();
  const lamp = color(0xfff4e4).mul(normalView.dot(toLamp.normalize()).max(0)).mul(falloff);
  const fill = color(0xa8b8d8).mul(normalWorld.y.mul(0.08).add(0.17));
  return lamp.mul(0.9).add(fill);
}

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

  constructor(volumes: NoiseVolumes) {
    super();
    const { albedo, normalWorld, glow, daylight } = groundSurface(volumes);
    this.name = 'karst ground';
    this.#daylightNode = daylight;
    this.colorNode = albedo;
    this.normalNode = cameraViewMatrix.mul(vec4(normalWorld, 0)).xyz;
    this.aoNode = daylight;
    this.emissiveNode = diffuseColor.rgb
      .mul(caveLight(normalWorld))
      .mul(daylight.oneMinus().pow2())
      .add(glow);
  }

  /** Multiplies the model and view matrices in doubles, whatever `renderer.highPrecision` says. */
  override setupPositionView(): Node {
    return highpModelViewMatrix.mul(vec4(positionLocal, 1)).xyz;
  }

  override setupLightingModel(): PhongLightingModel {
    return new ShelteredLighting(this.#daylightNode);
  }

  /** Haze is sunlit air, so a cave has none, unless it is so far off that it must be seen from outdoors. */
  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    const clear = lit.toVar();
    const haziness = smoothstep(100, 400, positionView.length()).max(this.#daylightNode);
    return mix(clear, super.setupFog(builder, clear) as Node<'vec4'>, haziness);
  }
}

// How surfaces are lit where daylight ends.
import {
  type AnalyticLightNode,
  DirectionalLight,
  type Light,
  type LightingModelDirectInput,
  type Node,
  type NodeBuilder,
  PhysicalLightingModel,
} from 'three/webgpu';

/** A light's colour at a fragment. Direct sun ends nearer to a cave's mouth than the light of the sky does. */
export function sheltered(
  { lightNode, lightColor }: LightingModelDirectInput,
  daylight: Node<'float'>,
): Node<'vec3'> {
  const color = lightColor as Node<'vec3'>;
  return isSun(lightNode) ? color.mul(daylight.pow3()) : color;
}

export const isSun = (lightNode: Node): boolean =>
  (lightNode as AnalyticLightNode<Light>).light instanceof DirectionalLight;

/** Physically based lighting in which the sun stays out of caves, while lamps still shine there. */
export class ShelteredLighting extends PhysicalLightingModel {
  readonly #daylight: Node<'float'>;

  constructor(daylight: Node<'float'>) {
    super();
    this.#daylight = daylight;
  }

  override direct(input: LightingModelDirectInput, builder: NodeBuilder): void {
    super.direct({ ...input, lightColor: sheltered(input, this.#daylight) }, builder);
  }
}

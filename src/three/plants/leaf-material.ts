import {
  diffuseColor,
  interleavedGradientNoise,
  mix,
  normalView,
  positionViewDirection,
  screenCoordinate,
  smoothstep,
  vec3,
} from 'three/tsl';
import {
  DoubleSide,
  type LightingModelDirectInput,
  MeshLambertNodeMaterial,
  type Node,
  NodeMaterial,
  PhongLightingModel,
} from 'three/webgpu';
import { toView } from '../renderer/directions.ts';
import { exactPositionView } from '../renderer/exact-position.ts';

type Float = Node<'float'>;

/** One pixel of a plant. */
export interface Leaf {
  readonly position: Node<'vec3'>;
  /** Linear. If it has an alpha, that cuts the leaf out. */
  readonly color: Node<'vec3'> | Node<'vec4'>;
  /** In the world's axes. It is not turned round on back faces. */
  readonly normal: Node<'vec3'>;
  /** The shares of the sky's light, and of the sun's, that get past what shadow maps do not show. */
  readonly sky: Float;
  readonly sun: Float;
  /** 1 for a leaf, which light shines through, less for needles, and 0 for wood or stone. */
  readonly thinness: Float;
}

/** Multisampling spreads an edge over the alphas just above this. */
export const ALPHA_CUT = 0.4;
/** Light that has been through a leaf is yellower. */
const THROUGH_LEAF = vec3(1.25, 1.2, 0.55);
const WRAP = 0.35;

/** From 0 to 1, evenly over any few pixels. */
export const dither: Float = interleavedGradientNoise(screenCoordinate.xy);

/** The share of the sun that gets into a crown where no shadow map shows its inside, going by the sky that does. */
export function sunInCrown(sky: Float, thinness: Float): Float {
  return mix(1, smoothstep(0.28, 0.95, sky).mul(0.82).add(0.06), thinness.sign());
}

/** A factor on a plant's colour. Only 64 turns are told apart, which is all that an impostor knows. */
export function tintOf(turn: Float): Node<'vec3'> {
  const draw = turn.mul(64).floor();
  return mix(vec3(0.86, 0.98, 1.08), vec3(1.22, 1.06, 0.84), draw.mul(0.618).fract()).mul(
    draw.mul(0.277).fract().mul(0.45).add(0.78),
  );
}

class LeafLighting extends PhongLightingModel {
  readonly #leaf: Leaf;

  constructor(leaf: Leaf) {
    super(false);
    this.#leaf = leaf;
  }

  override direct({ lightDirection, lightColor, reflectedLight }: LightingModelDirectInput): void {
    const { thinness, sun } = this.#leaf;
    const toLight = lightDirection as Node<'vec3'>;
    const wrap = thinness.mul(WRAP);
    const front = normalView.dot(toLight).add(wrap).div(wrap.add(1)).max(0);
    const through = positionViewDirection
      .dot(toLight)
      .mul(-0.5)
      .add(0.5)
      .pow3()
      .mul(0.5)
      .add(0.1)
      .mul(thinness);
    const light = THROUGH_LEAF.mul(through)
      .add(front)
      .mul(sun)
      .mul(lightColor as Node<'vec3'>);
    (reflectedLight.directDiffuse as Node<'vec3'>).addAssign(light.mul(diffuseColor.rgb.div(Math.PI)));
  }
}

/** Lights plants, impostors and grass alike, so that one can turn into another. */
export class LeafMaterial extends MeshLambertNodeMaterial {
  readonly #leaf: Leaf;

  constructor(name: string, leaf: Leaf) {
    super({ name, side: DoubleSide });
    this.#leaf = leaf;
    this.positionNode = leaf.position;
    this.colorNode = leaf.color;
    this.normalNode = toView(leaf.normal).normalize();
    // A leaf takes the sky's light on both its faces.
    this.aoNode = leaf.sky.mul(leaf.thinness.mul(0.5).add(1));
  }

  /** Cuts it out by its colour's alpha, and draws only the pixels that `isShown` holds for. */
  cutOut(isShown: Node<'bool'>): this {
    return Object.assign(this, { maskNode: isShown, alphaTest: ALPHA_CUT, alphaToCoverage: true });
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  override setupLightingModel(): PhongLightingModel {
    return new LeafLighting(this.#leaf);
  }
}

/** What a shadow map needs of a plant. */
export function casterMaterial(name: string, position: Node<'vec3'>, alpha: Float): NodeMaterial {
  const nodes = { positionNode: position, maskNode: alpha.greaterThan(0.5) };
  return Object.assign(new NodeMaterial(), { name, side: DoubleSide, shadowSide: DoubleSide, ...nodes });
}

// Any number of point lights as one light of three.js's. Shaders loop over a list of the nearest, so lamps come and
// go with no compilation, and cost next to nothing while there are none.
import { If, Loop, NodeUpdateType, positionView, renderGroup, uniform, uniformArray } from 'three/tsl';
import {
  AnalyticLightNode,
  type Camera,
  type Color,
  Light,
  type LightsNode,
  type NodeBuilder,
  type NodeFrame,
  Vector3,
  Vector4,
} from 'three/webgpu';

/** A point of light in the world. */
export interface Glow {
  readonly position: Vector3;
  /** Its colour, times its intensity in candela. */
  readonly power: Color;
  /** Metres at which its light ends. */
  distance: number;
  /** Metres within which its light stops growing, as that of a body so large would. */
  radius: number;
}

/** The most that shine at once. */
export const MAX_LAMPS = 16;
/** Lamps fade out over this share of the way from the nearest to the first that is left out. */
const FADE = 0.3;

const scratch = new Vector3();

export class LampLight extends Light {
  /** For each lamp: its place in view space and its distance, then its power and the square of its radius. */
  readonly rows = uniformArray<'vec4'>(
    Array.from({ length: 2 * MAX_LAMPS }, () => new Vector4()),
    'vec4',
  ).setGroup(renderGroup);
  readonly length = uniform(0, 'int').setGroup(renderGroup);

  readonly #most: number;
  readonly #eye = new Vector3();
  #shining: readonly Glow[] = [];

  constructor(most: number) {
    super();
    this.name = 'karst lamps';
    this.#most = most;
  }

  /** Takes those nearest to the eye, whichever way it looks. It sorts the list, and keeps it until the next call. */
  choose(glows: Glow[], eye: Vector3): void {
    this.#eye.copy(eye);
    this.#shining = glows.sort(this.#byGap);
    this.length.value = Math.min(glows.length, this.#most);
  }

  /** Writes the rows for a camera. Its matrix is applied in doubles, which keeps lamps exact anywhere. */
  face({ matrixWorldInverse }: Camera): void {
    const [glows, most] = [this.#shining, this.#most];
    const rows = this.rows.array as Vector4[];
    const end = glows.length > most ? this.#gapTo(glows[most]) : Infinity;
    for (let i = 0; i < this.length.value; i++) {
      const { position, power, distance, radius } = glows[i];
      const fade = FADE * (end - this.#gapTo(glows[0]));
      const share = fade > 0 && fade < Infinity ? Math.min((end - this.#gapTo(glows[i])) / fade, 1) : 1;
      const { x, y, z } = scratch.copy(position).applyMatrix4(matrixWorldInverse);
      rows[2 * i].set(x, y, z, distance);
      rows[2 * i + 1].set(power.r * share, power.g * share, power.b * share, radius * radius);
    }
  }

  /** One that reaches far counts as nearer. */
  #gapTo({ position, distance }: Glow): number {
    return position.distanceTo(this.#eye) - distance / 2;
  }

  readonly #byGap = (a: Glow, b: Glow): number => this.#gapTo(a) - this.#gapTo(b);
}

class LampLightNode extends AnalyticLightNode<LampLight> {
  override updateType = NodeUpdateType.RENDER;

  override update({ camera }: NodeFrame): undefined {
    if (camera) this.light?.face(camera);
  }

  override setup(builder: NodeBuilder): undefined {
    const { rows, length } = this.light as LampLight;
    const { lightsNode, context } = builder as NodeBuilder & {
      lightsNode: LightsNode;
      context: { reflectedLight: Record<string, { toStack(): void }> };
    };
    // They are declared where they are first used, which must not be inside the loop.
    context.reflectedLight.directDiffuse.toStack();
    context.reflectedLight.directSpecular.toStack();
    Loop(length, ({ i }) => {
      const place = rows.element(i.mul(2)).toVar();
      const toLamp = place.xyz.sub(positionView).toVar();
      const squared = toLamp.lengthSq().toVar();
      const left = squared.div(place.w.pow2()).pow2().oneMinus().toVar();
      If(left.greaterThan(0), () => {
        const power = rows.element(i.mul(2).add(1));
        lightsNode.setupDirectLight(builder, this, {
          lightDirection: toLamp.normalize().toVar(),
          lightColor: power.rgb.mul(left.pow2().div(squared.add(power.w))).toVar(),
        });
      });
    });
  }
}

LampLight.registerNode(LampLightNode);

import {
  attribute,
  diffuseColor,
  float,
  mx_noise_vec3,
  normalGeometry,
  positionGeometry,
  varying,
  vec3,
} from 'three/tsl';
import {
  MeshStandardNodeMaterial,
  type Node,
  type NodeBuilder,
  type PhysicalLightingModel,
} from 'three/webgpu';
import { toView, turnedAboutY } from '../renderer/directions.ts';
import { exactPositionView } from '../renderer/exact-position.ts';
import type { Murk } from '../water/murk.ts';
import { ShelteredLighting } from './cave-light.ts';

/** For each instance: its foot and its height, which is negative if it hangs; then its turn and its colour. */
const [place, pose] = ['place', 'pose'].map((name) => attribute<'vec4'>(name, 'vec4'));
/** For each vertex: its tone and its glow. */
const look = attribute<'vec2'>('look', 'vec2');

/** What hangs is this much slimmer. */
const HANGING_WIDTH = 0.65;
/** How far dripstone strays from its axis, as a share of its height, and the streaks to a metre along each axis. */
const CROOK = 0.015;
const GRAIN = vec3(16, 6, 16);
/** Props stand only where no daylight reaches. */
const NO_DAYLIGHT = float(0);

export class PropMaterial extends MeshStandardNodeMaterial {
  readonly #murk: Murk;

  constructor(murk: Murk) {
    super({ name: 'karst props', roughness: 0.55 });
    this.#murk = murk;
    const angle = pose.x.mul(2 * Math.PI);
    const [sine, cosine, up] = [angle.sin(), angle.cos(), place.w.sign()];
    // Turning it over, and not mirroring it, keeps its triangles facing outwards.
    const posed = (local: Node<'vec3'>): Node<'vec3'> =>
      turnedAboutY(local, sine, cosine).mul(vec3(up, up, 1));
    const width = pose.x
      .mul(37)
      .fract()
      .mul(0.4)
      .add(up.lessThan(0).select(HANGING_WIDTH - 0.2, 0.8));
    const shaped = positionGeometry.mul(vec3(width, 1, width)).mul(place.w.abs());
    // What does not glow is stone, which is crooked, and streaked by the water that built it.
    const stoniness = look.y.sign().oneMinus();
    const wave = positionGeometry.y.mul(7).add(angle.mul(13));
    const crook = vec3(wave.sin(), 0, wave.mul(1.7).cos()).mul(place.w.abs().mul(stoniness).mul(CROOK));
    const grain = mx_noise_vec3(varying(shaped.add(angle).mul(GRAIN)))
      .mul(varying(stoniness))
      .toVar();
    const normal = varying(posed(normalGeometry)).normalize().add(grain.mul(0.7)).normalize().toVar();

    this.positionNode = posed(shaped.add(crook)).add(place.xyz);
    this.normalNode = toView(normal);
    this.colorNode = varying(pose.yzw.mul(look.x)).mul(grain.x.mul(0.7).add(1));
    this.aoNode = NO_DAYLIGHT;
    const facets = normal
      .dot(vec3(0.5, 0.3, 0.8))
      .mul(0.35)
      .add(0.8);
    this.emissiveNode = diffuseColor.rgb.mul(murk.air.fillOn(normal).add(varying(look.y).mul(facets)));
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  override setupLightingModel(): PhysicalLightingModel {
    return new ShelteredLighting(NO_DAYLIGHT);
  }

  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    return this.#murk.overLit(lit, (clear) => super.setupFog(builder, clear), NO_DAYLIGHT);
  }
}

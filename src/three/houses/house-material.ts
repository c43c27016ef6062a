// The one material of all houses. Every geometry is instanced, a lone house's too, so they share one shader.

import {
  attribute,
  color,
  diffuseColor,
  Fn,
  highpModelViewMatrix,
  int,
  ivec2,
  mix,
  normalGeometry,
  normalLocal,
  positionGeometry,
  renderGroup,
  smoothstep,
  texture,
  textureLoad,
  uniform,
  uv,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { MeshStandardNodeMaterial, type Node } from 'three/webgpu';
import { turnedAboutY } from '../renderer/directions.ts';
import { exactPositionView } from '../renderer/exact-position.ts';
import { createPaletteTexture, PALETTE_COUNT, TEXELS_PER_FINISH } from './palettes.ts';
import { createPatternTexture, PATTERN_NAMES } from './patterns.ts';

export const CANDLELIGHT: Node<'vec3'> = color(0xffd4a0).rgb;
export const FIRELIGHT: Node<'vec3'> = color(0xffb878).rgb;
/** What dirt and moss leave of a colour. */
const GRIME = vec3(0.45, 0.47, 0.36);
/** Stains repeat over this many metres, which hides the repeats of the patterns. */
const STAIN_METRES = 9;

/** For each instance: its offset and style, and where it faces. */
const place = attribute<'vec4'>('place', 'vec4');
const facing = attribute<'vec2'>('facing', 'vec2');
/** For each vertex: the light of sky, candles and fire, and its finish. */
const baked = attribute<'vec4'>('baked', 'vec4');
const grain = attribute<'vec3'>('grain', 'vec3');

const faced = (local: Node<'vec3'>): Node<'vec3'> => turnedAboutY(local, facing.x, facing.y);
const inView = (direction: Node<'vec3'>): Node<'vec3'> =>
  varying(highpModelViewMatrix.mul(vec4(faced(direction), 0)).xyz);

/** A mesh that is a lone house gives its style as `userData.style`. */
export class HouseMaterial extends MeshStandardNodeMaterial {
  readonly #patterns = createPatternTexture();
  readonly #palettes = createPaletteTexture();
  readonly #albedo: Node<'vec3'>;
  readonly #flicker = uniform(1).setGroup(renderGroup);

  constructor() {
    super();
    this.name = 'karst houses';
    this.positionNode = Fn(() => {
      normalLocal.assign(faced(normalGeometry));
      return faced(positionGeometry).add(place.xyz);
    })();

    const style = uniform(0)
      .onObjectUpdate(({ object }) => object?.userData.style ?? 0)
      .add(place.w);
    const [first, second, surface] = [0, 1, 2].map((texel) =>
      varying(
        textureLoad(
          this.#palettes,
          ivec2(int(baked.w).mul(TEXELS_PER_FINISH).add(texel), int(style.mul(PALETTE_COUNT))),
        ),
      ),
    );
    const across = normalGeometry.cross(grain);
    const metres = varying(uv().add(style.mul(vec2(61, 37))));
    const pattern = texture(this.#patterns, metres.mul(second.w))
      .depth(int(first.w.add(0.5)))
      .toVar();
    const stain = texture(this.#patterns, metres.div(STAIN_METRES)).depth(
      int(PATTERN_NAMES.indexOf('daub')),
    ).a;

    // Multisampling reads a little beyond a triangle's edge, where light may fall below zero.
    const light = varying(baked.xyz).max(0).toVar();
    // Rain splashes the foot of what stands under the open sky.
    const damp = smoothstep(0, 1.3, varying(positionGeometry.y).add(stain.sub(0.5)))
      .oneMinus()
      .mul(light.x.sub(0.9).max(0));
    const grime = smoothstep(0.4, 0.8, stain).mul(surface.z).add(damp.mul(6));
    const wear = mix(vec3(1), GRIME, grime);
    this.#albedo = mix(first.rgb, second.rgb, pattern.a).mul(pattern.b.mul(2).mul(wear));

    const slope = pattern.rg.mul(2).sub(1);
    this.normalNode = inView(normalGeometry)
      .sub(inView(grain).mul(slope.x))
      .sub(inView(across).mul(slope.y))
      .normalize();
    this.roughnessNode = surface.x;
    this.aoNode = light.x.min(1);
    const fire = FIRELIGHT.mul(light.z).add(surface.y).mul(this.#flicker);
    this.emissiveNode = diffuseColor.rgb.mul(CANDLELIGHT.mul(light.y).add(fire));
  }

  /** Sets the time that fires flicker by. */
  set seconds(seconds: number) {
    this.#flicker.value =
      1 + 0.07 * Math.sin(7.3 * seconds) + 0.06 * Math.sin(11.9 * seconds) * Math.sin(2.3 * seconds);
  }

  /** With a `colorNode`, three.js r188 would read the patterns for shadow maps too, to learn their alpha. */
  override setupDiffuseColor(): void {
    diffuseColor.assign(vec4(this.#albedo, 1));
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  override dispose(): void {
    this.#patterns.dispose();
    this.#palettes.dispose();
    super.dispose();
  }
}

import {
  Fn,
  float,
  If,
  int,
  Loop,
  renderGroup,
  smoothstep,
  texture,
  uniform,
  uniformArray,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  DepthTexture,
  DoubleSide,
  GreaterEqualCompare,
  LessEqualCompare,
  LinearFilter,
  Matrix3,
  NoBlending,
  type Node,
  type Object3D,
  OrthographicCamera,
  RenderTarget,
  Scene,
  Vector3,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { drawAside } from '../renderer/draw-aside.ts';
import { SnappedCascade, SUNWARD_REACH, SunFrame } from './cascades.ts';
import type { Caster } from './caster.ts';
import { ExactMaterial } from './exact-material.ts';

/** A cascade fades into the next from this share of its reach. */
const FADE_FROM = 0.8;
/** In texels. A surface is looked up this far along its normal and towards the sun, so that it never shades itself. */
const BIAS = { normal: 1.6, sunward: 0.4 };
/** Four filtered comparisons this many texels from a point make a tent three texels wide. */
const TAPS = [-0.55, 0.55].flatMap((x) => [-0.55, 0.55].map((y) => [x, y] as const));

const offset = new Vector3();

/** Whether an object, or anything under it, casts a shadow. three.js would cull and sort all else for each cascade. */
function hasCaster(object: Object3D): boolean {
  return object.visible && (object.castShadow || object.children.some(hasCaster));
}

/** three.js hands a material with this flag the shape and the holes of each material that it overrides. */
class CasterMaterial extends ExactMaterial {
  readonly isShadowPassMaterial = true;

  constructor() {
    super();
    this.setValues({ name: 'karst casters', blending: NoBlending, fog: false });
    this.colorNode = vec4(0, 0, 0, 1);
  }
}

/**
 * The sun's cascaded shadow maps, side by side in one texture. three.js's own cascades follow the view's direction,
 * work in float32 world positions, and see only what the camera was given.
 */
export class ShadowMaps {
  /** Metres from the eye at which the last cascade ends. */
  readonly reach: number;

  readonly #renderer: WebGPURenderer;
  readonly #frame = new SunFrame();
  readonly #cascades: readonly SnappedCascade[];
  readonly #depths = new DepthTexture(1, 1);
  readonly #target = new RenderTarget(1, 1, { count: 0, depthTexture: this.#depths });
  readonly #camera = new OrthographicCamera();
  /** Lists the casters, and the scene's branches that have any, as its children without adopting them. */
  readonly #stage = new Scene();
  readonly #material = new CasterMaterial();

  readonly #toFrame = uniform(new Matrix3()).setGroup(renderGroup);
  readonly #texels = uniform(0).setGroup(renderGroup);
  /** For each cascade: its centre from the eye across and up the map, its texel's width, and its reach. */
  readonly #placements: Vector4[];
  readonly #placementNodes;

  /** @param reaches Each cascade's radius in metres, smallest first. */
  constructor(renderer: WebGPURenderer, reaches: readonly number[]) {
    this.reach = reaches[reaches.length - 1];
    this.#renderer = renderer;
    this.#cascades = reaches.map((reach, index) => new SnappedCascade(index, reach, this.#frame));
    this.#placements = reaches.map((reach) => new Vector4(0, 0, 1, reach));
    this.#placementNodes = uniformArray<'vec4'>(this.#placements, 'vec4').setGroup(renderGroup);
    this.#depths.minFilter = this.#depths.magFilter = LinearFilter;
    this.#stage.name = 'karst shadows';
    this.#stage.overrideMaterial = this.#material;
    this.#stage.matrixWorldAutoUpdate = false;
  }

  /** Sets the texels along the side of each map. Call it once the renderer has started, and before any frame. */
  resize(texels: number): void {
    if (texels === this.#texels.value) return;
    this.#texels.value = texels;
    this.#depths.compareFunction = this.#renderer.reversedDepthBuffer
      ? GreaterEqualCompare
      : LessEqualCompare;
    this.#target.setSize(texels * this.#cascades.length, texels);
    this.#renderer.initRenderTarget(this.#target);
  }

  /** Draws the casters, and whatever has `castShadow` in the scene on one of the layers in `layerMask`. */
  draw(scene: Object3D, casters: readonly Caster[], eye: Vector3, toSun: Vector3, layerMask: number): void {
    const renderer = this.#renderer;
    this.#frame.aim(toSun);
    this.#toFrame.value.setFromMatrix4(this.#frame.basis).transpose();
    this.#camera.layers.mask = layerMask;
    this.#stage.children = [...scene.children.filter(hasCaster), ...casters.map(({ casters }) => casters)];
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();

    drawAside(renderer, this.#target, () => {
      renderer.setRenderObjectFunction(this.#drawIfCasting);
      for (const cascade of this.#cascades) {
        this.#place(cascade, eye);
        for (const caster of casters) {
          caster.cast(cascade);
          caster.casters.updateMatrixWorld();
        }
        renderer.render(this.#stage, this.#camera);
        // The first clear took the whole texture.
        renderer.autoClear = false;
      }
    });
  }

  /** The share of the sun that reaches a surface `fromEye`. It is 1 past the last cascade. For fragment shaders. */
  visibility(fromEye: Node<'vec3'>, normal: Node<'vec3'>): Node<'float'> {
    return Fn(() => {
      const distance = fromEye.length().toVar();
      const position = this.#toFrame.mul(fromEye).toVar();
      const lift = this.#toFrame
        .mul(normal)
        .mul(BIAS.normal)
        .add(vec3(0, 0, BIAS.sunward))
        .toVar();
      const lit = float(0).toVar();
      const unclaimed = float(1).toVar();
      Loop({ start: int(0), end: int(this.#cascades.length), type: 'int' }, ({ i }) => {
        const placement = this.#placementNodes.element(i).toVar();
        const share = smoothstep(FADE_FROM, 1, distance.div(placement.w)).oneMinus().mul(unclaimed).toVar();
        If(share.greaterThan(0), () => {
          lit.addAssign(this.#filter(position.add(lift.mul(placement.z)), placement, i).mul(share));
          unclaimed.subAssign(share);
        });
      });
      return lit.add(unclaimed);
    })();
  }

  dispose(): void {
    for (const resource of [this.#target, this.#material]) resource.dispose();
  }

  #filter(position: Node<'vec3'>, placement: Node<'vec4'>, index: Node<'int'>): Node<'float'> {
    const texelUv = vec2(1 / this.#cascades.length, 1).div(this.#texels);
    const fromMiddle = position.xy.sub(placement.xy).div(placement.z).mul(vec2(1, -1));
    const uv = fromMiddle
      .add(vec2(float(index).add(0.5), 0.5).mul(this.#texels))
      .mul(texelUv)
      .toVar();
    const nearness = position.z.add(placement.w).div(placement.w.mul(2).add(SUNWARD_REACH));
    const depth = (this.#renderer.reversedDepthBuffer ? nearness : nearness.oneMinus()).toVar();
    const depths = texture(this.#depths);
    return TAPS.map(([x, y]) => depths.sample(uv.add(texelUv.mul(vec2(x, y)))).compare(depth).x)
      .reduce((sum, tap) => sum.add(tap))
      .div(TAPS.length);
  }

  #place(cascade: SnappedCascade, eye: Vector3): void {
    const texels = this.#texels.value;
    cascade.follow(eye, texels);
    const { index, center, reach, halfWidth, texelMetres } = cascade;
    const { right, up, toSun, basis } = this.#frame;
    offset.subVectors(center, eye);
    this.#placements[index].set(offset.dot(right), offset.dot(up), texelMetres, reach);
    this.#target.viewport.set(index * texels, 0, texels, texels);

    const camera = this.#camera;
    camera.position.copy(center).addScaledVector(toSun, reach + SUNWARD_REACH);
    camera.quaternion.setFromRotationMatrix(basis);
    camera.left = camera.bottom = -halfWidth;
    camera.right = camera.top = halfWidth;
    camera.near = 0;
    camera.far = 2 * reach + SUNWARD_REACH;
    camera.updateProjectionMatrix();
  }

  readonly #drawIfCasting: WebGPURenderer['renderObject'] = (
    object,
    scene,
    camera,
    geometry,
    material,
    ...rest
  ) => {
    if (!object.castShadow) return;
    // Left to itself, three.js casts with back faces alone, which lets light through sheets and under boxes.
    const { shadowSide } = material;
    material.shadowSide ??= DoubleSide;
    this.#renderer.renderObject(object, scene, camera, geometry, material, ...rest);
    material.shadowSide = shadowSide;
  };
}

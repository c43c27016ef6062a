import {
  Fn,
  float,
  If,
  int,
  Loop,
  positionGeometry,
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
  AlwaysDepth,
  DepthTexture,
  DoubleSide,
  GreaterEqualCompare,
  Group,
  LessEqualCompare,
  LinearFilter,
  Matrix3,
  Mesh,
  NoBlending,
  type Node,
  NodeMaterial,
  type Object3D,
  OrthographicCamera,
  PlaneGeometry,
  RenderTarget,
  Scene,
  Vector3,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { drawAside } from '../renderer/draw-aside.ts';
import { ExactMaterial } from '../renderer/exact-position.ts';
import { rehearse } from '../renderer/rehearse.ts';
import { SnappedCascade, SUNWARD_REACH, SunFrame, texelShareOf } from './cascades.ts';
import type { Caster } from './caster.ts';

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

/** Clears one map. A clear of the renderer's takes the whole texture. */
function createWiper(farthest: Node<'float'>): Mesh<PlaneGeometry, NodeMaterial> {
  const material = new NodeMaterial();
  material.vertexNode = vec4(positionGeometry.xy, farthest, 1);
  material.fragmentNode = vec4(0);
  material.setValues({ name: 'karst shadow wiper', allowOverride: false, fog: false, side: DoubleSide });
  material.setValues({ depthFunc: AlwaysDepth, blending: NoBlending });
  const wiper = new Mesh(new PlaneGeometry(2, 2), material);
  wiper.layers.enableAll();
  return Object.assign(wiper, { castShadow: true, frustumCulled: false });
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
  readonly #farthest = uniform(1);
  readonly #wiper = createWiper(this.#farthest);
  /** It sorts the wiper before anything in a group of the user's. */
  readonly #wiping = Object.assign(new Group().add(this.#wiper), { renderOrder: -Infinity });
  #turn = 0;
  /** Whether every map must be drawn in the next frame. */
  #isOutdated = true;

  readonly #toFrame = uniform(new Matrix3()).setGroup(renderGroup);
  readonly #texels = uniform(0).setGroup(renderGroup);
  /** A texel's width, as a share of its cascade's reach. */
  readonly #texelShare = uniform(0).setGroup(renderGroup);
  /** For each cascade: its centre from the eye, across and up the map and towards the sun, and its reach. */
  readonly #placements: Vector4[];
  readonly #placementNodes;

  /** @param reaches Each cascade's radius in metres, smallest first. */
  constructor(renderer: WebGPURenderer, reaches: readonly number[]) {
    this.reach = reaches[reaches.length - 1];
    this.#renderer = renderer;
    this.#cascades = reaches.map((reach, index) => new SnappedCascade(index, reach, this.#frame));
    this.#placements = reaches.map((reach) => new Vector4(0, 0, 0, reach));
    this.#placementNodes = uniformArray<'vec4'>(this.#placements, 'vec4').setGroup(renderGroup);
    this.#depths.minFilter = this.#depths.magFilter = LinearFilter;
    this.#stage.name = 'karst shadows';
    this.#stage.overrideMaterial = this.#material;
    this.#stage.matrixWorldAutoUpdate = false;
    this.#wiping.layers.enableAll();
  }

  /** Sets the texels along the side of each map. Call it once the renderer has started, and before any frame. */
  resize(texels: number): void {
    if (texels === this.#texels.value) return;
    this.#texels.value = texels;
    this.#texelShare.value = texelShareOf(texels);
    this.#farthest.value = this.#renderer.reversedDepthBuffer ? 0 : 1;
    this.outdate();
    this.#depths.compareFunction = this.#renderer.reversedDepthBuffer
      ? GreaterEqualCompare
      : LessEqualCompare;
    this.#target.setSize(texels * this.#cascades.length, texels);
    this.#renderer.initRenderTarget(this.#target);
  }

  /** Has the next `draw` draw every map. */
  outdate(): void {
    this.#isOutdated = true;
  }

  /**
   * Draws the casters, and whatever has `castShadow` in the scene on one of the layers in `layerMask`. The nearest map
   * is drawn each time, and the rest take turns for as long as they serve.
   */
  draw(scene: Object3D, casters: readonly Caster[], eye: Vector3, toSun: Vector3, layerMask: number): void {
    const renderer = this.#renderer;
    this.#frame.aim(toSun);
    this.#toFrame.value.setFromMatrix4(this.#frame.basis).transpose();
    this.#camera.layers.mask = layerMask;
    const turns = Math.max(this.#cascades.length - 1, 2);
    this.#turn = (this.#turn + 1) % turns;
    const due = this.#cascades.filter(
      (cascade) =>
        this.#isOutdated || cascade.index === 0 || cascade.index === this.#turn + 1 || !cascade.serves(eye),
    );
    const isWhole = due.length === this.#cascades.length;
    this.#isOutdated = false;
    this.#stage.children = [...scene.children.filter(hasCaster), ...casters.map(({ casters }) => casters)];
    if (!isWhole) this.#stage.children.unshift(this.#wiping);
    if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();

    drawAside(renderer, this.#target, () => {
      renderer.setRenderObjectFunction(this.#drawIfCasting);
      for (const cascade of due) {
        this.#place(cascade, eye);
        for (const caster of casters) {
          caster.cast(cascade);
          caster.casters.updateMatrixWorld();
        }
        renderer.autoClear = isWhole && cascade.index === 0;
        renderer.render(this.#stage, this.#camera);
      }
    });
    for (const { index, center, reach } of this.#cascades) {
      offset.subVectors(center, eye).applyMatrix3(this.#toFrame.value);
      this.#placements[index].set(offset.x, offset.y, offset.z, reach);
    }
  }

  /** Builds the shaders with which some meshes cast. Resolves when they have been compiled. */
  rehearse(meshes: readonly Object3D[]): Promise<unknown> {
    const renderer = this.#renderer;
    // The wiper's pipeline must never be late, so it is really drawn.
    this.#stage.children = [this.#wiping, ...meshes];
    this.#camera.layers.enableAll();
    this.outdate();
    const render = (): void => {
      renderer.setRenderObjectFunction(this.#drawIfCasting);
      renderer.autoClear = false;
      renderer.render(this.#stage, this.#camera);
    };
    return rehearse(renderer, meshes, () => drawAside(renderer, this.#target, render));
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
          lit.addAssign(this.#filter(position.sub(placement.xyz), lift, placement.w, i).mul(share));
          unclaimed.subAssign(share);
        });
      });
      return lit.add(unclaimed);
    })();
  }

  dispose(): void {
    for (const resource of [this.#target, this.#material, this.#wiper.geometry, this.#wiper.material])
      resource.dispose();
  }

  #filter(
    fromCenter: Node<'vec3'>,
    lift: Node<'vec3'>,
    reach: Node<'float'>,
    index: Node<'int'>,
  ): Node<'float'> {
    const texel = reach.mul(this.#texelShare).toVar();
    const position = fromCenter.add(lift.mul(texel)).toVar();
    const texelUv = vec2(1 / this.#cascades.length, 1).div(this.#texels);
    const fromMiddle = position.xy.div(texel).mul(vec2(1, -1));
    const uv = fromMiddle
      .add(vec2(float(index).add(0.5), 0.5).mul(this.#texels))
      .mul(texelUv)
      .toVar();
    const nearness = position.z.add(reach).div(reach.mul(2).add(SUNWARD_REACH));
    const depth = (this.#renderer.reversedDepthBuffer ? nearness : nearness.oneMinus()).toVar();
    const depths = texture(this.#depths);
    return TAPS.map(([x, y]) => depths.sample(uv.add(texelUv.mul(vec2(x, y)))).compare(depth).x)
      .reduce((sum, tap) => sum.add(tap))
      .div(TAPS.length);
  }

  #place(cascade: SnappedCascade, eye: Vector3): void {
    const texels = this.#texels.value;
    cascade.follow(eye, texels);
    const { index, center, reach, halfWidth } = cascade;
    const { toSun, basis } = this.#frame;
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

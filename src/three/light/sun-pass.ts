import {
  Fn,
  float,
  If,
  ivec2,
  normalWorldGeometry,
  renderGroup,
  screenCoordinate,
  select,
  textureLoad,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import {
  type Camera,
  Color,
  type Material,
  type Mesh,
  NoBlending,
  type Node,
  type NodeMaterial,
  type Object3D,
  RedFormat,
  RenderTarget,
  Scene,
  WebGLCoordinateSystem,
  type WebGPURenderer,
} from 'three/webgpu';
import { drawAside } from '../renderer/draw-aside.ts';
import { ExactMaterial } from '../renderer/exact-position.ts';

/** Neither sun nor shade. It marks the pixels that the pass has no answer for. */
const UNSURE = new Color(0.5, 0.5, 0.5);

/** How far a filter's sum may be from 0 or 1 by rounding alone. */
const ROUNDING = 1e-6;

/** Full shade, full sun, or unsure. A byte would round a faint penumbra to either, and antialiasing magnify that. */
function verdictOn(share: Node<'float'>): Node<'float'> {
  return Fn(() => {
    const lit = share.toVar();
    return lit
      .step(ROUNDING)
      .add(lit.step(1 - ROUNDING))
      .mul(UNSURE.r);
  })();
}

export interface SunPassOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly isOn: boolean;
  /** The share of the sun that things and mountains let through to the fragment being shaded. */
  visibility(normal: Node<'vec3'>): Node<'float'>;
}

/**
 * Draws the ground before the frame, into one byte of sun visibility a pixel and into the frame's own depth. The
 * ground's costly shader then runs once a pixel, and seldom reads a shadow map.
 */
export class SunPass {
  readonly #options: SunPassOptions;
  readonly #target = new RenderTarget(1, 1, { format: RedFormat, stencilBuffer: true });
  /** Lists the ground's meshes as its children without adopting them. */
  readonly #stage = new Scene();
  /** What the pass draws in place of each of the ground's materials. */
  readonly #standIns = new Map<Material, NodeMaterial>();
  /** The frame's target, while the pass holds the answers for it. */
  #servedTarget: RenderTarget | undefined;
  #canRun = false;
  #color: Node<'vec4'> | undefined;

  /** 0 in any other render of the scene, such as a mirror's. */
  readonly #isServed = uniform(0)
    .setGroup(renderGroup)
    .onRenderUpdate(({ renderer, camera }) =>
      Number(camera === this.#options.camera && renderer?.getRenderTarget() === this.#servedTarget),
    );

  constructor(options: SunPassOptions) {
    this.#options = options;
    this.#stage.name = 'karst sun pass';
    this.#stage.matrixWorldAutoUpdate = false;
  }

  /** Takes in a mesh of the ground, which must be opaque and have its shape and mask already. */
  add(mesh: Mesh): void {
    const { positionNode, maskNode } = mesh.material as NodeMaterial;
    const standIn = Object.assign(new ExactMaterial(), { positionNode, maskNode });
    // With all their nodes in common, the tiers' stand-ins are built once.
    this.#color ??= vec4(vec3(verdictOn(this.#options.visibility(normalWorldGeometry))), 1);
    standIn.colorNode = this.#color;
    // Two shaders may round one position differently. Set back a little, this depth never hides its own ground.
    // GPUs snap vertices to 1/256 of a pixel. Much more would put a grazing ridge behind the land beyond it.
    standIn.setValues({ polygonOffset: true, polygonOffsetFactor: 1 / 32, polygonOffsetUnits: 16 });
    standIn.setValues({ name: 'karst sun pass', blending: NoBlending, fog: false });
    this.#standIns.set(mesh.material as Material, standIn);
    this.#stage.children.push(mesh);
  }

  get meshes(): readonly Object3D[] {
    return this.#stage.children;
  }

  covers(material: Material): boolean {
    return this.#standIns.has(material);
  }

  /** The sun's share on a fragment of the ground. It is the same whether or not the pass has run. */
  onGround(): Node<'float'> {
    return Fn(() => {
      const normal = normalWorldGeometry.toVar();
      if (!this.#canRun) return this.#options.visibility(normal);
      const stored = textureLoad(this.#target.texture, ivec2(screenCoordinate)).x;
      const lit = select(this.#isServed.greaterThan(0), stored, float(UNSURE.r)).toVar();
      // A value in between may be a blend of two surfaces' samples.
      If(lit.greaterThan(0).and(lit.lessThan(1)), () => {
        lit.assign(this.#options.visibility(normal));
      });
      return lit;
    })();
  }

  /** Call before the ground's shaders are built, with the target that they draw into. */
  fit(frame: RenderTarget): void {
    const { renderer, isOn } = this.#options;
    // On WebGL 2, three.js gives each multisampled target a depth buffer that no other can share.
    this.#canRun = isOn && (frame.samples === 0 || renderer.coordinateSystem !== WebGLCoordinateSystem);
    if (this.#canRun) this.#borrowDepth(frame);
  }

  /** Runs the pass, and then `drawScene`, which must render once into the renderer's current target. */
  before(drawScene: () => void): void {
    const { renderer, scene } = this.#options;
    const frame = renderer.getRenderTarget() as RenderTarget;
    this.fit(frame);
    const isWanted =
      this.#canRun && !scene.overrideMaterial && this.#stage.children.some(({ visible }) => visible);
    const { autoClearDepth } = renderer;
    if (isWanted) {
      this.#draw();
      renderer.autoClearDepth = false;
      this.#servedTarget = frame;
    }
    try {
      drawScene();
    } finally {
      renderer.autoClearDepth = autoClearDepth;
      this.#servedTarget = undefined;
    }
  }

  dispose(): void {
    for (const resource of [this.#target, ...this.#standIns.values()]) resource.dispose();
  }

  /** The frame's target owns the depth texture: it alone sizes it and frees it. */
  #borrowDepth(frame: RenderTarget): void {
    const target = this.#target;
    const { width, height, samples, depthTexture } = frame;
    if (target.depthTexture === depthTexture && target.width === width && target.height === height) return;
    Object.assign(target, { samples, depthTexture }).setSize(width, height);
    for (const each of [frame, target]) this.#options.renderer.initRenderTarget(each);
  }

  #draw(): void {
    const { renderer, camera } = this.#options;
    for (const mesh of this.#stage.children) mesh.updateWorldMatrix(true, false);
    drawAside(renderer, this.#target, () => {
      renderer.setClearColor(UNSURE);
      renderer.setRenderObjectFunction(this.#drawStandIn);
      renderer.render(this.#stage, camera);
    });
  }

  readonly #drawStandIn: WebGPURenderer['renderObject'] = (
    object,
    scene,
    camera,
    geometry,
    material,
    ...rest
  ) => {
    const standIn = this.#standIns.get(material);
    if (standIn) this.#options.renderer.renderObject(object, scene, camera, geometry, standIn, ...rest);
  };
}

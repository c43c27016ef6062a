import {
  BufferGeometry,
  type Camera,
  Group,
  Mesh,
  NodeMaterial,
  type Object3D,
  type Scene,
  Sphere,
  type WebGPURenderer,
} from 'three/webgpu';
import { Pile } from '../../visibility/walk/pile.ts';
import type { Buildings } from './building.ts';
import { CaughtDraw, type DrawCall } from './caught-draw.ts';

/** Makes one draw within the render that is under way. */
export type Submit = (
  object: DrawCall[0],
  geometry: DrawCall[3],
  material: DrawCall[4],
  group: DrawCall[5],
  clipping?: DrawCall[7],
  passId?: DrawCall[8],
) => void;

type DrawFunction = (...call: DrawCall) => void;

/**
 * Renders a scene with its draws held back, so that they can be culled and ordered anew. The scene is not changed,
 * so shadow maps and reflections, which are renders of their own, still see all of it.
 */
export class Catcher {
  /** Counts the changes to the scene's lights, fog and environment. After one, three.js builds every shader anew. */
  relightings = 0;

  readonly #renderer: WebGPURenderer;
  readonly #scene: Scene;
  readonly #camera: Camera;
  readonly #buildings: Buildings;
  readonly #onCaught: (draws: Pile<CaughtDraw>, submit: Submit) => void;
  readonly #draws = new Pile<CaughtDraw>();
  /** three.js sorts this after all else. It is never drawn. */
  readonly #last = new Mesh(new BufferGeometry(), new NodeMaterial());
  readonly #lastGroup = new Group().add(this.#last);

  #target: unknown;
  #usersFunction: DrawFunction | null = null;
  #lights!: DrawCall[6];
  #clipping: DrawCall[7];
  #failure: { error: unknown } | undefined;
  #lighting: unknown[] | undefined;

  constructor(
    {
      renderer,
      scene,
      camera,
      buildings,
    }: { renderer: WebGPURenderer; scene: Scene; camera: Camera; buildings: Buildings },
    onCaught: (draws: Pile<CaughtDraw>, submit: Submit) => void,
  ) {
    this.#renderer = renderer;
    this.#scene = scene;
    this.#camera = camera;
    this.#buildings = buildings;
    this.#onCaught = onCaught;
    this.#last.geometry.boundingSphere = new Sphere();
    this.#last.frustumCulled = false;
    for (const object of [this.#last, this.#lastGroup]) {
      object.renderOrder = Infinity;
      object.matrixAutoUpdate = false;
      object.layers.enableAll();
    }
  }

  /** Renders into the renderer's current target. */
  render(): void {
    const renderer = this.#renderer;
    const { children } = this.#scene;
    this.#draws.clear();
    this.#last.material.transparent = renderer.transparent;
    this.#target = renderer.getRenderTarget();
    this.#usersFunction = renderer.getRenderObjectFunction() as DrawFunction | null;
    renderer.setRenderObjectFunction(this.#catch);
    // Not through `add`, which would tell the scene's listeners.
    children.push(this.#lastGroup);
    try {
      renderer.render(this.#scene, this.#camera);
    } finally {
      if (children.includes(this.#lastGroup)) children.splice(children.lastIndexOf(this.#lastGroup), 1);
      this.#forgetOlderDraws();
      renderer.setRenderObjectFunction(this.#usersFunction);
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
  }

  readonly #catch: DrawFunction = (
    object,
    scene,
    camera,
    geometry,
    material,
    group,
    lights,
    clipping,
    passId,
  ) => {
    const isOurs = camera === this.#camera && this.#target === this.#renderer.getRenderTarget();
    if (object === this.#last) {
      if (isOurs) this.#release(lights, clipping);
    } else if (isOurs && !('beginBundle' in this.#renderer.backend && isBundled(object))) {
      const draw = this.#draws.items[this.#draws.count] ?? new CaughtDraw();
      draw.object = object;
      draw.geometry = geometry;
      draw.material = material;
      draw.group = group;
      draw.clipping = clipping;
      draw.passId = passId;
      draw.describe(this.#buildings);
      this.#draws.add(draw);
    } else {
      const draw = this.#usersFunction ?? this.#renderer.renderObject;
      draw.call(this.#renderer, object, scene, camera, geometry, material, group, lights, clipping, passId);
    }
  };

  /** Spare records would keep alive what the user has removed. */
  #forgetOlderDraws(): void {
    const { items, count } = this.#draws;
    for (let i = count; i < items.length && items[i].object !== this.#last; i++) {
      const { geometry, material } = this.#last;
      Object.assign(items[i], { object: this.#last, geometry, material, building: undefined });
    }
  }

  #release(lights: DrawCall[6], clipping: DrawCall[7]): void {
    this.#lights = lights;
    this.#clipping = clipping;
    // Whatever a sort of the user's own puts later is drawn as it comes.
    this.#target = undefined;
    try {
      this.#onCaught(this.#draws, this.#submit);
      this.#noteLighting();
    } catch (error) {
      // Thrown from here, it would leave three.js in the middle of a pass.
      this.#failure = { error };
    }
  }

  #noteLighting(): void {
    const { fog, fogNode, environment, environmentNode } = this.#scene;
    const lights = this.#lights.getCacheKey();
    const lighting = [lights, fog, fogNode, environment, environmentNode, this.#renderer.shadowMap.enabled];
    if (this.#lighting?.some((before, index) => before !== lighting[index])) this.relightings++;
    this.#lighting = lighting;
  }

  readonly #submit: Submit = (
    object,
    geometry,
    material,
    group,
    clipping = this.#clipping,
    passId = null,
  ) => {
    const draw = this.#usersFunction ?? this.#renderer.renderObject;
    draw.call(
      this.#renderer,
      object,
      this.#scene,
      this.#camera,
      geometry,
      material,
      group,
      this.#lights,
      clipping,
      passId,
    );
  };
}

/** On WebGPU, a bundle records its draws as they come, and plays them after the rest. */
function isBundled({ parent }: Object3D): boolean {
  return parent !== null && ('isBundleGroup' in parent || isBundled(parent));
}

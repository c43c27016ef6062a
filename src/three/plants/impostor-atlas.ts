// Pictures of each model from all round. three.js's own atlas takes a texture and a draw for each model, and cannot
// be instanced. Here a model is one row: its views' colours, and then their normals.
import {
  attribute,
  float,
  instanceIndex,
  mix,
  normalGeometry,
  texture,
  uniform,
  varying,
  vec2,
  vec3,
} from 'three/tsl';
import {
  DoubleSide,
  LinearMipmapLinearFilter,
  Mesh,
  NoBlending,
  type Node,
  NodeMaterial,
  OrthographicCamera,
  RenderTarget,
  Scene,
  Vector2,
  type WebGPURenderer,
} from 'three/webgpu';
import { clamp } from '../../math/space.ts';
import { drawAside } from '../renderer/draw-aside.ts';
import { ALPHA_CUT } from './leaf-material.ts';
import type { Model } from './models/model.ts';
import { geometryOf } from './models/shape.ts';

type Float = Node<'float'>;

export const BEARINGS = 6;
export const ELEVATIONS = { count: 4, step: Math.PI / 7.2 };
const VIEWS = BEARINGS * ELEVATIONS.count;
/** Leaves room round each view, which filtering reaches into. */
const MARGIN = 1.06;

/** Half the width and the height of a model's views, as shares of its height. They are centred halfway up it. */
export const frameOf = ({ radius }: Model): Vector2 =>
  new Vector2(radius, Math.hypot(0.5, radius)).multiplyScalar(MARGIN);

/** The axes of a view from a bearing and an elevation. */
export function axesOf(bearing: Float, elevation: Float): Record<'right' | 'up' | 'out', Node<'vec3'>> {
  const right = vec3(bearing.cos(), 0, bearing.sin().negate());
  const out = vec3(bearing.sin().mul(elevation.cos()), elevation.sin(), bearing.cos().mul(elevation.cos()));
  return { right, up: out.cross(right), out };
}

/** What a card shows at one pixel. */
export interface Glimpse {
  readonly color: Node<'vec3'>;
  readonly alpha: Float;
  /** In the card's axes. */
  readonly normal: Node<'vec3'>;
  readonly sky: Float;
}

export class ImpostorAtlas {
  readonly #models: readonly Model[];
  readonly #target = new RenderTarget(1, 1, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
  /** Texels across a view, which is twice as many high. */
  readonly #width = uniform(0);

  constructor(models: readonly Model[]) {
    this.#models = models;
  }

  /** Draws the views, unless they are sharp enough already for a picture this many pixels high. */
  fit(renderer: WebGPURenderer, pictureHeight: number): void {
    const width = 16 * clamp(Math.ceil(pictureHeight / 60), 2, pictureHeight > 720 ? 5 : 4);
    if (width <= this.#width.value) return;
    this.#target.setSize(2 * VIEWS * width, this.#models.length * 2 * width);
    this.#bake(renderer);
    this.#width.value = width;
  }

  /**
   * @param view The model's row, the elevation's index, and the bearing in views, which need not be whole.
   * @param corner From −1 to 1 across the card and up it.
   */
  glimpse(view: Node<'vec3'>, corner: Node<'vec2'>): Glimpse {
    const inView = corner.clamp(-1, 1).mul(vec2(0.5, -0.5)).add(0.5);
    const texels = inView.mul(vec2(1, 2)).mul(this.#width);
    const area = texels.dFdx().length().mul(texels.dFdy().length());
    const mipmap = area.log2().mul(0.5).clamp(0, this.#width.log2().sub(2.4));
    const [row, first] = [view.x.round(), view.y.round().mul(BEARINGS)];
    const read = (bearing: Float, half: number): Node<'vec4'> => {
      const tile = vec2(first.add(bearing.mod(BEARINGS)).add(half * VIEWS), row);
      return texture(
        this.#target.texture,
        tile.add(inView).div(vec2(2 * VIEWS, this.#models.length)),
        mipmap,
      );
    };
    // What is clear is black, so every mipmap holds its values times their cover.
    const both = (half: number): Node<'vec4'> =>
      mix(read(view.z.floor(), half), read(view.z.floor().add(1), half), view.z.fract());
    const [painted, shaped] = [both(0), both(1)];
    const [color, shape] = [painted, shaped].map((texel) => texel.rgb.div(texel.a.max(0.004)));
    const lean = shape.xy.mul(2).sub(1);
    return {
      color: color.pow2(),
      alpha: painted.a.mul(mipmap.mul(0.06).add(0.9)),
      normal: vec3(lean, lean.dot(lean).oneMinus().max(0).sqrt().mul(0.6)),
      sky: shape.z,
    };
  }

  dispose(): void {
    this.#target.dispose();
  }

  #bake(renderer: WebGPURenderer): void {
    const materials = new Map<Node, NodeMaterial>();
    const meshes = this.#models.flatMap((model, row) =>
      model.parts.map(({ shape, surface }) => {
        if (!materials.has(surface)) materials.set(surface, bakingMaterial(surface));
        const mesh = new Mesh(geometryOf(shape, true), materials.get(surface));
        mesh.geometry.instanceCount = 2 * VIEWS;
        mesh.position.y = -row;
        return Object.assign(mesh, { frustumCulled: false, userData: { frame: frameOf(model) } });
      }),
    );
    const camera = new OrthographicCamera(0, 2 * VIEWS, 0, -this.#models.length, -1, 1);
    try {
      drawAside(renderer, this.#target, () => {
        renderer.setClearColor(0, 0);
        renderer.render(new Scene().add(...meshes), camera);
      });
    } finally {
      for (const resource of [...meshes.map(({ geometry }) => geometry), ...materials.values()])
        resource.dispose();
    }
  }
}

function bakingMaterial(surface: Node<'vec4'>): NodeMaterial {
  const frame = uniform(new Vector2()).onObjectUpdate(({ object }) => object?.userData.frame);
  const column = float(instanceIndex);
  const [bearing, elevation] = [column.mod(BEARINGS), column.mod(VIEWS).add(0.5).div(BEARINGS).floor()];
  const { right, up, out } = axesOf(bearing.mul((2 * Math.PI) / BEARINGS), elevation.mul(ELEVATIONS.step));
  const point = attribute<'vec3'>('coarse', 'vec3');
  const local = point.sub(vec3(0, 0.5, 0));
  const corner = vec2(local.dot(right), local.dot(up)).div(frame);
  const lean = varying(vec2(normalGeometry.dot(right), normalGeometry.dot(up)));
  const shape = vec3(lean.mul(0.5).add(0.5), attribute<'vec4'>('look', 'vec4').y);

  const material = new NodeMaterial();
  material.setValues({ name: 'karst impostor views', side: DoubleSide, blending: NoBlending, fog: false });
  material.positionNode = vec3(
    corner.mul(0.5).add(vec2(column.add(0.5), -0.5)),
    local.dot(out).div(frame.y).mul(0.5),
  );
  // A card is drawn in front of the ground at its foot, which therefore cannot hide what is buried.
  const isAboveGround = point.y.greaterThanEqual(0);
  material.maskNode = surface.a
    .greaterThan(ALPHA_CUT)
    .and(isAboveGround)
    .and(varying(corner).y.abs().lessThan(1));
  material.colorNode = mix(surface.rgb.sqrt(), shape, varying(column.step(VIEWS - 0.5)));
  return material;
}

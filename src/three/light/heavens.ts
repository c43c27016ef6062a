import type { Color, Node, Vector3, WebGPURenderer } from 'three/webgpu';
import type { Irradiance } from './irradiance.ts';

/** What a sky depends on. */
export interface Conditions {
  readonly hour: number;
  /** 0 in fair weather, and 1 under rain clouds. */
  readonly overcast: number;
}

/** Where a scene's outdoor light comes from: a model of the sky, or a photograph of it. Directions are unit vectors. */
export interface Heavens {
  readonly toSun: Vector3;
  /** The sun's irradiance on a surface that faces it. It is black at night. */
  readonly sunlight: Color;
  /** Of all but the sun. */
  readonly irradiance: Irradiance;

  /** Brings the three above up to date. It needs no GPU. */
  setConditions(conditions: Conditions): void;
  /** Call before each frame. */
  update(renderer: WebGPURenderer, pictureHeight: number): void;

  /** What the eye sees along a direction. */
  backdrop(direction: Node<'vec3'>): Node<'vec3'>;
  /** The same with no sun, blurred by about an angle in radians. */
  blurred(direction: Node<'vec3'>, angle: Node<'float'>): Node<'vec3'>;
  /** The colour that haze tends to along a direction. */
  air(direction: Node<'vec3'>): Node<'vec3'>;
  /** The share of the sun that clouds let through to a point, measured from the eye. */
  clearness(fromEye: Node<'vec3'>): Node<'float'>;
  dispose(): void;
}

/** The luminance of a linear colour. */
export function luminanceOf(red: number, green: number, blue: number): number {
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The mip level of a panorama whose texels span an angle in radians. */
export function levelSpanning(angle: Node<'float'>, width: Node<'float'>): Node<'float'> {
  return angle
    .mul(width)
    .div(2 * Math.PI)
    .max(1)
    .log2();
}

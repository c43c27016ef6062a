import type { Object3D, Vector3 } from 'three/webgpu';
import type { Box } from '../../math/space.ts';

/** One shadow map's share of the world: a ball around the eye, and what lies sunward of it. */
export interface Cascade {
  /** 0 for the nearest and sharpest. */
  readonly index: number;
  /** The ball's centre and radius, in world metres. Which way the camera looks makes no difference. */
  readonly eye: Vector3;
  readonly reach: number;
  /** Nothing that is more metres than this from the eye can shade the ball. */
  readonly farthestCaster: number;
  /** The width of a texel. Nothing much smaller is worth casting. */
  readonly texelMetres: number;
  /** A unit vector. */
  readonly toSun: Vector3;
  /** False only if nothing in the box can shade the ball. */
  mayCast(box: Box): boolean;
}

/**
 * Casts the shadows of things that are culled before they reach the scene. An ordinary object needs only
 * `castShadow`.
 */
export interface Caster {
  /** Drawn into shadow maps alone, so it stays out of the scene. Its meshes need `castShadow`. */
  readonly casters: Object3D;
  /** Fills `casters` for the cascade that is about to be drawn. */
  cast(cascade: Cascade): void;
}

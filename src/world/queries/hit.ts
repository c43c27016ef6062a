import type { Vec3 } from '../../math/space.ts';
import type { House } from '../houses/house.ts';
import type { Material } from '../materials.ts';
import type { Plant } from '../plants/plants.ts';

/** A mesh of your own that a world collides with. */
export interface Obstacle {
  /** While this is false, everything passes through it, as through an open door. */
  isSolid: boolean;
  remove(): void;
}

/** What a ray or a capsule has met. */
export interface Struck {
  /** For ground, the one with most weight there. */
  readonly material: Material | 'house' | 'plant' | 'obstacle';
  readonly house?: House;
  readonly plant?: Plant;
  readonly obstacle?: Obstacle;
}

export interface RayHit extends Struck {
  /** On the surface, and for a ray on its side towards the air. */
  readonly point: Vec3;
  /** A unit vector that points into the air. */
  readonly normal: Vec3;
  /** Metres that the ray or the capsule went. */
  readonly distance: number;
}

import type { Vec3 } from '../../math/space.ts';
import type { House } from '../houses/house.ts';
import type { Material } from '../materials.ts';
import type { Plant } from '../plants/plants.ts';

/** A mesh of your own that a world collides with. */
export interface Obstacle {
  /** While this is false, everything passes through it, as through an open door. */
  isSolid: boolean;
  /** Takes it out of the world for good. */
  remove(): void;
}

/** What a ray or a capsule has met. */
export interface Struck {
  /** For ground, the one with most weight there. */
  readonly material: Material | 'house' | 'plant' | 'obstacle';
  /** The house, if `material` is `'house'`. */
  readonly house?: House;
  /** The tree or boulder, if `material` is `'plant'`. */
  readonly plant?: Plant;
  /** The obstacle, if `material` is `'obstacle'`. */
  readonly obstacle?: Obstacle;
}

/** Where a ray or a capsule was stopped, and by what. */
export interface RayHit extends Struck {
  /** On the surface, and for a ray on its side towards the air. */
  readonly point: Vec3;
  /** A unit vector that points into the air. */
  readonly normal: Vec3;
  /** Metres that the ray or the capsule went. */
  readonly distance: number;
}

import type { Box, Vec3 } from '../math/space.ts';

/** A camera, as plain numbers. */
export interface Lens {
  /** In world metres. */
  readonly eye: Vec3;
  /** The projection times the view, column-major. Its rows for X, Y and W are read, and never that for depth. */
  readonly viewProjection: ArrayLike<number>;
  /** Metres from the eye to the near plane's corners, within which a surface may be cut away. */
  readonly nearReach: number;
  /** The pixels that a small angle covers in the middle of the picture. */
  readonly pixelsPerRadian: number;
}

/** The rows of a `viewProjection` for X, Y and W. */
export const SCREEN_ROWS = [0, 1, 3];

/** A rectangle on the screen, whose whole is [-1, 1]², with Y up. */
export type ScreenBounds = readonly [left: number, bottom: number, right: number, top: number];

/** What a frame can see outside buildings. It is refilled for each frame, so keep no part of it. */
export interface Sight extends Lens {
  /** Holds all the windows that the outdoors is seen through, or the whole screen. */
  readonly bounds: ScreenBounds;
  /** False is a proof that no open land or sky shows. Caves still may. */
  readonly seesLandscape: boolean;
  /** False is a proof that nothing in a box shows. */
  mayShow(box: Box): boolean;
}

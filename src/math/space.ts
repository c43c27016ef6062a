/** A position or direction: metres, Y up, right-handed. */
export type Vec3 = readonly [x: number, y: number, z: number];

/** An axis-aligned box that includes its faces. */
export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** A lattice of samples at `origin + index * step`, stored X fastest, then Y, then Z. */
export interface Grid {
  readonly origin: Vec3;
  /** Metres between samples. */
  readonly step: number;
  /** Samples along each axis. */
  readonly size: Vec3;
}

/** No coordinate may be farther from zero than this, in metres. */
export const WORLD_LIMIT = 1e9;

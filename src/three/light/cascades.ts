// Where each shadow map lies. A cascade is a ball around the eye, so turning and zooming change nothing, and it
// moves by whole texels, so walking changes nothing either.

import { Matrix4, Vector3 } from 'three/webgpu';
import type { Box } from '../../math/space.ts';
import type { Cascade } from './caster.ts';

/** Metres sunward of a cascade's ball within which things cast into it. */
export const SUNWARD_REACH = 250;
/** Texels around the ball, for the snap, the filter and the offset along normals. */
const MARGIN_TEXELS = 6;
/** The cosine of the sun's turn in one frame, past which it has jumped rather than moved. */
const JUMP = Math.cos(0.02);

/** A map may be read again until the eye has gone this share of its reach, or the sun has turned by these radians. */
const STRAY = { eye: 0.01, sun: 1e-4 };

const NORTH = new Vector3(0, 0, -1);
const EAST = new Vector3(1, 0, 0);
const offset = new Vector3();
const half = new Vector3();

/** A texel's width, as a share of the reach of a cascade whose map is so many wide. */
export const texelShareOf = (texels: number): number => 2 / (texels - 2 * MARGIN_TEXELS);

/** Three unit vectors at right angles: across a shadow map, up it, and towards the sun. */
export class SunFrame {
  readonly right = new Vector3();
  readonly up = new Vector3();
  readonly toSun = new Vector3();
  /** Turns the frame's axes into the world's. */
  readonly basis = new Matrix4();
  /** Whether the last `aim` turned it far. */
  hasJumped = true;

  aim(toSun: Vector3): void {
    this.hasJumped = this.toSun.dot(toSun) < JUMP;
    this.toSun.copy(toSun);
    this.right.crossVectors(Math.abs(toSun.z) < 0.99 ? NORTH : EAST, toSun).normalize();
    this.up.crossVectors(toSun, this.right);
    this.basis.makeBasis(this.right, this.up, toSun);
  }
}

export class SnappedCascade implements Cascade {
  readonly index: number;
  readonly reach: number;
  readonly eye = new Vector3();
  readonly toSun: Vector3;
  /** The middle of the map, in world metres. */
  readonly center = new Vector3();
  texelMetres = 0;
  /** Metres from the middle of the map to its edges. */
  halfWidth = 0;

  readonly #frame: SunFrame;
  readonly #followedSun = new Vector3();

  constructor(index: number, reach: number, frame: SunFrame) {
    this.index = index;
    this.reach = reach;
    this.toSun = frame.toSun;
    this.#frame = frame;
  }

  get farthestCaster(): number {
    return Math.hypot(this.halfWidth, this.reach + SUNWARD_REACH);
  }

  /** Call after aiming the frame. The map is `texels` wide. */
  follow(eye: Vector3, texels: number): void {
    const { right, up, hasJumped } = this.#frame;
    const texel = this.reach * texelShareOf(texels);
    // A moving sun turns the grid about the last centre: about the world's origin, it would race past the eye.
    if (hasJumped || texel !== this.texelMetres) this.center.set(0, 0, 0);
    this.texelMetres = texel;
    this.halfWidth = (texel * texels) / 2;

    offset.subVectors(this.center, eye);
    const slip = (axis: Vector3): number => offset.dot(axis) - texel * Math.round(offset.dot(axis) / texel);
    this.eye.copy(eye);
    this.#followedSun.copy(this.toSun);
    this.center.copy(eye).addScaledVector(right, slip(right)).addScaledVector(up, slip(up));
  }

  /** Whether the map that was drawn after the last `follow` still covers an eye's ball, under the frame's sun. */
  serves(eye: Vector3): boolean {
    return (
      this.eye.distanceTo(eye) < STRAY.eye * this.reach &&
      this.#followedSun.distanceTo(this.toSun) < STRAY.sun
    );
  }

  mayCast({ min, max }: Box): boolean {
    const { right, up, toSun } = this.#frame;
    half.fromArray(max).sub(offset.fromArray(min)).multiplyScalar(0.5);
    offset.add(half).sub(this.center);
    const across = Math.max(0, Math.abs(offset.dot(right)) - extentAlong(right));
    const above = Math.max(0, Math.abs(offset.dot(up)) - extentAlong(up));
    const sunward = offset.dot(toSun);
    const behind = Math.max(0, -sunward - extentAlong(toSun));
    return (
      across * across + above * above + behind * behind <= this.halfWidth ** 2 &&
      sunward - extentAlong(toSun) <= this.reach + SUNWARD_REACH
    );
  }
}

function extentAlong({ x, y, z }: Vector3): number {
  return half.x * Math.abs(x) + half.y * Math.abs(y) + half.z * Math.abs(z);
}

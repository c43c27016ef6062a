// Moves a capsule among pieces. The gap between two convex shapes is a convex function of how far one has moved,
// so Newton's method closes in on their first contact from before it, and can never step through.
import type { Vec3 } from '../../math/space.ts';
import { addScaled, dot, magnitude, minus } from '../../math/vectors.ts';
import { Gap } from './gap.ts';
import type { Struck } from './hit.ts';
import { PIECE, type PieceSource, type Reach } from './pieces.ts';

/** All within `radius` of the line between two points. It is a sphere if they are the same. */
export interface Capsule {
  /** One end of the line, in world metres. */
  readonly from: Vec3;
  /** The other end, at most 16 m away. */
  readonly to: Vec3;
  /** In metres, up to 8. */
  readonly radius: number;
}

export interface Contact {
  /** How much of the move was made. */
  readonly share: number;
  /** On what was met. */
  readonly point: Vec3;
  /** From there towards the capsule. */
  readonly normal: Vec3;
  /** Whether it came at the back of a triangle, which for ground is from within the rock. */
  readonly isBehind: boolean;
  readonly owner: Struck | undefined;
}

/**
 * Metres that a capsule stops short of what it meets. Only what would come within half of this stops it, so it
 * slides over the joins between triangles without catching on them.
 */
export const SKIN = 0.002;
export const STILL: Vec3 = [0, 0, 0];

/** In skins: when a gap counts as closed, what rounding may take from one, and how far a graze is backed off. */
const TOLERANCE = { contact: 1 / 200, rounding: 1 / 2000, backOff: 5 };
const MOST_ITERATIONS = 32;

const gap = new Gap();

/** The first contact of a capsule on its move. What it already touches stops it only from going deeper. */
export function sweep(source: PieceSource, capsule: Capsule, move: Vec3, skin = SKIN): Contact | undefined {
  const { from } = capsule;
  const arm = minus(capsule.to, from);
  let first: Contact | undefined;
  let end = 1;
  source.visit(reachOf(capsule, move, skin), (data, at, owner) => {
    const radii = capsule.radius + data[at + PIECE.radius];
    if (staysOffPlane(data, at, from, arm, move, radii + skin / 2)) return;
    if (staysOffBox(data, at, from, arm, move, end, capsule.radius + skin)) return;
    let [share, least] = [0, radii + skin / 2];
    for (let iteration = 0; ; iteration++) {
      gap.measure(data, at, from, arm, move, share);
      if (iteration === 0) least = Math.min(least, gap.distance - TOLERANCE.rounding * skin);
      const { normal } = gap;
      const room = gap.distance - least;
      const closing = -(normal[0] * move[0] + normal[1] * move[1] + normal[2] * move[2]);
      if (room >= closing * (end - share)) return;
      if (room < TOLERANCE.contact * skin || iteration === MOST_ITERATIONS) {
        const back = Math.min(
          (radii + skin - gap.distance) / closing,
          (TOLERANCE.backOff * skin) / magnitude(move),
        );
        end = share;
        first = { share: Math.max(share - back, 0), ...contactWith(data, at), owner };
        return;
      }
      share += room / closing;
    }
  });
  return first;
}

/** What a capsule reaches deepest into, if anything. */
export function overlap(source: PieceSource, capsule: Capsule): Contact | undefined {
  const { from, radius } = capsule;
  const arm = minus(capsule.to, from);
  let deepest: Contact | undefined;
  let least = 0;
  source.visit(reachOf(capsule, STILL, 0), (data, at, owner) => {
    const radii = radius + data[at + PIECE.radius];
    if (staysOffPlane(data, at, from, arm, STILL, radii)) return;
    if (staysOffBox(data, at, from, arm, STILL, 0, radius)) return;
    gap.measure(data, at, from, arm, STILL, 0);
    if (gap.distance - radii >= least) return;
    least = gap.distance - radii;
    deepest = { share: 0, ...contactWith(data, at), owner };
  });
  return deepest;
}

/** What the gap that was last measured says of a piece. */
function contactWith(data: Float64Array, at: number): Omit<Contact, 'share' | 'owner'> {
  const normal = vectorAt(gap.normal, 0);
  return {
    point: addScaled(vectorAt(gap.point, 0), normal, data[at + PIECE.radius]),
    normal,
    isBehind: dot(normal, vectorAt(data, at + PIECE.normal)) < 0,
  };
}

function vectorAt(data: Float64Array, at: number): Vec3 {
  return [data[at], data[at + 1], data[at + 2]];
}

function reachOf({ from, to, radius }: Capsule, move: Vec3, skin: number): Reach {
  const by = radius + skin;
  return {
    min: [Math.min(from[0], to[0]) - by, Math.min(from[1], to[1]) - by, Math.min(from[2], to[2]) - by],
    max: [Math.max(from[0], to[0]) + by, Math.max(from[1], to[1]) + by, Math.max(from[2], to[2]) + by],
    move,
  };
}

/** A cheap test that spares most of the ground under a walker. */
function staysOffPlane(
  data: Float64Array,
  at: number,
  from: Vec3,
  arm: Vec3,
  move: Vec3,
  by: number,
): boolean {
  // Written out, because V8 would allocate a vector for each triangle.
  const x = data[at + PIECE.normal];
  const y = data[at + PIECE.normal + 1];
  const z = data[at + PIECE.normal + 2];
  const corner = at + PIECE.corners;
  const over =
    x * (from[0] - data[corner]) + y * (from[1] - data[corner + 1]) + z * (from[2] - data[corner + 2]);
  const byArm = x * arm[0] + y * arm[1] + z * arm[2];
  const byMove = x * move[0] + y * move[1] + z * move[2];
  return (
    over + Math.min(byArm, 0) + Math.min(byMove, 0) > by ||
    over + Math.max(byArm, 0) + Math.max(byMove, 0) < -by
  );
}

/** Spares what lies in the corners of a reach, which a capsule rounds off, or beyond `share` of its move. */
function staysOffBox(
  data: Float64Array,
  at: number,
  from: Vec3,
  arm: Vec3,
  move: Vec3,
  share: number,
  by: number,
): boolean {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const along = share * move[axis];
    const ahead = data[at + PIECE.min + axis] - from[axis] - Math.max(arm[axis], 0) - Math.max(along, 0);
    const behind = from[axis] + Math.min(arm[axis], 0) + Math.min(along, 0) - data[at + PIECE.max + axis];
    const apart = Math.max(ahead, behind, 0);
    squared += apart * apart;
  }
  return squared > by * by;
}

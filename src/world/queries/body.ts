// The ways in which an upright capsule moves through matter. Each is made of sweeps, so none can pass through anything.
import type { Vec3 } from '../../math/space.ts';
import { headingOf } from '../../math/turns.ts';
import { addScaled, cross, dot, magnitude, minus, normalized, scaled } from '../../math/vectors.ts';
import type { Matter } from './matter.ts';
import { type Capsule, type Contact, SKIN, STILL, sweep } from './sweep.ts';

/** The size of an upright capsule, and what it can walk on. */
export interface Physique {
  /** Metres from the feet to the top of the head: 0.2 to 16, and 1.8 by default. */
  readonly height: number;
  /** In metres: 0.05 to half the height, and 0.3 by default. */
  readonly radius: number;
  /** The highest sill that it walks over, in metres: up to half the height, and 0.4 by default. */
  readonly stepHeight: number;
  /** The steepest slope that it stands on, in degrees: 5 to 75, and 50 by default. */
  readonly maxSlope: number;
}

/** A place where a body can stand. */
export interface Footing {
  readonly feet: Vec3;
  /** The plane that it walks on from there. */
  readonly normal: Vec3;
  /** The height at which it touches the ground. */
  readonly level: number;
}

export interface Glide {
  readonly feet: Vec3;
  /** The normals of what it met. */
  readonly planes: readonly Vec3[];
}

export interface Stride {
  readonly feet: Vec3;
  /** Missing if it has walked off an edge. */
  readonly footing: Footing | undefined;
  /** The level normals of what it slid along. */
  readonly walls: readonly Vec3[];
}

const UP: Vec3 = [0, 1, 0];
const DOWN: Vec3 = [0, -1, 0];
const MOST_SLIDES = 6;
/** Metres of a move that are not worth a sweep. */
const NEGLIGIBLE = 1e-6;
/** An edge bears a body if the ground this far beyond it is walkable, and its normal rises at least this much. */
const LEDGE = { beyond: 0.01, above: 0.05, leastRise: 0.05 };

const levelled = ([x, , z]: Vec3): Vec3 => [x, 0, z];

/** The nearest to a move that goes into none of some planes: itself, its slide along one, or along where two meet. */
export function deflected(move: Vec3, planes: readonly Vec3[]): Vec3 {
  const slack = -1e-9 * magnitude(move);
  let best = STILL;
  const consider = (slide: Vec3): void => {
    if (dot(slide, slide) > dot(best, best) && planes.every((normal) => dot(slide, normal) >= slack))
      best = slide;
  };
  consider(move);
  if (best === move) return move;
  planes.forEach((normal, index) => {
    consider(addScaled(move, normal, -dot(move, normal)));
    for (let other = 0; other < index; other++) {
      const crease = normalized(cross(normal, planes[other]));
      if (crease) consider(scaled(crease, dot(move, crease)));
    }
  });
  return best;
}

export class Body {
  readonly #matter: Matter;
  readonly #physique: Physique;
  /** The least Y of a walkable normal, and the most rise for each metre of run. */
  readonly #upright: number;
  readonly #grade: number;

  constructor(matter: Matter, physique: Physique) {
    const [cosine, sine] = headingOf(physique.maxSlope / 360);
    this.#matter = matter;
    this.#physique = physique;
    this.#upright = cosine - 1e-6;
    this.#grade = sine / cosine;
  }

  isWalkable(normal: Vec3): boolean {
    return normal[1] >= this.#upright;
  }

  fits(feet: Vec3, margin = 0): boolean {
    return !this.#matter.intrusion(this.#capsuleAt(feet, margin));
  }

  /** Where a straight move ends, and what ended it. */
  push(feet: Vec3, move: Vec3): { feet: Vec3; contact: Contact | undefined } {
    const contact = sweep(this.#matter, this.#capsuleAt(feet), move);
    return { feet: addScaled(feet, move, contact?.share ?? 1), contact };
  }

  /** The footing within so many metres below, if there is one. The body slips off what is too steep on the way. */
  drop(start: Vec3, metres: number): Footing | undefined {
    const planes: Vec3[] = [];
    let [at, slip] = [start, DOWN];
    for (let slide = 0; slide < MOST_SLIDES; slide++) {
      const { feet, contact } = this.push(at, scaled(slip, (start[1] - metres - at[1]) / slip[1]));
      if (!contact) break;
      const level = contact.point[1];
      if (this.isWalkable(contact.normal)) return { feet, normal: contact.normal, level };
      planes.push(contact.normal);
      [at, slip] = [feet, deflected(DOWN, planes)];
      // Slopes that are each too steep may hold a body between them.
      const support = normalized(minus(slip, DOWN));
      if (support && this.isWalkable(support)) return { feet, normal: support, level };
      if (this.#isLedge(contact)) return { feet, normal: UP, level };
    }
    return undefined;
  }

  /** Moves through air or water, sliding along what it meets. With `lands`, walkable ground ends the move. */
  glide(start: Vec3, wanted: Vec3, lands: boolean): Glide {
    const planes: Vec3[] = [];
    let [at, left] = [start, wanted];
    for (let slide = 0; slide < MOST_SLIDES; slide++) {
      const move = this.glancing(left, planes);
      if (magnitude(move) < NEGLIGIBLE) break;
      const { feet, contact } = this.push(at, move);
      at = feet;
      if (!contact) break;
      planes.push(contact.normal);
      if (lands && this.isWalkable(contact.normal)) break;
      left = scaled(left, 1 - contact.share);
    }
    return { feet: at, planes };
  }

  /** What is left of a move among planes. Pressing against a steep one gains no height. */
  glancing(move: Vec3, planes: readonly Vec3[]): Vec3 {
    const banks = planes.filter((normal) => normal[1] > 0 && !this.isWalkable(normal));
    const [x, , z] = deflected(
      levelled(move),
      banks.map((normal) => normalized(levelled(normal)) as Vec3),
    );
    return deflected([x, move[1], z], planes);
  }

  /** Makes a level move over the ground: up slopes and sills, along walls, and down whatever it could come up. */
  walk(from: Footing, move: Vec3): Stride {
    const { feet, walls } = this.#pace(from.feet, from.normal, move);
    const stepped = walls.length > 0 ? this.#stepUp(from, move, feet) : undefined;
    if (stepped) return stepped;
    const footing = this.drop(feet, this.#stickOf(move));
    // To slip back from a wall that it is pressing against, and then come on again, would make it shake.
    const slipsBack =
      footing &&
      walls.length > 0 &&
      dot(minus(footing.feet, from.feet), move) < -NEGLIGIBLE * magnitude(move);
    return slipsBack ? { feet: from.feet, walls, footing: from } : { feet, walls, footing };
  }

  /** The footing that a body would find by rising, making a level move, and dropping again. */
  footingOver(start: Vec3, rise: number, move: Vec3): Footing | undefined {
    const raised = this.push(start, [0, rise, 0]).feet;
    return this.drop(this.push(raised, move).feet, raised[1] - start[1]);
  }

  /** A stride over a sill, if that gets farther than one that was stopped at `blocked`. */
  #stepUp(from: Footing, move: Vec3, blocked: Vec3): Stride | undefined {
    const { stepHeight, radius } = this.#physique;
    const raised = this.push(from.feet, [0, stepHeight + 2 * SKIN, 0]).feet;
    const { feet, walls } = this.#pace(raised, UP, move);
    if (dot(minus(feet, blocked), move) <= 0.01 * dot(move, move)) return undefined;

    const depth = raised[1] - from.feet[1] + this.#stickOf(move);
    const isInReach = (footing: Footing | undefined): boolean =>
      footing !== undefined && footing.level <= from.level + stepHeight + SKIN;
    const landing = this.push(feet, [0, -depth, 0]);
    if (!landing.contact) return { feet, walls, footing: undefined };
    const footing = this.drop(landing.feet, 2 * SKIN);
    if (footing && isInReach(footing)) return { feet: footing.feet, walls, footing };

    // A short stride may end on the steep face of a bump. It holds, if there is footing just past it.
    const ahead = scaled(normalized(levelled(minus(feet, raised))) ?? STILL, radius);
    const beyond = this.drop(this.push(feet, ahead).feet, depth);
    if (footing || !beyond || !isInReach(beyond) || beyond.level < landing.contact.point[1] - stepHeight / 4)
      return undefined;
    return { feet: landing.feet, walls, footing: { feet: landing.feet, normal: UP, level: from.level } };
  }

  /** Keeps to the plane of the floor. The ground's slope changes the height of the move, and never its heading. */
  #pace(start: Vec3, startFloor: Vec3, wanted: Vec3): Pick<Stride, 'feet' | 'walls'> {
    const steep: Vec3[] = [];
    let walls: Vec3[] = [];
    let [at, floor, left] = [start, startFloor, wanted];
    for (let slide = 0; slide < MOST_SLIDES; slide++) {
      const move = deflected(left, walls);
      if (magnitude(move) < NEGLIGIBLE) break;
      const { feet, contact } = this.push(at, [move[0], -dot(move, floor) / floor[1], move[2]]);
      at = feet;
      if (!contact) break;
      left = scaled(left, 1 - contact.share);
      if (this.isWalkable(contact.normal)) floor = contact.normal;
      else steep.push(contact.normal);
      // Seen from above, a wall runs along the line where it meets the floor.
      walls = steep.map(
        (normal) =>
          normalized(levelled(addScaled(normal, floor, -normal[1] / floor[1]))) ??
          (normalized(scaled(move, -1)) as Vec3),
      );
    }
    return { feet: at, walls };
  }

  /** Metres by which the ground may fall away over a move, and still be followed. */
  #stickOf(move: Vec3): number {
    return this.#physique.stepHeight + 2 * this.#grade * magnitude(move) + 2 * SKIN;
  }

  /** On an edge, a contact's normal says where the body is, and not how steep the ground is. */
  #isLedge({ point, normal }: Contact): boolean {
    if (normal[1] < LEDGE.leastRise) return false;
    const beyond = addScaled(point, normalized(levelled(normal)) as Vec3, -LEDGE.beyond);
    const from = addScaled(beyond, UP, LEDGE.above);
    const top = sweep(this.#matter, { from, to: from, radius: 0 }, [0, -2 * LEDGE.above, 0]);
    return top !== undefined && this.isWalkable(top.normal);
  }

  #capsuleAt([x, y, z]: Vec3, margin = 0): Capsule {
    const { height, radius } = this.#physique;
    return { from: [x, y + radius, z], to: [x, y + height - radius, z], radius: radius + margin };
  }
}

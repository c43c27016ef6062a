// The ground that is really there, where ops, routes, houses and edits have changed that of the height stack.
// Points are x, y, z, x, y, z…, and a list of indices says which of them are meant.
import { compileField, type FieldReader } from '../../field/compile.ts';
import type { Vec3 } from '../../math/space.ts';
import type { Assembly } from '../assembly/assemble.ts';
import { MATERIALS } from '../materials.ts';

/** Metres of density that count as being on the surface, and those by which an edit must move it to kill a plant. */
const TOLERANCE = { landing: 0.01, edit: 0.05 };
const MOST_STEPS = 9;
/** Metres from the stack within which ground is looked for. What lies deeper is the floor of a pit or a cave. */
export const SEARCH = { down: 8, up: 32 };
/** A plant's foot must have rock half a metre under it, and air as far over it, this far to each side. */
const FOOTHOLD = [
  [0.5, 0],
  [-0.5, 0],
  [0, 0.5],
  [0, -0.5],
];
/** Metres under a foot at which edits must leave the rock. Meshes may not show a thinner crust. */
const ROOTS = [0.25, 0.5];
/** What carving lays bare. */
const LININGS = ['limestone', 'basalt', 'crystal'];

/** Reads some outputs at some points, each moved by an offset. */
export function readAt(
  field: FieldReader,
  outputs: readonly string[],
  points: Float64Array,
  indices: readonly number[],
  [dx, dy, dz]: Vec3 = [0, 0, 0],
): Float32Array[] {
  const moved = new Float64Array(3 * indices.length);
  for (let at = 0; at < indices.length; at++) {
    const from = 3 * indices[at];
    moved[3 * at] = points[from] + dx;
    moved[3 * at + 1] = points[from + 1] + dy;
    moved[3 * at + 2] = points[from + 2] + dz;
  }
  const values = outputs.map(() => new Float32Array(indices.length));
  if (indices.length > 0)
    field.samplePoints(moved, Object.fromEntries(outputs.map((name, at) => [name, values[at]])));
  return values;
}

export interface Landing {
  /** The points that were on the surface already. */
  readonly unmoved: number[];
  /** Those that have been moved onto it. The rest have no ground under the sky. */
  readonly moved: number[];
}

export class RealGround {
  readonly #assembly: Assembly;
  readonly #made: FieldReader;
  readonly #edited: () => FieldReader | undefined;
  #built: FieldReader | undefined;

  /** @param edited Gives the world's field with its edits, if it has any. */
  constructor(assembly: Assembly, made: FieldReader, edited: () => FieldReader | undefined) {
    this.#assembly = assembly;
    this.#made = made;
    this.#edited = edited;
  }

  /** Moves points up or down, from the height stack to the surface of the world as it was made. */
  land(points: Float64Array, indices: readonly number[]): Landing {
    const [unmoved, moved]: number[][] = [[], []];
    const searches = new Map<number, { start: number; y: number; density: number }>();
    let open = indices;
    for (let step = 0; step < MOST_STEPS && open.length > 0; step++) {
      const [densities] = readAt(this.#made, ['aboveStrata'], points, open);
      open = open.filter((index, at) => {
        const y = points[3 * index + 1];
        const density = densities[at];
        if (Math.abs(density) < TOLERANCE.landing) {
          (step === 0 ? unmoved : moved).push(index);
          return false;
        }
        // The secant method, held to floors: density must rise with height.
        const last = searches.get(index);
        const next = y - density / (last ? Math.max((density - last.density) / (y - last.y), 0.3) : 1);
        const start = last?.start ?? y;
        searches.set(index, { start, y, density });
        points[3 * index + 1] = next;
        return next !== y && next > start - SEARCH.down && next < start + SEARCH.up;
      });
    }
    const linings = readAt(this.#made, LININGS, points, moved);
    const isOutdoors = (_: number, at: number): boolean => linings.every((lining) => lining[at] < 0.3);
    return { unmoved, moved: moved.filter(isOutdoors) };
  }

  /** The points that are more than so many metres from any house or lane. */
  unbuilt(points: Float64Array, indices: number[], metres: number): number[] {
    const { earthworks, yard } = this.#assembly;
    if (!earthworks) return indices;
    this.#built ??= compileField({ built: earthworks.built }, { seed: yard.seed, tables: yard.tables });
    const [distances] = readAt(this.#built, ['built'], points, indices);
    return indices.filter((_, at) => distances[at] > metres);
  }

  /** The points at which the ground is no steeper than 45°, and has no brink. */
  firm(points: Float64Array, indices: number[]): number[] {
    return FOOTHOLD.reduce(
      (left, [x, z]) =>
        this.#where(points, this.#where(points, left, [x, -0.5, z], false), [x, 0.5, z], true),
      indices,
    );
  }

  /** The points that have air so many metres above them. */
  roomy(points: Float64Array, indices: number[], metres: number): number[] {
    return this.#where(points, indices, [0, metres, 0], true);
  }

  /** The points on the surface that no edit has dug away, undermined or buried. */
  intact(points: Float64Array, indices: number[]): number[] {
    const edited = this.#edited();
    if (!edited) return indices;
    const [densities] = readAt(edited, ['aboveStrata'], points, indices);
    const standing = indices.filter((_, at) => Math.abs(densities[at]) < TOLERANCE.edit);
    return ROOTS.reduce((left, depth) => {
      const [below] = readAt(edited, ['aboveStrata'], points, left, [0, -depth, 0]);
      const hollow = left.filter((_, at) => below[at] >= 0);
      const undermined = new Set(this.#where(points, hollow, [0, -depth, 0], false));
      return left.filter((index) => !undermined.has(index));
    }, standing);
  }

  /** The weight of grass at each point, painted or not. */
  grassAt(points: Float64Array, indices: number[]): Float32Array {
    const edited = this.#edited();
    // Edits act on the materials only when all are read.
    return readAt(edited ?? this.#made, edited ? MATERIALS : ['grass'], points, indices)[0];
  }

  #where(points: Float64Array, indices: number[], offset: Vec3, isAir: boolean): number[] {
    const [densities] = readAt(this.#made, ['aboveStrata'], points, indices, offset);
    return indices.filter((_, at) => densities[at] >= 0 === isAir);
  }
}

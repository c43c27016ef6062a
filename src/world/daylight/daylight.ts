// How much of the sky's light reaches a point. Open land and untouched strata are proved so, and sample nothing.
import { type Box, clamp, perAxis, type Vec3 } from '../../math/space.ts';
import {
  CHUNK_CELLS,
  type ChunkKey,
  type ChunkRequest,
  chunkSize,
  NEIGHBOURS,
  OCTANTS,
  ON_FACE,
} from '../../mesh/chunk.ts';
import { type Derived, EditCache } from '../edits/edit-cache.ts';
import { LAST, type ProbedWorld, Probes, STEPS } from './probes.ts';
import { darkShade, isDark, rangeAt, type Shade, shadeOf } from './shade.ts';
import { Surroundings } from './surroundings.ts';

/** The sky's light on a mesh. */
export interface Daylit {
  /** For each vertex: 255 under the open sky, 0 deep in a cave. */
  daylight: Uint8Array;
  /** Metres beside and below its chunk within which an edit may change `daylight`. Any edit above those may too. */
  daylightReach: number;
}

/** What daylight needs to know of a world. */
export interface SkyWorld extends ProbedWorld {
  /** The height under which, before any edit, nothing has the sky straight above it. */
  readonly ceiling: number;
  readonly hasSky: boolean;
  /** A proof that, before any edit, all rock in a box and above it lies under the height stack, and all air over it. */
  isBare(box: Box, level: number): boolean;
}

/** Coarser chunks are a kilometre or more away by default, and their probes would be farther apart than light spreads. */
const COARSEST_LEVEL = 4;

/** In rows of chunks. Only an edit makes a chunk deeper than this look for its cover. */
const FARTHEST_COVER = 3;

const OPEN: Shade = { lightAt: () => 1, reach: 0 };
/** For chunks too coarse to have any shade of their own. Their seams may still take some. */
const DISTANT: Shade = { ...OPEN };
const NO_SKY = darkShade(0);
const ON_FACE_IN_STEPS = (ON_FACE * STEPS) / CHUNK_CELLS;

export class Daylight {
  readonly #world: SkyWorld;
  readonly #probes: Probes;
  readonly #shades: EditCache<Derived & { readonly shade: Shade }>;

  constructor(world: SkyWorld) {
    this.#world = world;
    this.#probes = new Probes(world);
    this.#shades = new EditCache(world.edits, 512);
  }

  /** From 0 to 1, for a point in air. */
  at(point: Vec3): number {
    const size = chunkSize(0, this.#world.voxelSize);
    const chunk = perAxis((axis) => Math.floor(point[axis] / size));
    const [x, y, z] = perAxis((axis) => clamp((point[axis] / size - chunk[axis]) * STEPS, 0, STEPS));
    return this.#shadeOf({ x: chunk[0], y: chunk[1], z: chunk[2], level: 0 }).lightAt(x, y, z);
  }

  /** Lights a chunk's vertices, which are in metres from its corner. Those on a seam take the finer side's light. */
  light(request: ChunkRequest, positions: Float32Array): Daylit {
    const own = this.#shadeOf(request);
    const daylight = new Uint8Array(positions.length / 3);
    let daylightReach = this.#metresOf(own, request.level);
    if (own === OPEN || (own === DISTANT && !request.finer))
      return { daylight: daylight.fill(255), daylightReach };

    if (isDark(own) && !request.finer) return { daylight, daylightReach };

    const perMetre = STEPS / chunkSize(request.level, this.#world.voxelSize);
    const seams = seamsOf(request);
    const children: Shade[] = [];
    const at: [number, number, number] = [0, 0, 0];
    for (let vertex = 0; vertex < daylight.length; vertex++) {
      at[0] = clamp(positions[3 * vertex] * perMetre, 0, STEPS);
      at[1] = clamp(positions[3 * vertex + 1] * perMetre, 0, STEPS);
      at[2] = clamp(positions[3 * vertex + 2] * perMetre, 0, STEPS);
      let shade = own;
      if (seams.length > 0 && seams.some((offset) => isOnBorder(at, offset))) {
        const half = perAxis((axis) => Number(at[axis] >= STEPS / 2));
        const octant = half[0] + 2 * half[1] + 4 * half[2];
        children[octant] ??= this.#shadeOf(childOf(request, half));
        shade = children[octant];
        daylightReach = Math.max(daylightReach, this.#metresOf(shade, request.level - 1));
        for (let axis = 0; axis < 3; axis++) at[axis] = 2 * at[axis] - STEPS * half[axis];
      }
      daylight[vertex] = 255 * shade.lightAt(at[0], at[1], at[2]) + 0.5;
    }
    return { daylight, daylightReach };
  }

  /** The `daylightReach` of a chunk that is proved to get no light, whatever its mesh; otherwise null. */
  reachOfDarkness(request: ChunkRequest): number | null {
    const halves = request.finer ? OCTANTS : [];
    let reach = 0;
    for (const key of [request, ...halves.map((half) => childOf(request, half))]) {
      const shade = this.#shadeOf(key);
      if (!isDark(shade)) return null;
      reach = Math.max(reach, this.#metresOf(shade, key.level));
    }
    return reach;
  }

  #shadeOf(key: ChunkKey): Shade {
    if (!this.#world.hasSky) return NO_SKY;
    if (key.level > COARSEST_LEVEL) return DISTANT;
    return this.#shades.get(`${key.x} ${key.y} ${key.z} ${key.level}`, () => {
      const shade = this.#findShade(key);
      return { shade, source: this.#sourceOf(key, shade.reach) };
    }).shade;
  }

  #findShade(key: ChunkKey): Shade {
    const { edits, ceiling, voxelSize } = this.#world;
    const isUnedited = (reach: number): boolean => !edits.newestIn(this.#sourceOf(key, reach));
    const step = chunkSize(key.level, voxelSize) / STEPS;
    const ceilingInSteps = Math.ceil(ceiling / step) - STEPS * key.y;
    if (ceilingInSteps <= 0 && isUnedited(0) && this.#world.isBare(this.#probes.boxOf(key), key.level))
      return OPEN;

    const range = rangeAt(key.level);
    const around = new Surroundings(this.#probes, key);
    // No rays are cast in the strata, so only the flood could reach them.
    const lowestGlimpse = ceilingInSteps + LAST - STEPS + 1;
    // No roof is lower than the ceiling, unless an edit has made it so.
    const isDeep = ceilingInSteps > LAST + range && isUnedited(range);
    if (isDeep) return darkShade(range);
    // The strata are costly to bound, so their cover is looked for in a row that is clear of them.
    const cover = Math.max((LAST + range) >> 4, Math.min((ceilingInSteps >> 4) + 1, FARTHEST_COVER));
    if (lowestGlimpse > LAST && around.isRoofedAbove(LAST + range, range, cover)) return darkShade(range);
    return shadeOf(around, key.level, lowestGlimpse);
  }

  #sourceOf(key: ChunkKey, reach: number): Box {
    const { min, max } = this.#probes.boxOf(key);
    const metres = (reach * chunkSize(key.level, this.#world.voxelSize)) / STEPS;
    return { min: perAxis((axis) => min[axis] - metres), max: [max[0] + metres, Infinity, max[2] + metres] };
  }

  #metresOf({ reach }: Shade, level: number): number {
    return ((reach + LAST - STEPS) * chunkSize(level, this.#world.voxelSize)) / STEPS;
  }
}

function seamsOf({ finer = 0 }: ChunkRequest): Vec3[] {
  return NEIGHBOURS.filter((_, side) => finer & (1 << side));
}

function isOnBorder(at: Vec3, offset: Vec3): boolean {
  return offset.every(
    (side, axis) => side === 0 || Math.abs(at[axis] - (side < 0 ? 0 : STEPS)) < ON_FACE_IN_STEPS,
  );
}

function childOf({ x, y, z, level }: ChunkKey, half: Vec3): ChunkKey {
  return { x: 2 * x + half[0], y: 2 * y + half[1], z: 2 * z + half[2], level: level - 1 };
}

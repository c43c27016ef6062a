// The surface of still water in one chunk: a flat sheet, in squares that are as large as the depth allows.
import type { FieldReader } from '../../field/compile.ts';
import { type Box, lerp, type Vec3 } from '../../math/space.ts';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { Daylit } from '../daylight/daylight.ts';

/** Level triangles, counter-clockwise seen from above. They run on into the shore by up to a cell. */
export interface WaterSheet extends Daylit {
  /** The chunk's lowest corner, in world metres. */
  origin: Vec3;
  /** Three numbers a vertex: metres from `origin`. */
  positions: Float32Array;
  /** For each vertex: about the metres to the nearest ground, up to `MAX_WATER_DEPTH`. Negative inside the shore. */
  depths: Float32Array;
  /** Three vertices a triangle. */
  indices: Uint16Array;
}

/** Metres beyond which all water looks alike. */
export const MAX_WATER_DEPTH = 8;

/** Which of a world's fields to read, and where its water may stand. */
export interface Waters {
  readonly field: FieldReader;
  /** The output that gives the density. */
  readonly output: string;
  readonly levels: readonly number[];
}

/** The field holds a level as a float32, and a sheet takes the places where it is no lower than this below it. */
const LEVEL_TOLERANCE = 0.01;
/** A square is flat enough when it misses no depth by more than this. */
const DEPTH_TOLERANCE = { metres: 0.04, share: 0.07 };
const DAYLIGHT_TOLERANCE = 8;
/** Cells no wider than this, in metres, tell a dry passage from the water beyond its wall. */
const THINNEST_DYKE = 2;

const SIDE = CHUNK_CELLS + 1;
const [densities, waterLevels] = [0, 1].map(() => new Float32Array(SIDE * SIDE));
const daylights = new Uint8Array(SIDE * SIDE);
const points = new Float64Array(3 * SIDE * SIDE);
const offsets = new Float32Array(points.length);

/** The levels at which a box may hold the water's surface. A level on a face belongs to the box below. */
export function levelsIn({ field, levels }: Waters, { min, max }: Box): number[] {
  return levels.filter((level) => {
    if (level <= min[1] || level > max[1]) return false;
    const [, highest] = field.bounds({ min: [min[0], level, min[2]], max: [max[0], level, max[2]] }, 'water');
    return highest >= level - LEVEL_TOLERANCE;
  });
}

/** The water's surface in a chunk's box, or null if it has none. `light` takes metres from the box's corner. */
export function meshWater(
  waters: Waters,
  box: Box,
  light: (positions: Float32Array) => Daylit,
): WaterSheet | null {
  const { field, output } = waters;
  const step = (box.max[0] - box.min[0]) / CHUNK_CELLS;
  const sheet = new SheetBuilder(step);
  let daylightReach = 0;
  for (const level of levelsIn(waters, box)) {
    for (let at = 0; at < SIDE * SIDE; at++) {
      points[3 * at] = box.min[0] + (at % SIDE) * step;
      points[3 * at + 1] = level;
      points[3 * at + 2] = box.min[2] + Math.floor(at / SIDE) * step;
    }
    // One call, since both share the height of the ground, which is most of the work.
    field.samplePoints(points, { [output]: densities, water: waterLevels });
    const wet = findWetCells(level, step);
    if (!wet.includes(1)) continue;
    for (let at = 0; at < points.length; at++) offsets[at] = points[at] - box.min[at % 3];
    const lit = light(offsets);
    daylights.set(lit.daylight);
    daylightReach = Math.max(daylightReach, lit.daylightReach);
    sheet.addLevel(level - box.min[1], wet);
  }
  return sheet.finish(box.min, daylightReach);
}

/**
 * Marks each cell, at the index of its lowest corner, that has a corner in open water. The ground is meshed on
 * the same columns, so at any level its shore lies within these cells.
 */
function findWetCells(level: number, step: number): Uint8Array {
  const wet = new Uint8Array(SIDE * SIDE);
  for (let z = 0; z < CHUNK_CELLS; z++) {
    for (let x = 0; x < CHUNK_CELLS; x++) {
      let [hasWater, hasDryAir] = [false, false];
      for (let corner = 0; corner < 4; corner++) {
        const at = x + (corner & 1) + SIDE * (z + (corner >> 1));
        if (densities[at] < 0) continue;
        if (waterLevels[at] >= level - LEVEL_TOLERANCE) hasWater = true;
        else hasDryAir = true;
      }
      wet[x + SIDE * z] = Number(hasWater && !(hasDryAir && step <= THINNEST_DYKE));
    }
  }
  return wet;
}

const depthAt = (at: number): number => Math.min(densities[at], MAX_WATER_DEPTH);

/** Whether one quad can stand for the square of `size` cells whose lowest corner is the sample `first`. */
function isPlain(wet: Uint8Array, first: number, size: number): boolean {
  const last = first + SIDE * size;
  for (let z = 0; z <= size; z++) {
    const leftDepth = lerp(depthAt(first), depthAt(last), z / size);
    const rightDepth = lerp(depthAt(first + size), depthAt(last + size), z / size);
    const leftLight = lerp(daylights[first], daylights[last], z / size);
    const rightLight = lerp(daylights[first + size], daylights[last + size], z / size);
    for (let x = 0; x <= size; x++) {
      const at = first + x + SIDE * z;
      if (x < size && z < size && !wet[at]) return false;
      const depth = depthAt(at);
      const allowed = DEPTH_TOLERANCE.metres + DEPTH_TOLERANCE.share * Math.abs(depth);
      if (Math.abs(lerp(leftDepth, rightDepth, x / size) - depth) > allowed) return false;
      if (Math.abs(lerp(leftLight, rightLight, x / size) - daylights[at]) > DAYLIGHT_TOLERANCE) return false;
    }
  }
  return true;
}

class SheetBuilder {
  readonly #step: number;
  readonly #positions: number[] = [];
  readonly #depths: number[] = [];
  readonly #daylight: number[] = [];
  readonly #indices: number[] = [];

  constructor(step: number) {
    this.#step = step;
  }

  /** Covers the wet cells of the samples just taken, `height` metres above the chunk's floor. */
  addLevel(height: number, wet: Uint8Array): void {
    const vertices = new Int32Array(SIDE * SIDE).fill(-1);
    const vertexAt = (at: number): number => {
      if (vertices[at] < 0) {
        vertices[at] = this.#depths.push(depthAt(at)) - 1;
        this.#positions.push((at % SIDE) * this.#step, height, Math.floor(at / SIDE) * this.#step);
        this.#daylight.push(daylights[at]);
      }
      return vertices[at];
    };
    const cover = (first: number, size: number): void => {
      if (size === 1 ? wet[first] : isPlain(wet, first, size)) {
        const a = vertexAt(first);
        const b = vertexAt(first + size);
        const c = vertexAt(first + SIDE * size);
        const d = vertexAt(first + SIDE * size + size);
        this.#indices.push(a, c, b, b, c, d);
      } else if (size > 1) {
        const half = size / 2;
        for (let quarter = 0; quarter < 4; quarter++)
          cover(first + half * ((quarter & 1) + SIDE * (quarter >> 1)), half);
      }
    };
    cover(0, CHUNK_CELLS);
  }

  finish(origin: Vec3, daylightReach: number): WaterSheet | null {
    if (this.#indices.length === 0) return null;
    return {
      origin,
      positions: new Float32Array(this.#positions),
      depths: new Float32Array(this.#depths),
      daylight: new Uint8Array(this.#daylight),
      daylightReach,
      // Even seventeen levels in one chunk have too few vertices to overflow these.
      indices: new Uint16Array(this.#indices),
    };
  }
}

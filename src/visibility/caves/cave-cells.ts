import { checkPoint } from '../../math/check.ts';
import type { Box, Vec3 } from '../../math/space.ts';
import type { ChunkAir } from '../../mesh/air.ts';
import type { ChunkKey, Surface } from '../../mesh/chunk.ts';
import type { Sight } from '../sight.ts';
import { Body } from './body.ts';
import { CaveFlood } from './cave-flood.ts';
import { CaveMap, type ChartedChunk } from './cave-map.ts';
import { CaveSight } from './cave-sight.ts';
import { type CaveWorld, CellFinder } from './cell-finder.ts';
import type { Extent } from './extent.ts';

/** A chunk on show. */
export interface CaveChunk {
  /** Its place and level. */
  readonly key: ChunkKey;
  /** That of a simplified chunk, which has `air`. */
  readonly mesh: Surface & { readonly air?: ChunkAir };
}

/** Chunks by id, such as a stream's `drawn`. */
export type CaveChunks = ReadonlyMap<string, CaveChunk>;

/** Where caves begin and end: a stream's `caves`. */
export interface CaveLimits {
  /** The height under which there is no landscape. */
  readonly ceiling: number;
  /** Metres from the eye beyond which nothing under that height shows. */
  readonly distance: number;
}

/** One body of air in an eighth of a chunk, or in a gap between chunks, in world metres. */
export interface CaveCellOutline {
  /** Around its air. */
  readonly box: Box;
  /** Its ways out, each flat along one axis. */
  readonly portals: readonly { readonly box: Box; readonly leadsOutdoors: boolean }[];
  /** Whether the last sight that was narrowed saw into it. */
  readonly isSeen: boolean;
}

/**
 * The cells and portals of the caves among some chunks. They only cull.
 *
 * @example
 * const caves = new CaveCells(world, stream.caves);
 * caves.update([stream.drawn]); // free while nothing changes
 * const sight = caves.narrow(frustum);
 */
export class CaveCells {
  readonly #world: CaveWorld;
  readonly #limits: CaveLimits;
  readonly #sight: CaveSight;
  #sets: readonly CaveChunks[] = [];
  /** One for each set. */
  #floods: readonly CaveFlood[] = [];
  #isCulling = false;

  /** It hides nothing until `update` has given it chunks. */
  constructor(world: CaveWorld, limits: CaveLimits) {
    this.#world = world;
    this.#limits = limits;
    this.#sight = new CaveSight(world.voxelSize);
  }

  /**
   * Says which chunks are on show: one set, or several while they fade into each other, the newest last. Neither the
   * list nor a set may change afterwards. Unless every mesh has `air`, nothing is culled.
   */
  update(sets: readonly CaveChunks[]): void {
    if (sets === this.#sets) return;
    const floods = sets.map((set) => this.#floods[this.#sets.indexOf(set)] ?? this.#floodOver(set));
    this.#floods = floods.every((flood) => flood !== undefined) ? floods : [];
    this.#sets = sets;
  }

  /**
   * What is left of a sight once rock has hidden what it does. That is all of it if the eye is in rock, or so near
   * that the near plane may cut the rock open, or if the camera has no perspective.
   */
  narrow(wider: Sight): Sight {
    const matrix = wider.viewProjection;
    this.#isCulling = this.#floods.length > 0 && (matrix[3] !== 0 || matrix[7] !== 0 || matrix[11] !== 0);
    for (const flood of this.#floods) this.#isCulling &&= flood.run(wider);
    if (!this.#isCulling || this.#floods.some(hidesNothing)) return wider;
    this.#sight.wider = wider;
    this.#sight.floods = this.#floods;
    return this.#sight;
  }

  /** The cell that holds a point, or null if that is in rock or beyond the chunks' reach. */
  cellAt(point: Vec3): CaveCellOutline | 'outdoors' | null {
    checkPoint(point, 'point');
    const map = this.#floods.at(-1)?.map;
    const cell = map && new CellFinder(map, this.#world).find(point, 0);
    if (!map || !cell) return null;
    return cell instanceof Body ? this.#outline(map, cell) : 'outdoors';
  }

  /** The cave cells of the chunks that reach into a box, for debugging. Sealed pockets are left out. */
  outlinesIn({ min, max }: Box): CaveCellOutline[] {
    const map = this.#floods.at(-1)?.map;
    if (!map) return [];
    return map.root
      .leavesIn([...min, ...max].map((metres) => metres / this.#world.voxelSize))
      .flatMap((leaf) => map.bodiesIn(leaf))
      .filter((body) => !body.isOutdoors && !body.isGap && map.portalsOf(body).length > 0)
      .map((body) => this.#outline(map, body));
  }

  #floodOver(set: CaveChunks): CaveFlood | undefined {
    const chunks = [...set.values()];
    if (!chunks.every(isCharted)) return undefined;
    const map = new CaveMap(chunks, this.#limits.ceiling / this.#world.voxelSize);
    return new CaveFlood(map, this.#world, this.#limits.distance);
  }

  #outline(map: CaveMap, body: Body): CaveCellOutline {
    const inMetres = (extent: Extent): Box => {
      const [x0, y0, z0, x1, y1, z1] = extent.map((voxels) => voxels * this.#world.voxelSize);
      return { min: [x0, y0, z0], max: [x1, y1, z1] };
    };
    return {
      box: inMetres(body.extent),
      portals: map
        .portalsOf(body)
        .map(({ extent, to }) => ({ box: inMetres(extent), leadsOutdoors: to === map.outdoors })),
      isSeen: !this.#isCulling || this.#floods.some((flood) => flood.map === map && flood.sees(body)),
    };
  }
}

const hidesNothing = (flood: CaveFlood): boolean => flood.hidesNothing;

const isCharted = (chunk: CaveChunk): chunk is ChartedChunk => chunk.mesh.air !== undefined;

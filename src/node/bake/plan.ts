// Which tiles a bake has. They form quadtrees: one for the landscape and its houses, one for each stratum of caves, and
// one for plants, whose leaves are wider because each file holds its own copy of their models.
// Columns, unlike cubes, do not cut level ground into slivers that differ wildly from one level to the next.
import { describeBytes } from '../../export/describe-bytes.ts';
import type { ExportPart } from '../../export/parts.ts';
import { KarstError } from '../../math/error.ts';
import { AXES, type Box, clamp, distanceBetween, perAxis, sizeOf, type Vec3 } from '../../math/space.ts';
import { CHUNK_CELLS, chunkSize } from '../../mesh/chunk.ts';
import { coarsestLevelWith } from '../../world/chunks/resolution.ts';
import type { World } from '../../world/world.ts';

/** A column of two by two chunks of its level, between two heights. */
export interface Tile {
  readonly tree: 'land' | `caves${number}` | 'plants';
  readonly level: number;
  readonly x: number;
  readonly z: number;
  readonly bottom: number;
  readonly top: number;
}

/** At the default voxel size, a square of 65 km in one tree. */
const MOST_LEAVES = 4_194_304;
/** Metres along any side of the box. */
const LONGEST_SIDE = 200_000;
/** Of plain ground, with its share of the coarser tiles. */
const BYTES_PER_LEAF = 300_000;
/** The coarsest tiles are at most this many chunks tall. */
const MOST_TOP_LAYERS = 32;

/** Metres along the widest leaf of plants. */
const PLANT_LEAF = 128;

const QUARTERS = [0, 1, 2, 3].map((quarter) => [quarter & 1, quarter >> 1]);

export class Plan {
  readonly box: Box;
  /** The level of the leaves of plants. */
  readonly plantLevel: number;
  readonly #topLevel: number;
  readonly #world: World;
  readonly #focus: Vec3 | undefined;
  readonly #parts: readonly ExportPart[];

  constructor(world: World, { box, focus, parts }: { box: Box; focus?: Vec3; parts: readonly ExportPart[] }) {
    this.#world = world;
    this.box = box;
    this.#focus = focus;
    this.#parts = parts;
    let level = 0;
    while (this.#widthOf(level + 1) <= PLANT_LEAF) level++;
    this.plantLevel = level;

    const [width, height, depth] = sizeOf(box);
    const widest = Math.max(width, depth, (2 * height) / MOST_TOP_LAYERS);
    this.#topLevel = 1;
    while (this.#topLevel < 19 && this.#widthOf(this.#topLevel) < widest) this.#topLevel++;
  }

  /** The coarsest tiles, up to four in each tree. It throws if the bake would be absurdly large. */
  tops(): Tile[] {
    const { min, max } = this.box;
    const level = this.#topLevel;
    const ceilings = [Infinity, ...this.#world.strata.map(({ top }) => top), -Infinity];
    const trees: Pick<Tile, 'tree' | 'bottom' | 'top'>[] = ceilings.slice(1).map((floor, index) => ({
      tree: index === 0 ? 'land' : `caves${index}`,
      bottom: Math.max(floor, min[1]),
      top: Math.min(ceilings[index], max[1]),
    }));
    if (this.#world.plants && this.#parts.includes('plants'))
      trees.push({ tree: 'plants', bottom: min[1], top: max[1] });
    const [x, z] = [min[0], min[2]].map((metres) => Math.floor(metres / this.#widthOf(level)));
    const tops = trees.flatMap((tree) => this.#squareOf({ ...tree, level, x, z }));
    this.#checkSize(tops);
    return tops;
  }

  /** The columns one level finer in a tile, or none if it is a leaf. */
  quartersOf(tile: Tile): Tile[] {
    if (tile.level <= this.#leafLevelOf(tile)) return [];
    const [focus, { min, max }] = [this.#focus, this.boxOf(tile)];
    const nearest = focus && perAxis((axis) => clamp(focus[axis], min[axis], max[axis]));
    if (nearest && distanceBetween(nearest, focus) > this.#widthOf(tile.level)) return [];
    return this.#squareOf({ ...tile, level: tile.level - 1, x: 2 * tile.x, z: 2 * tile.z });
  }

  /** How many columns the leaves under a tile have, which is a measure of the work in it. */
  leavesUnder(tile: Tile): number {
    if (this.#focus) return this.quartersOf(tile).reduce((sum, each) => sum + this.leavesUnder(each), 0) || 1;
    const { min, max } = this.boxOf(tile);
    const width = this.#widthOf(this.#leafLevelOf(tile));
    const across = (axis: number): number => Math.ceil(max[axis] / width) - Math.floor(min[axis] / width);
    return across(0) * across(2);
  }

  /** The part of the bake's box that a tile covers. */
  boxOf({ level, x, z, bottom, top }: Tile): Box {
    const [width, { min, max }] = [this.#widthOf(level), this.box];
    return {
      min: [Math.max(x * width, min[0]), bottom, Math.max(z * width, min[2])],
      max: [Math.min((x + 1) * width, max[0]), top, Math.min((z + 1) * width, max[2])],
    };
  }

  cellOf(level: number): number {
    return chunkSize(level, this.#world.voxelSize) / CHUNK_CELLS;
  }

  /** Whether a tile may hold ground and water. One whose cells are too wide for its caves only groups finer tiles. */
  hasSurfaces({ tree, level }: Tile): boolean {
    return (
      tree === 'land' || (tree !== 'plants' && level <= coarsestLevelWith('strata', this.#world.voxelSize))
    );
  }

  /** The cell of the coarsest tile that a viewer may draw across a tile's side, which lies at this x or z. */
  coarsestCellBeside(tile: Tile, at: number): number {
    const mayBorder = (level: number): boolean =>
      level <= this.#topLevel &&
      this.hasSurfaces({ ...tile, level }) &&
      Math.round(at / this.#widthOf(tile.level)) % 2 ** (level - tile.level) === 0;
    let { level } = tile;
    while (mayBorder(level + 1)) level++;
    return this.cellOf(level);
  }

  /** A tile's path in the tileset, with no extension. */
  nameOf({ tree, level, x, z, bottom }: Tile): string {
    const layer = Math.floor(bottom / chunkSize(level, this.#world.voxelSize));
    return `${tree}/${level}/${x}/${z}_${layer}`;
  }

  fileOf(tile: Tile): string {
    return `${this.nameOf(tile)}.glb`;
  }

  #leafLevelOf({ tree }: Tile): number {
    return tree === 'plants' ? this.plantLevel : 0;
  }

  #widthOf(level: number): number {
    return chunkSize(level + 1, this.#world.voxelSize);
  }

  /** Those of the two by two tiles from `first` that hold some of the box. */
  #squareOf(first: Tile): Tile[] {
    return QUARTERS.map(([x, z]) => ({ ...first, x: first.x + x, z: first.z + z })).filter((tile) => {
      const { min, max } = this.boxOf(tile);
      return AXES.every((axis) => min[axis] < max[axis]);
    });
  }

  #checkSize(tops: readonly Tile[]): void {
    const count = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 2 });
    const [width, height, depth] = sizeOf(this.box);
    const leafArea = this.#widthOf(0) * this.#widthOf(0);
    const trees = new Set(tops.map(({ tree }) => tree).filter((tree) => tree !== 'plants')).size || 1;
    const leaves = trees * Math.ceil((width * depth) / leafArea);
    if (leaves > MOST_LEAVES && !this.#focus) {
      throw new KarstError(
        `the box needs about ${count(leaves)} tiles and ${describeBytes(leaves * BYTES_PER_LEAF)}, and the limit is ${MOST_LEAVES.toLocaleString('en')} tiles; give a smaller box, or a focus`,
      );
    }
    const longestSide = Math.max(width, height, depth);
    if (longestSide > LONGEST_SIDE) {
      throw new KarstError(
        `the box has a side of ${longestSide / 1000} km, and the limit is ${LONGEST_SIDE / 1000} km; give a smaller box`,
      );
    }
  }
}

// Reads the height stack on the GPU, once for each patch, into textures that every later frame draws from.

import { int, ivec2, texture, textureLoad, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { FloatType, NearestFilter, type Node, RedFormat, RGFormat, type WebGPURenderer } from 'three/webgpu';
import { type Box, clamp, perAxis } from '../../math/space.ts';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import { MATERIALS, type Material } from '../../world/materials.ts';
import { drawAside } from '../renderer/draw-aside.ts';
import { MAX_TEXTURE_SIDE } from '../renderer/textures.ts';
import type { Site } from '../tsl-field/sites.ts';
import { TslField } from '../tsl-field/tsl-field.ts';
import {
  MOST_NORMALS_PER_CELL,
  normalTexels,
  packNormal,
  packVertex,
  type TileVertex,
  unpackNormal,
  unpackVertex,
  VERTEX_TEXELS,
} from './tile-format.ts';
import { BATCH_SIZE, TilePass, type TileTexel } from './tile-pass.ts';

/** A tile to make: where it goes, and the box of its patch in world metres. */
export interface TileOrder {
  readonly slot: number;
  readonly box: Box;
}

const MOST_TILES_A_SIDE = Math.floor(MAX_TEXTURE_SIDE / normalTexels(MOST_NORMALS_PER_CELL));
const JOBS_A_SIDE = Math.sqrt(BATCH_SIZE);
const EXACT = { type: FloatType, minFilter: NearestFilter, magFilter: NearestFilter };

export class TileAtlas {
  readonly capacity: number;

  readonly #height: TslField<'height'>;
  readonly #cover: TslField<Material | 'canopy'>;
  /** Holds the heights of one batch, for the other two passes to read. */
  readonly #heights: TilePass;
  readonly #normals: TilePass;
  readonly #vertices: TilePass;
  readonly #normalsPerCell = uniform(0);

  /** @param tiles How many it should hold. */
  constructor(ground: Ground, tiles: number) {
    const tilesASide = clamp(Math.ceil(Math.sqrt(tiles)), 1, MOST_TILES_A_SIDE);
    this.capacity = tilesASide ** 2;
    this.#height = new TslField({ height: ground.graph }, ground.options);
    this.#cover = new TslField({ ...ground.cover, canopy: ground.canopy }, ground.options);
    this.#heights = new TilePass(JOBS_A_SIDE, { ...EXACT, format: RedFormat }, (at) => this.#shadeHeight(at));
    this.#normals = new TilePass(tilesASide, { format: RGFormat }, (at) => this.#shadeNormal(at));
    this.#vertices = new TilePass(tilesASide, EXACT, (at) => this.#shadeVertex(at));
    this.#vertices.resize(VERTEX_TEXELS);
  }

  /** The size of its textures on the GPU. */
  get bytes(): number {
    const tiles = 4 * this.#heights.texels + 2 * this.#normals.texels + 16 * this.#vertices.texels;
    return tiles + this.#height.bytes + this.#cover.bytes;
  }

  /** Sets the normals along the side of a cell, and returns whether that lost the tiles. Call it before `bake`. */
  setSharpness(normalsPerCell: number): boolean {
    if (normalsPerCell === this.#normalsPerCell.value) return false;
    this.#normalsPerCell.value = normalsPerCell;
    this.#normals.resize(normalTexels(normalsPerCell));
    // A normal needs the heights on either side of it.
    this.#heights.resize(normalTexels(normalsPerCell) + 2);
    return true;
  }

  /** Reads the tile at a column and row, at a vertex from 0 to 32. */
  vertexAt(place: Node<'vec2'>, vertex: Node<'vec2'>): TileVertex {
    return unpackVertex(
      textureLoad(this.#vertices.target.texture, ivec2(place.mul(VERTEX_TEXELS).add(vertex))),
    );
  }

  /** Where to read the normal of the tile at a column and row, some cells from its corner. */
  normalUv(place: Node<'vec2'>, cells: Node<'vec2'>): Node<'vec2'> {
    const inTile = cells.mul(this.#normalsPerCell).add(0.5).div(this.#normals.texelsASide);
    return place.add(inTile).div(Math.sqrt(this.capacity));
  }

  normalAt(uv: Node<'vec2'>): Node<'vec3'> {
    return unpackNormal(texture(this.#normals.target.texture, uv, 0).xy);
  }

  /** A slot's column and row, in either texture. */
  placeOf(slot: Node<'float'>): Node<'vec2'> {
    const tilesASide = Math.sqrt(this.capacity);
    const row = slot.add(0.5).div(tilesASide).floor();
    return vec2(slot.sub(row.mul(tilesASide)), row);
  }

  /** Makes tiles. It waits for nothing, and leaves the renderer as it was. */
  bake(renderer: WebGPURenderer, orders: readonly TileOrder[]): void {
    if (orders.length === 0) return;
    drawAside(renderer, this.#heights.target, () => {
      renderer.autoClear = false;
      for (let first = 0; first < orders.length; first += BATCH_SIZE) {
        this.#bakeBatch(renderer, orders.slice(first, first + BATCH_SIZE));
      }
    });
  }

  dispose(): void {
    for (const part of [this.#height, this.#cover, this.#heights, this.#normals, this.#vertices])
      part.dispose();
  }

  #bakeBatch(renderer: WebGPURenderer, orders: readonly TileOrder[]): void {
    const jobs = orders.map(({ slot, box }) => ({ slot, cellSize: (box.max[0] - box.min[0]) / CHUNK_CELLS }));
    const sites = orders.map(({ box }, job) => siteOf(box, jobs[job].cellSize));
    this.#height.setSites(sites);
    this.#cover.setSites(sites);
    this.#heights.fill(
      renderer,
      jobs.map((job, slot) => ({ ...job, slot })),
    );
    this.#normals.fill(renderer, jobs);
    this.#vertices.fill(renderer, jobs);
  }

  #shadeHeight({ job, cellSize, texel }: TileTexel): Node<'vec4'> {
    const { x, y: z } = texel.sub(1).mul(cellSize.div(this.#normalsPerCell));
    return vec4(this.#height.read(job, vec3(x, 0, z)).height);
  }

  #shadeNormal({ job, cellSize, texel }: TileTexel): Node<'vec4'> {
    const riseAlong = (step: Node<'vec2'>): Node<'float'> =>
      this.#heightAt(job, texel.add(step)).sub(this.#heightAt(job, texel.sub(step)));
    const run = cellSize.mul(2).div(this.#normalsPerCell);
    return packNormal(vec3(riseAlong(vec2(-1, 0)), run, riseAlong(vec2(0, -1))).normalize());
  }

  #shadeVertex({ job, cellSize, texel }: TileTexel): Node<'vec4'> {
    const height = this.#heightAt(job, texel.mul(this.#normalsPerCell)).toVar();
    const weights = this.#cover.read(job, vec3(texel.x.mul(cellSize), height, texel.y.mul(cellSize)));
    const [cover, stone] = [0, 4].map((first) => {
      const [a, b, c, d] = MATERIALS.slice(first).map((name) => weights[name]);
      return vec4(a, b, c, d);
    });
    return packVertex({ height, cover, stone, canopy: weights.canopy });
  }

  /** The height under a texel of a tile's normals. */
  #heightAt(job: Node<'int'>, texel: Node<'vec2'>): Node<'float'> {
    const corner = ivec2(job.mod(int(JOBS_A_SIDE)), job.div(JOBS_A_SIDE)).mul(int(this.#heights.texelsASide));
    return textureLoad(this.#heights.target.texture, corner.add(ivec2(texel.add(1)))).x;
  }
}

/** Heights are read a little beyond the patch. */
function siteOf({ min, max }: Box, margin: number): Site {
  const box = { min: perAxis((axis) => min[axis] - margin), max: perAxis((axis) => max[axis] + margin) };
  return { origin: [min[0], min[2]], box };
}

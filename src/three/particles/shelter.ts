// A map of the highest thing over each spot around the eye. Rain and snow end there.
import { DataTexture, FloatType, Matrix4, type Mesh, RedFormat, Vector3 } from 'three/webgpu';
import { type Box, type ChunkStream, chunkBox, type DrawnChunk, type Vec3 } from '../../index.ts';
import type { BuildingModel, Buildings } from '../frame/building.ts';
import type { PoolableMesh } from '../terrain/mesh-pool.ts';
import { ROOF_STEP, Roof, type Triangles } from './roof.ts';

/** Squares along the map's side. */
export const SHELTER_SIDE = 256;
const HALF_WIDTH = (SHELTER_SIDE * ROOF_STEP) / 2;
/** The map moves in steps of this many metres. */
const STRIDE = 8;
/** Metres from the eye, along any axis, that the map is sure to cover. */
export const SHELTER_REACH = HALF_WIDTH - STRIDE / 2;
const MAX_ROOF_SIDE = { chunk: 160, building: 1024 };
/** Stands for `-Infinity` in a shader. */
const OPEN_SKY = -1e6;

type Ground = Pick<ChunkStream, 'drawn' | 'water'>;
type Cover = PoolableMesh | BuildingModel;

/**
 * It is made from the triangles that are drawn, so it follows edits and knows overhangs, lakes and eaves. Each
 * chunk and building is turned into a `Roof` once, and the map is only the highest of those.
 */
export class Shelter {
  /** Metres above `center`. */
  readonly heights = new Float32Array(SHELTER_SIDE ** 2);
  readonly texture = new DataTexture(this.heights, SHELTER_SIDE, SHELTER_SIDE, RedFormat, FloatType);
  readonly center = new Vector3(Infinity, 0, 0);

  readonly #ground: Ground;
  readonly #buildings: Pick<Buildings, 'all'>;
  readonly #voxelSize: number;
  readonly #wanted = new Vector3();
  /** What the ground and the buildings were when they were last searched. */
  #searched: unknown[] = [];
  #roofs = new Map<Cover, Roof>();

  constructor(ground: Ground, buildings: Pick<Buildings, 'all'>, voxelSize: number) {
    this.#ground = ground;
    this.#buildings = buildings;
    this.#voxelSize = voxelSize;
  }

  update(eye: Vec3): void {
    const { drawn, water } = this.#ground;
    const { all } = this.#buildings;
    const searched = this.#searched;
    const hasMoved = !this.#wanted
      .fromArray(eye)
      .divideScalar(STRIDE)
      .round()
      .multiplyScalar(STRIDE)
      .equals(this.center);
    const isSame =
      searched[0] === drawn &&
      searched[1] === water &&
      searched.length === 2 + all.length &&
      all.every((building, i) => building === searched[2 + i]);
    if (isSame && !hasMoved) return;
    this.#searched = [drawn, water, ...all];
    this.center.copy(this.#wanted);

    const chunks: DrawnChunk<PoolableMesh>[] = [...drawn.values(), ...water.values()];
    const covers = [
      ...chunks.filter(({ key }) => this.#isUnder(chunkBox(key, this.#voxelSize))).map(({ mesh }) => mesh),
      ...all.filter(({ bounds }) => this.#isUnder(bounds)),
    ];
    const known = this.#roofs;
    if (!hasMoved && covers.length === known.size && covers.every((cover) => known.has(cover))) return;
    this.#roofs = new Map(covers.map((cover) => [cover, known.get(cover) ?? roofOf(cover)]));
    this.heights.fill(OPEN_SKY);
    for (const roof of this.#roofs.values()) this.#raise(roof);
    this.texture.needsUpdate = true;
  }

  dispose(): void {
    this.texture.dispose();
  }

  /** Whether a box is over any of the space that the map serves, however far. */
  #isUnder({ min, max }: Box): boolean {
    const { x, y, z } = this.center;
    return Math.max(min[0] - x, x - max[0], min[2] - z, z - max[2], y - max[1]) < HALF_WIDTH;
  }

  #raise({ step, left, back, columns, rows, heights, base }: Roof): void {
    const { x, y, z } = this.center;
    const scale = step / ROOF_STEP;
    const startX = left * scale - (x - HALF_WIDTH) / ROOF_STEP;
    const startZ = back * scale - (z - HALF_WIDTH) / ROOF_STEP;
    const endX = Math.min(startX + columns * scale, SHELTER_SIDE);
    const endZ = Math.min(startZ + rows * scale, SHELTER_SIDE);
    for (let row = Math.max(startZ, 0); row < endZ; row++) {
      const first = columns * Math.floor((row - startZ) / scale);
      for (let column = Math.max(startX, 0); column < endX; column++) {
        const height = heights[first + Math.floor((column - startX) / scale)] + base - y;
        const at = column + SHELTER_SIDE * row;
        if (height > this.heights[at]) this.heights[at] = height;
      }
    }
  }
}

function roofOf(cover: Cover): Roof {
  if ('positions' in cover) return new Roof(cover.origin, [cover], MAX_ROOF_SIDE.chunk);
  const origin = cover.bounds.min;
  const meshes = new Set(cover.parts.map(({ object }) => object as Mesh).filter(({ isMesh }) => isMesh));
  return new Roof(
    origin,
    [...meshes].map((mesh) => trianglesOf(mesh, origin)),
    MAX_ROOF_SIDE.building,
  );
}

function trianglesOf(mesh: Mesh, [x, y, z]: Vec3): Triangles {
  mesh.updateWorldMatrix(true, false);
  const matrix = new Matrix4().makeTranslation(-x, -y, -z).multiply(mesh.matrixWorld);
  const { index, attributes } = mesh.geometry;
  const count = attributes.position?.count ?? 0;
  const positions = new Float32Array(3 * count);
  const point = new Vector3();
  for (let vertex = 0; vertex < count; vertex++)
    point
      .fromBufferAttribute(attributes.position, vertex)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * vertex);
  return { positions, indices: index?.array ?? Uint32Array.from({ length: count }, (_, vertex) => vertex) };
}

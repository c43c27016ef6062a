import { type Mesh, type NodeMaterial, type Scene, Vector3, type WebGPURenderer } from 'three/webgpu';
import {
  CHUNK_CELLS,
  CHUNK_STREAM_DEFAULTS,
  type ChunkStream,
  type ChunkStreamOptions,
  type Vec3,
  type World,
} from '../../index.ts';
import { gapTo, WORLD_LIMIT } from '../../math/space.ts';
import { FINEST_FAR_LEVEL } from '../../stream/detail/column-layout.ts';
import type { Patch } from '../../stream/far/patch-tree.ts';
import { type Tier, tierOf } from '../../stream/far/tiers.ts';
import { CaveCells } from '../../visibility/caves/cave-cells.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { Ground } from '../../world/assembly/ground.ts';
import { FarGround } from '../far-ground/far-ground.ts';
import { type Scenery, withRole } from '../frame/scenery.ts';
import { GroundCaster } from '../light/ground-caster.ts';
import type { GroundInputs } from '../materials/ground-surface.ts';
import { TieredChunks, tierBeyond } from '../materials/tiered-chunks.ts';
import { ChunkLayer } from './chunk-layer.ts';
import { Collector } from './collect.ts';
import type { PooledChunk } from './mesh-pool.ts';
import { Uploader, type UploaderOptions } from './uploader.ts';

export interface TerrainOptions {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  /** The stream, which the terrain disposes, and the options that it was made with. */
  readonly stream: ChunkStream;
  readonly streaming: ChunkStreamOptions;
  readonly uploadBytes: number;
  readonly shows: { readonly ground: boolean; readonly water: boolean };
  readonly waterMaterial: NodeMaterial;
  /** The one program for all ground, if there is to be only one. */
  readonly onlyTier?: Tier;
  createGroundMaterial(tier: Tier, inputs?: GroundInputs): NodeMaterial;
}

/** What the last frame drew of the ground and the water. */
export interface TerrainStats {
  /** Chunks in view. */
  readonly chunks: number;
  /** Patches of far ground in view. */
  readonly patches: number;
  /** How many of those chunks and patches need each tier of shading. */
  readonly tiers: Readonly<Record<Tier, number>>;
  /** The size of the GPU buffers and tiles for ground and water. */
  readonly bytes: number;
  /** The size of the meshes in main memory, drawn or kept. */
  readonly meshBytes: number;
  /** The bytes of mesh data that it sent to the GPU. */
  readonly uploadedBytes: number;
  /** The tiles of far ground that it made. */
  readonly tilesMade: number;
}

/** A camera that moves this many metres in a frame has cut to another place, and a pause there goes unseen. */
const CUT_DISTANCE = 100;

/** The ground and the water of a view: it streams them in, and chooses what a frame draws of them. */
export class Terrain implements Scenery {
  /** Whether the ground around the eye is missing or coarse. */
  isGroundMissing = true;
  readonly caves: CaveCells;
  readonly caster: GroundCaster;

  readonly #stream: ChunkStream;
  readonly #uploader: Uploader;
  readonly #uploadBytes: number;
  readonly #shows: TerrainOptions['shows'];
  readonly #collectors: Readonly<Record<'ground' | 'hems' | 'water', Collector>>;
  readonly #ground: TieredChunks;
  readonly #water: ChunkLayer;
  readonly #hasWater: boolean;
  readonly #far: FarGround | undefined;
  readonly #eye = new Vector3();
  /** The sets of chunks that lack detail at the eye. */
  readonly #coarseSets = new WeakSet<ChunkStream['drawn']>();

  /** Whether the next frame shows all that the stream has, whatever the upload budget. */
  #mustCatchUp = true;
  #lacksTiles = false;
  #uploadedBytes = 0;
  /** What the last frame drew. The ground's list has `#chunkCount` chunks, and then their hems. */
  readonly #groundInSight: PooledChunk[] = [];
  readonly #waterInSight: PooledChunk[] = [];
  #chunkCount = 0;
  #partCount = 0;

  constructor(world: World, options: TerrainOptions) {
    const { renderer, scene, stream, streaming, waterMaterial, createGroundMaterial } = options;
    this.#stream = stream;
    this.#uploadBytes = options.uploadBytes;
    this.#shows = options.shows;
    this.#hasWater = [world.recipe, ...world.strata].some(({ water }) => water !== undefined);
    this.caves = new CaveCells(world, stream.caves);

    const chunks = expectedChunks(world, streaming, stream.hasFarGround);
    this.#uploader = new Uploader({
      vertices: { ground: chunks * VERTICES_PER_CHUNK.ground, water: chunks * VERTICES_PER_CHUNK.water },
      hems: stream.hasFarGround ? hemOptionsOf(world) : undefined,
    });
    const { ground, hems, water, dissolve, groundSets, waterSets } = this.#uploader;
    this.#collectors = {
      ground: new Collector(ground),
      hems: new Collector(hems),
      water: new Collector(water),
    };
    const maskNode = dissolve.shows(groundSets.node);
    waterMaterial.maskNode = dissolve.shows(waterSets.node);
    this.#ground = new TieredChunks({
      pool: ground.pool,
      capacity: chunks,
      viewDistance: stream.viewDistance,
      onlyTier: options.onlyTier,
      createMaterial: (tier) => Object.assign(createGroundMaterial(tier), { maskNode }),
    });
    this.#water = withRole('land', new ChunkLayer(water.pool, waterMaterial, chunks >> 1));
    this.caster = new GroundCaster(ground, stream.caves.ceiling);
    // First among translucent things, most of which are above it.
    this.#water.renderOrder = -1;
    scene.add(...this.#ground.batches.map((batch) => withRole('land', batch)), this.#water);

    if (!stream.hasFarGround) return;
    const detail = streaming.detail ?? CHUNK_STREAM_DEFAULTS.detail;
    const farTier = tierBeyond(detail * CHUNK_CELLS * world.voxelSize * 2 ** FINEST_FAR_LEVEL);
    this.#far = new FarGround(world, {
      viewDistance: stream.viewDistance,
      detail,
      renderer,
      dissolve,
      createMaterial: (inputs) => createGroundMaterial(farTier, inputs),
    });
    scene.add(withRole('land', this.#far.mesh));
  }

  get groundMeshes(): Mesh[] {
    return [...this.#ground.batches, ...(this.#far ? [this.#far.mesh] : [])];
  }

  /** All that it may draw. */
  get meshes(): Mesh[] {
    const { ground, water } = this.#shows;
    return [...(ground ? this.groundMeshes : []), ...(water && this.#hasWater ? [this.#water] : [])];
  }

  /** How much of the eye's surroundings is at full detail, 0 to 1. */
  get progress(): number {
    const isUploaded = this.#mustCatchUp || this.#uploader.shows(this.#stream);
    return Math.min(this.#stream.progress, isUploaded && !this.#lacksTiles ? 1 : 0.99);
  }

  get stats(): TerrainStats {
    const { patches = [], tilesMade = 0 } = this.#far ?? {};
    return {
      chunks: this.#chunkCount,
      patches: patches.length,
      tiers: countTiers(this.#groundInSight.slice(0, this.#partCount), patches, this.#eye.toArray()),
      bytes: this.#uploader.bytes + (this.#far?.bytes ?? 0),
      meshBytes: this.#stream.stats.residentBytes,
      uploadedBytes: this.#uploadedBytes,
      tilesMade,
    };
  }

  /** Says where the eye is. It throws if a worker has failed. */
  follow(eye: Vector3): void {
    this.#stream.update(eye.toArray());
    this.#mustCatchUp ||= this.#eye.distanceTo(eye) > CUT_DISTANCE;
    this.#eye.copy(eye);
  }

  /** Resolves when the next frame would have the eye's surroundings at full detail. */
  async ready(): Promise<void> {
    await this.#stream.ready();
    this.#mustCatchUp = true;
    this.#lacksTiles = false;
    this.#far?.suspendBudgetAt(this.#eye);
  }

  /** Sends a frame's share of new meshes to the GPU, some seconds after the last. Call it before `narrow` and `show`. */
  upload(seconds: number): void {
    const [stream, uploader] = [this.#stream, this.#uploader];
    const isDetailed = stream.isDetailedAt(this.#eye.toArray());
    const awaitsPlace = this.#mustCatchUp && stream.drawn === uploader.shown.drawn && !isDetailed;
    this.#uploadedBytes = this.#mustCatchUp
      ? uploader.catchUp(stream)
      : uploader.advance(stream, this.#uploadBytes, seconds);
    // With far ground there is a picture already, which the first chunks must not break into.
    this.#mustCatchUp = !this.#far && (awaitsPlace || uploader.ground.shown.length === 0);

    const coarse = this.#coarseSets;
    if (isDetailed) coarse.delete(stream.drawn);
    else for (const set of [stream.drawn, ...uploader.groundOnShow]) coarse.add(set);
    this.isGroundMissing = !isDetailed || uploader.groundOnShow.some((set) => coarse.has(set));
  }

  /** What is left of a sight once rock has hidden what it does. */
  narrow(sight: Sight): Sight {
    this.caves.update(this.#uploader.groundOnShow);
    // Rock that is not drawn hides nothing.
    return this.#shows.ground && !this.isGroundMissing ? this.caves.narrow(sight) : sight;
  }

  show(sight: Sight): number {
    const { caves, viewDistance } = this.#stream;
    // Deep in the caves, all that lies beyond their distance is dark.
    const reach = caves.sightFrom(sight.eye[1]).top < caves.ceiling ? caves.distance : viewDistance;
    const groundReach = this.#shows.ground ? reach : -1;
    const [ground, water] = [this.#groundInSight, this.#waterInSight];
    ground.length = water.length = 0;
    this.#chunkCount = this.#collectors.ground.collect(sight, groundReach, ground);
    this.#partCount = ground.length;
    this.#collectors.hems.collect(sight, groundReach, ground);
    this.#collectors.water.collect(sight, this.#shows.water ? reach : -1, water);
    this.#ground.show(ground, sight.eye);
    this.#water.show(water, sight.eye);

    const farTriangles = this.#far?.update(sight, groundReach, this.#uploader.layout) ?? 0;
    this.#lacksTiles = this.#far?.hasStandIns ?? false;
    return countTriangles(ground) + countTriangles(water) + farTriangles;
  }

  /** Names the chunks and patches that were last shown, far to near. */
  listGround(): string[] {
    const eye = this.#eye.toArray();
    const chunks = this.#groundInSight.slice(0, this.#partCount);
    return [
      ...chunks.map(({ origin, box }) => ({ name: `chunk ${origin}`, box })),
      ...(this.#far?.patches ?? []).map(({ node: { name, box } }) => ({ name: `patch ${name}`, box })),
    ]
      .sort((a, b) => gapTo(b.box, eye) - gapTo(a.box, eye))
      .map(({ name }) => name);
  }

  dispose(): void {
    this.#far?.dispose();
    const batches = [...this.#ground.batches, this.#water];
    for (const batch of batches) batch.removeFromParent();
    const materials = batches.flatMap(({ material }) => material);
    for (const resource of [this.#stream, this.caster, ...batches, ...materials, this.#uploader])
      resource.dispose();
  }
}

function countTriangles(chunks: readonly PooledChunk[]): number {
  return chunks.reduce((sum, { indices }) => sum + indices.count / 3, 0);
}

function countTiers(
  chunks: readonly PooledChunk[],
  patches: readonly Patch[],
  eye: Vec3,
): TerrainStats['tiers'] {
  const counts = { near: 0, far: 0, both: 0 };
  for (const { box } of chunks) counts[tierOf(box, eye)]++;
  for (const { tier } of patches) counts[tier]++;
  return counts;
}

/** No patch lies below the floor, and no hem may hang into the strata. */
function hemOptionsOf({ ground, strata, voxelSize }: World): UploaderOptions['hems'] {
  const [lowest] = (ground as Ground).bounds(-WORLD_LIMIT, -WORLD_LIMIT, WORLD_LIMIT, WORLD_LIMIT);
  return { floor: Math.max(lowest - voxelSize, strata[0]?.top ?? -Infinity), voxelSize };
}

/** A generous mean over the chunks of a view, many of which have little or no surface. */
const VERTICES_PER_CHUNK = { ground: 1300, water: 100 };
/** Beyond this many levels, far ground draws all but the largest overhangs. */
const VOXEL_LEVELS = 6;

/** Buffers start with room for this many chunks, because growing them in play is a hitch. */
function expectedChunks(
  { voxelSize, strata }: World,
  options: ChunkStreamOptions,
  hasFarGround: boolean,
): number {
  const { viewDistance = CHUNK_STREAM_DEFAULTS.viewDistance, detail = CHUNK_STREAM_DEFAULTS.detail } =
    options;
  const allLevels = 1 + Math.max(0, Math.log2(viewDistance / (detail * 2 * CHUNK_CELLS * voxelSize)));
  const levels = hasFarGround ? Math.min(allLevels, VOXEL_LEVELS) : allLevels;
  // The chunks of a level that split lie within `detail` widths of the eye. Slopes stack some of their children.
  const chunksALevel = 5 * (1 + 4 * detail + Math.PI * detail ** 2);
  // A storey of caves has about as much surface as four levels of landscape.
  return Math.min(Math.ceil(chunksALevel * (levels + (strata.length > 0 ? 4 : 0))), 2048);
}

// Finds the meshes that a batch of edits may have changed, in shape or in daylight.
import { type Box, perAxis } from '../../math/space.ts';
import { CHUNK_CELLS, type ChunkKey, type ChunkRequest, chunkBox, chunkSize } from '../../mesh/chunk.ts';
import type { Stroke } from '../../world/edits/stroke.ts';
import { StrokeTree } from '../../world/edits/stroke-tree.ts';
import type { Resident } from './residents.ts';

/** Gives `world.reachOfDarkness` for each chunk. */
export type SurveyDarkness = (requests: readonly ChunkRequest[]) => Promise<readonly (number | null)[]>;

/** Strokes that were made or undone together. */
export class EditBatch {
  readonly strokes: readonly Stroke[];

  readonly #voxelSize: number;
  readonly #all = new StrokeTree();
  /** Those that took rock away, and those that added some. */
  readonly #opening = new StrokeTree();
  readonly #closing = new StrokeTree();

  constructor(made: readonly Stroke[], undone: readonly Stroke[], voxelSize: number) {
    this.strokes = made.concat(undone).sort((a, b) => a.order - b.order);
    this.#voxelSize = voxelSize;
    const isUndone = new Set(undone);
    for (const stroke of this.strokes) {
      this.#all.push(stroke);
      if (stroke.op === 'paint') continue;
      ((stroke.op === 'dig') === isUndone.has(stroke) ? this.#closing : this.#opening).push(stroke);
    }
  }

  /** Whether any of them may change the samples of a chunk. */
  touches(key: ChunkKey): boolean {
    return this.#all.newestIn(sampledBy(key, this.#voxelSize)) >= 0;
  }

  /** A mesh in full daylight can only be darkened, and a dark one stays so if the workers can prove it. */
  async findOutdated(residents: Iterable<Resident>, survey: SurveyDarkness): Promise<Resident[]> {
    const [outdated, dark]: Resident[][] = [[], []];
    for (const resident of residents) {
      const { request, residency, daylightReach: reach } = resident;
      const daylight = residency.state === 'ready' && residency.chunk?.mesh.daylight;
      if (this.touches(request)) outdated.push(resident);
      else if (daylight) {
        const { min, max } = chunkBox(request, this.#voxelSize);
        const source: Box = {
          min: perAxis((axis) => min[axis] - reach),
          max: [max[0] + reach, Infinity, max[2] + reach],
        };
        const mayDarken = this.#closing.newestIn(source) >= 0 && daylight.some((value) => value > 0);
        const mayBrighten = this.#opening.newestIn(source) >= 0 && daylight.some((value) => value < 255);
        if (!mayDarken && !mayBrighten) continue;
        (resident.holders > 0 && daylight.every((value) => value === 0) ? dark : outdated).push(resident);
      }
    }
    (await survey(dark.map(({ request }) => request))).forEach((reach, i) => {
      if (reach === null) outdated.push(dark[i]);
      else dark[i].daylightReach = reach;
    });
    return outdated;
  }
}

/** A chunk's box, and its halo. */
export function sampledBy({ x, y, z, level }: ChunkKey, voxelSize: number): Box {
  const size = chunkSize(level, voxelSize);
  const [before, after] = [-size / CHUNK_CELLS, size + size / CHUNK_CELLS];
  return {
    min: [x * size + before, y * size + before, z * size + before],
    max: [x * size + after, y * size + after, z * size + after],
  };
}

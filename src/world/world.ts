import { type CompiledField, compileField } from '../field/compile.ts';
import { Field } from '../field/field.ts';
import { KarstError, show } from '../math/error.ts';
import { normalizeSeed, type Seed } from '../math/hash.ts';
import type { Box, Grid, Vec3 } from '../math/space.ts';
import { suggest } from '../math/suggest.ts';
import { type ChunkRequest, chunkBox, type Surface } from '../mesh/chunk.ts';
import { extractSurface } from '../mesh/surface.ts';
import { findFooting, PLAYER } from './footing.ts';
import { MATERIALS, type Paint, paint } from './materials.ts';
import { defineWorld, type Recipe, type RecipeInput } from './recipe.ts';

export type ChunkMesh = Surface & Paint;
export type Verdict = 'solid' | 'air' | 'mixed';

export interface Pose {
  readonly from: Vec3;
  readonly to: Vec3;
}

export interface WorldOptions {
  readonly seed?: Seed;
}

/** Opens a world. It is synchronous, and needs no GPU, DOM or worker. */
export function openWorld(recipe: RecipeInput, options: WorldOptions = {}): World {
  return new World(defineWorld(recipe), normalizeSeed(options.seed));
}

export class World {
  readonly recipe: Recipe;
  readonly seed: string;
  readonly voxelSize: number;
  readonly #field: CompiledField;

  constructor(recipe: Recipe, seed: string) {
    this.recipe = recipe;
    this.seed = seed;
    this.voxelSize = recipe.voxelSize;
    const weights = Object.fromEntries(
      MATERIALS.map((name) => [name, recipe.materials[name] ?? Field.of(0)]),
    );
    this.#field = compileField(
      { density: recipe.density, daylight: recipe.daylight ?? Field.of(1), ...weights },
      { seed },
    );
  }

  density(x: number, y: number, z: number): number {
    return this.#field.density(x, y, z);
  }

  sampleGrid(grid: Grid, out?: Float32Array): Float32Array {
    return this.#field.sampleGrid(grid, out);
  }

  classify(box: Box): Verdict {
    const [low, high] = this.#field.bounds(box);
    return high < 0 ? 'solid' : low >= 0 ? 'air' : 'mixed';
  }

  meshChunk(request: ChunkRequest): ChunkMesh | null {
    if (this.classify(chunkBox(request, this.voxelSize)) !== 'mixed') return null;
    const surface = extractSurface(this.#field, request, this.voxelSize);
    return surface && { ...surface, ...paint(this.#field, surface) };
  }

  spawn(): Vec3 {
    const feet = findFooting(this.#field, { x: 0, z: 0, top: 4096, bottom: -4096 });
    if (!feet) throw new KarstError('this world has no walkable ground near its origin');
    return feet;
  }

  shot(name: string): Pose {
    if (name !== 'spawn') throw new KarstError(`there is no shot ${show(name)}; ${suggest(name, ['spawn'])}`);
    const [x, y, z] = this.spawn();
    return { from: [x, y + PLAYER.eyeHeight, z], to: [x, y + PLAYER.eyeHeight, z - 10] };
  }
}

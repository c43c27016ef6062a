// `karst/import`: recipes from the files that a browser is given. It runs in a worker, and in Node too.
export type { GridSize } from '../world/heights/packed-samples.ts';
export type { Spacing } from './elevations.ts';
export type { ImportedMap } from './fit-world.ts';
export {
  type ByteOrder,
  HeightmapError,
  type HeightUnit,
  type LevelOptions,
  type NameOption,
  type ScaleOptions,
} from './options.ts';
export { type ReadHeightmapOptions, readHeightmap } from './read-heightmap.ts';
export { readRecipe } from './read-recipe.ts';

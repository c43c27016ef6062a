export { BAKE_DEFAULTS, type BakeOptions, type BakeResult, bakeTiles } from './bake-tiles.ts';
export { type BakeWorker, type BakeWorkerOptions, startBakeWorker } from './bake-worker.ts';
export type { Location } from './tileset.ts';

export { ChunkBatch } from './chunk-batch.ts';
export { GeometryPool } from './geometry-pool.ts';
export type { PooledChunk } from './mesh-pool.ts';
export type { Site } from './tsl-field/sites.ts';
export { TslField } from './tsl-field/tsl-field.ts';
export { type FrameStats, type ViewSettings, WorldView, type WorldViewOptions } from './world-view.ts';

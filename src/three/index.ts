export { ChunkBatch } from './chunk-batch.ts';
export { GeometryPool, type PooledChunk } from './geometry-pool.ts';
export { type FrameStats, type ViewSettings, WorldView, type WorldViewOptions } from './world-view.ts';

export { KarstError } from '../math/error.ts';
export type { Box, Vec3 } from '../math/space.ts';
export {
  type CaveCellOutline,
  CaveCells,
  type CaveChunk,
  type CaveChunks,
  type CaveLimits,
} from './caves/cave-cells.ts';
export type { CaveWorld } from './caves/cell-finder.ts';
export type { Plane } from './plane.ts';
export {
  type Cell,
  type CellGraph,
  type CellId,
  createCellGraph,
  type Level,
  type Portal,
} from './portals/cell-graph.ts';
export { type Flood, type FloodQuery, floodPortals } from './portals/flood.ts';
export { type SightChanges, SightWatcher } from './portals/sight-watcher.ts';
export type { ScreenPolygon } from './portals/views.ts';
export type { Lens, ScreenBounds, Sight } from './sight.ts';
export { diffTranscripts, type TranscriptDifference } from './walk/transcript-diff.ts';

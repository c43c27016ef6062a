export { KarstError } from '../math/error.ts';
export { type CaveCellOutline, CaveCells } from './caves/cave-cells.ts';
export {
  type Cell,
  type CellGraph,
  type CellId,
  createCellGraph,
  type Level,
  type Portal,
} from './portals/cell-graph.ts';
export { Flood, type FloodQuery, floodPortals } from './portals/flood.ts';
export { type SightChanges, SightWatcher } from './portals/sight-watcher.ts';
export type { ScreenPolygon } from './portals/views.ts';
export { diffTranscripts, type TranscriptDifference } from './walk/transcript-diff.ts';

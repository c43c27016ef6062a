export { KarstError } from '../math/error.ts';
export { type CaveCellOutline, CaveCells } from './caves/cave-cells.ts';
export {
  type Cell,
  type CellGraph,
  type CellId,
  createCellGraph,
  type Level,
  type Portal,
} from './cell-graph.ts';
export { Flood, type FloodQuery, floodPortals } from './flood.ts';
export { type SightChanges, SightWatcher } from './sight-watcher.ts';
export { diffTranscripts, type TranscriptDifference } from './transcript-diff.ts';
export type { ScreenPolygon } from './views.ts';

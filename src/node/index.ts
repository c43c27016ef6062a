export { findAssets, loadAssets } from './assets.ts';
export * from './bake/index.ts';
export { type DownloadOptions, type Downloads, downloadAssets } from './download-assets.ts';
export * from './export/index.ts';
export {
  createHeadlessRenderer,
  type HeadlessOptions,
  type HeadlessRenderer,
  MAX_PICTURE_SIDE,
  type Picture,
} from './headless-renderer.ts';
export { type ImportedMap, type ImportOptions, importHeightmap } from './import/import-heightmap.ts';
export { loadHdri } from './load-hdri.ts';
export { loadRecipe } from './load-recipe.ts';
export { loadWorld } from './load-world.ts';
export { type Rendering, type RenderOptions, renderWorld } from './render-world.ts';
export { openSave } from './save.ts';
export { type StudioLaunch, type StudioServer, serveStudio } from './serve-studio.ts';
export { type ServeOptions, serveWorld, type Visitor, type WorldServer } from './serve-world.ts';

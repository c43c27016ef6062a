export { type DownloadOptions, type Downloads, downloadAssets } from './assets/download-assets.ts';
export { findAssets, loadAssets } from './assets/find-assets.ts';
export { loadHdri } from './assets/load-hdri.ts';
export * from './bake/index.ts';
export * from './export/index.ts';
export {
  createHeadlessRenderer,
  type HeadlessOptions,
  type HeadlessRenderer,
  type Picture,
} from './headless/headless-renderer.ts';
export { type Rendering, type RenderOptions, renderWorld } from './headless/render-world.ts';
export { type ImportedMap, type ImportOptions, importHeightmap } from './import/import-heightmap.ts';
export { loadRecipe } from './load-recipe.ts';
export { loadWorld } from './load-world.ts';
export { openSave } from './save/open-save.ts';
export { type StudioLaunch, type StudioServer, serveStudio } from './serve/serve-studio.ts';
export { type ServeOptions, serveWorld, type Visitor, type WorldServer } from './serve/serve-world.ts';
export type { Revision } from './watch/reader.ts';
export { type RecipeWatcher, watchRecipe } from './watch/watch-recipe.ts';

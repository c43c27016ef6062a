export type { Building } from '../visibility/walk/building.ts';
export type { Room } from '../visibility/walk/rooms.ts';
export type { Doors, HouseDoor } from '../world/houses/doors.ts';
export type { Lamp, LampOptions } from './dark/lamps.ts';
export type { TorchSetting } from './dark/torch.ts';
export { CellHelper } from './frame/cell-helper.ts';
export { isBuilding } from './gltf-building/marks.ts';
export type { UserBuilding } from './gltf-building/user-buildings.ts';
export type { Hdri } from './light/hdri.ts';
export { readHdri } from './light/read-hdri.ts';
export type { LightSettings } from './light/settings.ts';
export type { MaterialOptions, Materials, Placement } from './materials/catalogue.ts';
export {
  type LoadOptions,
  loadMaterials,
  type MaterialSource,
  type MaterialSources,
} from './materials/load-materials.ts';
export type { TextureSet } from './materials/texture-set.ts';
export { loadGltf } from './models/load-gltf.ts';
export type { Model } from './models/models.ts';
export { obstacleOf } from './models/obstacle-of.ts';
export type { Emitter, EmitterOptions } from './particles/emitters.ts';
export type { EmitterKind } from './particles/plumes.ts';
export { WEATHERS, type WeatherKind } from './particles/weathers.ts';
export type { PlantModels } from './plants/models/model.ts';
export { QUALITIES, type Quality } from './post/quality.ts';
export type { PostSettings } from './post/settings.ts';
export { driverOf } from './renderer/driver.ts';
export { ChunkBatch } from './terrain/chunk-batch.ts';
export { GeometryPool } from './terrain/geometry-pool.ts';
export type { PooledChunk } from './terrain/mesh-pool.ts';
export type { Slots } from './terrain/range-allocator.ts';
export type { Site } from './tsl-field/sites.ts';
export { TslField } from './tsl-field/tsl-field.ts';
export type { ViewSettings, WorldViewOptions } from './view-settings.ts';
export { type FrameStats, WorldView } from './world-view.ts';

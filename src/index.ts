export { field, type ItemFields, type ListOptions } from './field/builders.ts';
export { type CompiledField, compileField, type FieldOptions, type FieldSource } from './field/compile.ts';
export type { Field, Offset, Operand } from './field/field.ts';
export type { List, ListItem, ListSource } from './field/list.ts';
export type { FieldJson } from './field/node.ts';
export type { FractalOptions, NoiseOptions, StripeCycles } from './field/noises.ts';
export type { Raster } from './field/raster.ts';
export type { Table } from './field/tables.ts';
export { KarstError } from './math/error.ts';
export type { Seed } from './math/hash.ts';
export type { Range } from './math/schema.ts';
export type { Box, Grid, Vec3 } from './math/space.ts';
export type { Heading } from './math/turns.ts';
export type { ChunkAir } from './mesh/air.ts';
export {
  CHUNK_CELLS,
  type ChunkKey,
  type ChunkRequest,
  chunkBox,
  NEIGHBOURS,
  type Surface,
} from './mesh/chunk.ts';
export type { Channel } from './net/channel.ts';
export { type ClientStatus, type JoinOptions, joinWorld, type WorldClient } from './net/client/client.ts';
export type { Outcome, Refusal } from './net/client/requests.ts';
export type { Connect } from './net/client/uplink.ts';
export {
  type HostedWorld,
  type HostOptions,
  hostWorld,
  type Player,
  type WorldHost,
} from './net/host/host.ts';
export { HOST_LIMITS, type HostLimits } from './net/host/limits.ts';
export type { Proposal, Rule } from './net/host/referee.ts';
export { CoopError, type CoopErrorCode, type Presence } from './net/protocol.ts';
export {
  deleteBrowserSave,
  importBrowserSave,
  listBrowserSaves,
  openBrowserSave,
} from './save/browser-save.ts';
export { SAVE_FORMAT_VERSION } from './save/contents.ts';
export { SaveError, type SaveErrorCode } from './save/error.ts';
export type { Save, SaveOptions } from './save/save.ts';
export { exportSave, readSave } from './save/save-file.ts';
export { type ChunkJob, ChunkPool, type ChunkPoolOptions } from './stream/chunk-pool.ts';
export {
  type Anchor,
  CHUNK_STREAM_DEFAULTS,
  ChunkStream,
  type ChunkStreamOptions,
  type ChunkStreamStats,
} from './stream/chunk-stream.ts';
export type { Caves } from './stream/detail/caves.ts';
export { type Tier, tierOf } from './stream/far/tiers.ts';
export type { StartWorker, WorkerLink } from './stream/jobs.ts';
export {
  type ChunkChanges,
  type DrawnChunk,
  type DrawnChunks,
  diffChunks,
} from './stream/residency/drawn.ts';
export type { Ground } from './world/assembly/ground.ts';
export type { OpData } from './world/assembly/stack.ts';
export type { ChunkContents, ChunkMesh } from './world/chunks/chunks.ts';
export type { Verdict } from './world/chunks/classify.ts';
export type { Column, ColumnSurvey } from './world/chunks/columns.ts';
export { MAX_WATER_DEPTH, type WaterSheet } from './world/chunks/water-sheet.ts';
export type { Daylit } from './world/daylight/daylight.ts';
export { hashWorld } from './world/digest.ts';
export {
  type Edit,
  type EditAction,
  type EditShape,
  type Felling,
  type GroundEdit,
  MAX_EDIT_SPAN,
} from './world/edits/edit.ts';
export type { EditChange, EditListener } from './world/edits/editor.ts';
export type { Volumes } from './world/edits/moved.ts';
export { type HeightChannels, heightOp, heightOps } from './world/heights/catalogue.ts';
export type { HeightOp } from './world/heights/height-op.ts';
export { HOUSE_PLANS, type PlanName } from './world/houses/blueprints.ts';
export type { DoorLeaf } from './world/houses/craft/leaves.ts';
export { FINISHES, type Finish, type HouseMesh } from './world/houses/craft/mason.ts';
export type { Doors, HouseDoor } from './world/houses/doors.ts';
export { type House, type HousePlacement, pointInPlan, pointOfHouse } from './world/houses/house.ts';
export {
  closedShell,
  type Fixture,
  type HousePlan,
  type HouseRoom,
  housePlan,
} from './world/houses/plan.ts';
export type { HouseQuery } from './world/houses/query.ts';
export type { Solid } from './world/houses/solids.ts';
export {
  drawMap,
  MAP_SPANS,
  MAX_MAP_SIDE,
  type MapKind,
  type MapOptions,
  type WorldMap,
} from './world/map/draw-map.ts';
export { MATERIALS, type Material, type Paint } from './world/materials.ts';
export { type OpChannels, op, ops } from './world/ops/catalogue.ts';
export type { Op } from './world/ops/op.ts';
export {
  LANDMARK_KINDS,
  type Landmark,
  type LandmarkKind,
  type LandmarkQuery,
} from './world/places/landmarks.ts';
export { type Pose, SHOTS } from './world/places/shots.ts';
export { PLANT_LAYERS, type PlantLayer } from './world/plants/layers.ts';
export type { Plant, Plants } from './world/plants/plants.ts';
export type { Species } from './world/plants/recipe.ts';
export type { Physique } from './world/queries/body.ts';
export {
  CHARACTER_DEFAULTS,
  Character,
  type CharacterInput,
  type CharacterOptions,
  type CharacterSettings,
  type CharacterState,
} from './world/queries/character.ts';
export type { Obstacle, RayHit, Struck } from './world/queries/hit.ts';
export type { ObstacleMesh } from './world/queries/obstacles.ts';
export type { Capsule } from './world/queries/sweep.ts';
export { archetypes } from './world/recipes/archetypes.ts';
export { presetNamed, presets } from './world/recipes/presets.ts';
export type { Recipe, RecipeInput } from './world/recipes/recipe.ts';
export type { Stratum } from './world/strata/layout.ts';
export { GENERATOR_VERSION } from './world/version.ts';
export {
  defineWorld,
  openWorld,
  type World,
  type WorldOptions,
} from './world/world.ts';

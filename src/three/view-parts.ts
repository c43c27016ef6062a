import { Vector3 } from 'three/webgpu';
import { CHUNK_STREAM_DEFAULTS, ChunkStream, type World } from '../index.ts';
import { roomAt } from '../visibility/walk/rooms.ts';
import { DarkPlaces } from './dark/dark-places.ts';
import { Buildings } from './frame/building.ts';
import { Clock } from './frame/clock.ts';
import { Frame } from './frame/frame.ts';
import type { Scenery } from './frame/scenery.ts';
import { UserBuildings } from './gltf-building/user-buildings.ts';
import { Houses } from './houses/houses.ts';
import type { Caster } from './light/caster.ts';
import { Sky } from './light/sky.ts';
import { GroundLook } from './materials/ground-look.ts';
import { GroundMaterial } from './materials/ground-material.ts';
import { Models } from './models/models.ts';
import { Emitters } from './particles/emitters.ts';
import { Shelter } from './particles/shelter.ts';
import { Weather } from './particles/weather.ts';
import { growModels } from './plants/models/model.ts';
import { Vegetation, type VegetationOptions } from './plants/vegetation.ts';
import { Output } from './post/output.ts';
import { type Latecomer, StartUp } from './start-up.ts';
import { Terrain } from './terrain/terrain.ts';
import type { ViewPlan } from './view-settings.ts';
import { Murk } from './water/murk.ts';
import { WaterMaterial } from './water/water-material.ts';
import { createWaveTexture } from './water/wave-texture.ts';

/** What a view is made of, and the order in which a frame calls on each. */
export class ViewParts {
  readonly clock = new Clock();
  readonly buildings = new Buildings();
  readonly stream: ChunkStream;
  readonly sky: Sky;
  readonly terrain: Terrain;
  readonly dark: DarkPlaces;
  readonly userBuildings: UserBuildings;
  readonly models: Models;
  readonly emitters: Emitters;
  readonly weather: Weather;
  readonly output: Output;
  readonly frame: Frame;

  readonly #plan: ViewPlan;
  readonly #eye = new Vector3();
  readonly #murk: Murk;
  readonly #houses: Houses | undefined;
  readonly #scenery: Scenery[];
  readonly #startUp: StartUp;
  readonly #owned: { dispose(): void }[];
  #vegetation: Vegetation | undefined;

  constructor(world: World, plan: ViewPlan) {
    const { renderer, scene, camera, switches, streaming } = plan;
    const { clock, buildings } = this;
    const { quality } = plan.post;
    this.#plan = plan;
    clock.hold(plan.time);
    // These two may refuse their settings, so they come before the scene is touched.
    const look = new GroundLook(plan.look, quality);
    const stream = new ChunkStream(world, streaming);
    const { caves, viewDistance } = stream;
    const murk = new Murk(world, caves, clock);
    const waves = createWaveTexture();
    const shared = {
      renderer,
      scene,
      camera,
      clock,
      quality,
      stream,
      viewDistance,
      look,
      murk,
      waves,
      buildings,
    };
    const sky = new Sky(world, { ...shared, ...plan.light, caves });
    sky.hour = plan.hour;
    this.#murk = murk;
    this.stream = stream;
    this.sky = sky;

    const terrain = new Terrain(world, {
      ...shared,
      streaming,
      uploadBytes: plan.uploadBytes,
      shows: switches,
      waterMaterial: new WaterMaterial({
        ...shared,
        world,
        sky,
        rain: () => this.weather.rain,
        isIndoors: () => roomAt(buildings.all, this.#eye.toArray()) !== null,
      }),
      onlyTier: look.onlyTier,
      createGroundMaterial: (shading, inputs) => new GroundMaterial(look, murk, shading, inputs),
    });
    this.terrain = terrain;
    this.userBuildings = new UserBuildings(scene, buildings);
    this.models = new Models(world, scene, clock);
    this.emitters = new Emitters({ ...shared, sky, world });
    const shelter = new Shelter(stream, buildings, world.voxelSize);
    this.weather = new Weather(plan.weather, { ...shared, sky, shelter, ceiling: caves.ceiling });
    const { detail = CHUNK_STREAM_DEFAULTS.detail } = streaming;
    this.dark = new DarkPlaces(world, { ...shared, detail, torch: plan.torch, props: switches.props });
    this.#houses =
      world.hamlets &&
      new Houses(world.hamlets, {
        ...shared,
        doors: world.doors,
        cellars: world.cellars,
        emitters: this.emitters,
      });
    if (switches.ground) sky.casters.push(terrain.caster);
    for (const mesh of terrain.groundMeshes) sky.sunPass.add(mesh);
    const scenery = [terrain, this.dark, this.weather];
    this.#scenery = scenery;
    const output = new Output(renderer, camera, clock, plan.post);
    this.output = output;
    this.frame = new Frame({
      ...shared,
      output,
      scenery,
      terrain,
      sunPass: sky.sunPass,
      portals: switches.portals,
      transcript: plan.transcript,
    });
    const { trees, grass } = switches;
    const plants = { ...shared, trees, grass, workers: stream.plantWorkers, models: plan.plantModels };
    this.#startUp = new StartUp({
      ...shared,
      sky,
      frame: this.frame,
      land: { meshes: terrain.meshes, casters: switches.ground ? terrain.caster.casters : undefined },
      latecomers: [
        ...(world.plants && (trees || grass) ? [this.#latePlants(world, plants)] : []),
        ...(this.#houses ? [this.#lateHouses(this.#houses)] : []),
      ],
      others: [this.frame, { meshes: sky.meshes }, this.emitters, this.dark, this.weather],
    });
    this.#owned = [this.userBuildings, this.models, this.emitters, waves, look, sky, output];
  }

  get progress(): number {
    return Math.min(this.terrain.progress, this.#vegetation?.progress ?? 1, this.#startUp.progress);
  }

  /** Has the land stream in around the camera. It throws if a worker has failed. */
  followCamera(): void {
    this.#plan.camera.getWorldPosition(this.#eye);
    if (!this.frame.isFrozen) this.terrain.follow(this.#eye);
  }

  async ready(): Promise<void> {
    await Promise.all([this.terrain.ready(), this.#startUp.finish()]);
    await this.#vegetation?.ready(this.#eye);
    this.#houses?.catchUp();
    this.sky.catchUp();
  }

  draw(nowMs: number): void {
    const { camera } = this.#plan;
    this.clock.tick(nowMs);
    this.#startUp.beforeFrame();
    this.userBuildings.update();
    this.models.update();
    this.emitters.update();
    this.weather.advance();
    if (!this.#startUp.holdsChunks) this.terrain.upload(this.clock.step);
    this.#vegetation?.follow(this.#eye);
    this.dark.update();
    this.#murk.update(this.#eye, this.sky.brightness);
    this.frame.prepare();
    this.sky.update(Math.min(this.stream.viewDistance, camera.far), this.terrain.isGroundMissing);
    this.frame.draw();
    this.#startUp.afterFrame();
  }

  dispose(): void {
    const scenery = new Set([...this.#scenery, this.#houses]);
    for (const resource of [this.#startUp, this.frame, ...scenery, ...this.#owned]) resource?.dispose();
  }

  #latePlants(world: World, options: VegetationOptions): Latecomer {
    const join = (): Vegetation => {
      this.#vegetation ??= new Vegetation(world, options);
      return this.#stand(this.#vegetation);
    };
    return {
      join,
      *prepare() {
        if (options.trees) yield* growModels(world.plants?.species ?? [], options.models);
        const vegetation = join();
        yield;
        vegetation.paintImpostors();
      },
    };
  }

  #lateHouses(houses: Houses): Latecomer {
    return { prepare: () => houses.stock(), join: () => this.#stand(houses) };
  }

  #stand<Part extends Scenery & Caster>(part: Part): Part {
    if (this.#scenery.includes(part)) return part;
    // Weather stays last, since it shelters under the buildings that the rest have listed.
    this.#scenery.splice(-1, 0, part);
    this.sky.casters.push(part);
    return part;
  }
}

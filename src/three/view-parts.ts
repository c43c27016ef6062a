import { Vector3 } from 'three/webgpu';
import { CHUNK_STREAM_DEFAULTS, ChunkStream, type World } from '../index.ts';
import { roomAt } from '../visibility/walk/rooms.ts';
import { DarkPlaces } from './dark/dark-places.ts';
import { Buildings } from './frame/building.ts';
import { Clock } from './frame/clock.ts';
import { Frame } from './frame/frame.ts';
import { UserBuildings } from './gltf-building/user-buildings.ts';
import { Houses } from './houses/houses.ts';
import { Sky } from './light/sky.ts';
import { GroundLook } from './materials/ground-look.ts';
import { GroundMaterial } from './materials/ground-material.ts';
import { Models } from './models/models.ts';
import { Emitters } from './particles/emitters.ts';
import { Shelter } from './particles/shelter.ts';
import { Weather } from './particles/weather.ts';
import { Vegetation } from './plants/vegetation.ts';
import { Output } from './post/output.ts';
import { pictureHeightOf } from './renderer/picture-height.ts';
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
  readonly #look: GroundLook;
  readonly #murk: Murk;
  readonly #houses: Houses | undefined;
  readonly #vegetation: Vegetation | undefined;
  readonly #owned: { dispose(): void }[];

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
    this.#look = look;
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
    const { trees, grass } = switches;
    if (world.plants && (trees || grass)) {
      const plants = {
        trees,
        grass,
        workers: stream.plantWorkers,
        models: plan.plantModels,
      };
      this.#vegetation = new Vegetation(world, { ...shared, ...plants });
    }

    const standing = [this.#houses, this.#vegetation].filter((part) => part !== undefined);
    sky.casters.push(...(switches.ground ? [terrain.caster] : []), ...standing);
    for (const mesh of terrain.groundMeshes) sky.sunPass.add(mesh);
    // Weather is last, since it shelters under the buildings that the rest have listed.
    const scenery = [terrain, this.dark, ...standing, this.weather];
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
    this.#owned = [
      this.frame,
      ...scenery,
      this.userBuildings,
      this.models,
      this.emitters,
      waves,
      look,
      sky,
      output,
    ];
  }

  get progress(): number {
    return Math.min(this.terrain.progress, this.#vegetation?.progress ?? 1);
  }

  /** Has the land stream in around the camera. It throws if a worker has failed. */
  followCamera(): void {
    this.#plan.camera.getWorldPosition(this.#eye);
    if (!this.frame.isFrozen) this.terrain.follow(this.#eye);
  }

  async ready(): Promise<void> {
    await this.terrain.ready();
    await this.#vegetation?.ready(this.#eye);
    this.#houses?.catchUp();
  }

  draw(nowMs: number): void {
    const { renderer, camera } = this.#plan;
    this.clock.tick(nowMs);
    this.userBuildings.update();
    this.models.update();
    this.emitters.update();
    this.weather.advance();
    this.#look.fitTo(pictureHeightOf(renderer), renderer);
    this.terrain.upload(this.clock.step);
    this.#vegetation?.follow(this.#eye);
    this.dark.update();
    this.#murk.update(this.#eye, this.sky.brightness);
    this.frame.prepare();
    this.sky.update(Math.min(this.stream.viewDistance, camera.far), this.terrain.isGroundMissing);
    this.frame.draw();
  }

  dispose(): void {
    for (const resource of this.#owned) resource.dispose();
  }
}

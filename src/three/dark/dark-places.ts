import { type Camera, MathUtils, type Scene, Vector3 } from 'three/webgpu';
import {
  type Box,
  CHUNK_CELLS,
  type ChunkStream,
  chunkBox,
  type DrawnChunks,
  diffChunks,
  type World,
} from '../../index.ts';
import { gapTo, grown } from '../../math/space.ts';
import type { Sight } from '../../visibility/sight.ts';
import type { PropKind } from '../../world/strata/ambience.ts';
import type { Clock } from '../frame/clock.ts';
import { type Scenery, withRole } from '../frame/scenery.ts';
import type { GroundLook } from '../materials/ground-look.ts';
import type { Quality } from '../post/quality.ts';
import { Batch } from '../renderer/batch.ts';
import { scratchBox } from '../renderer/scratch-box.ts';
import type { Murk } from '../water/murk.ts';
import { Furnisher, PROP_KINDS, type Prop } from './furnish.ts';
import { type Glow, LampLight, MAX_LAMPS } from './lamp-light.ts';
import { Lamps } from './lamps.ts';
import { mergeGlows } from './merge-glows.ts';
import { PropMaterial } from './prop-material.ts';
import { shapeOf } from './prop-shapes.ts';
import { Torch, type TorchSetting } from './torch.ts';

const cube = scratchBox();

/** No prop is wider than twice its height, so this holds one. It is good until the next call. */
function around(center: Vector3, metres: number): Box {
  for (let axis = 0; axis < 3; axis++) {
    cube.min[axis] = center.getComponent(axis) - metres;
    cube.max[axis] = center.getComponent(axis) + metres;
  }
  return cube;
}

/** What lights and furnishes the caves. */
export interface DarkSettings {
  /** A light that goes with the camera. The default is `'auto'`, which lights it where daylight fails. */
  readonly torch?: TorchSetting;
  /** Whether the strata's stalagmites, small crystals and mushrooms are drawn. They are by default. */
  readonly props?: boolean;
}

export interface DarkPlacesOptions extends Required<DarkSettings> {
  readonly scene: Scene;
  readonly camera: Camera;
  readonly stream: ChunkStream;
  readonly detail: number;
  readonly quality: Quality;
  readonly clock: Clock;
  readonly look: GroundLook;
  readonly murk: Murk;
}

const LAMPS_AT: Record<Quality, number> = { low: 4, medium: 8, high: 12, ultra: MAX_LAMPS };
/** Glowing ground gives light in chunks of this level and finer. */
const COARSEST_GLOW = 1;
/** No prop reaches farther from its foot than this many metres. */
const PROP_REACH = 2.5;
/** Props grow in over this share of their range. */
const GROWTH = 0.2;

interface Furnished {
  /** Around its props. */
  readonly box: Box;
  readonly props: readonly Prop[];
  readonly glows: readonly Glow[];
}

/** A view's point lights, and the props of its strata. */
export class DarkPlaces implements Scenery {
  readonly lamps: Lamps;
  readonly torch: Torch;

  readonly #options: DarkPlacesOptions;
  readonly #voxelSize: number;
  readonly #light: LampLight;
  readonly #furnisher: Furnisher;
  readonly #batches = new Map<PropKind, Batch>();
  /** Metres from the eye within which all chunks are of level 0, which props stand on. */
  readonly #range: number;
  readonly #eye = new Vector3();

  #drawn: DrawnChunks = new Map();
  /** By id: the drawn chunks that have anything. */
  readonly #furnished = new Map<string, Furnished>();
  #natural: readonly Glow[] = [];
  readonly #glows: Glow[] = [];

  constructor(world: World, options: DarkPlacesOptions) {
    const { scene, detail, quality, look, murk, torch, props } = options;
    this.#options = options;
    this.#voxelSize = world.voxelSize;
    this.lamps = new Lamps(scene);
    this.torch = new Torch(world, torch);
    this.#light = new LampLight(LAMPS_AT[quality]);
    this.#furnisher = new Furnisher(world, look.layers);
    this.#range = (Math.min(detail, 2) - 1 / 4) * 2 * CHUNK_CELLS * world.voxelSize;
    scene.add(this.#light);

    const layers = props ? (world.recipe.strata?.layers ?? []) : [];
    let material: PropMaterial | undefined;
    for (const kind of PROP_KINDS.filter((each) => layers.some((layer) => layer.props[each] > 0))) {
      material ??= new PropMaterial(murk);
      const batch = withRole('land', new Batch(shapeOf(kind), material));
      this.#batches.set(kind, batch);
      scene.add(batch);
    }
  }

  get meshes(): Batch[] {
    return [...this.#batches.values()];
  }

  /** Chooses the lights. Call it before each frame. */
  update(): void {
    const { camera, clock } = this.#options;
    const [glows, eye] = [this.#glows, camera.getWorldPosition(this.#eye)];
    this.#followStream();
    glows.length = 0;
    for (const glow of this.#natural) glows.push(glow);
    this.lamps.listInto(glows);
    this.torch.listInto(glows, camera, eye, clock.step);
    this.#light.choose(glows, eye);
  }

  show(sight: Sight): number {
    const [range, eye] = [this.#range, this.#eye];
    for (const batch of this.#batches.values()) batch.begin(eye);
    for (const { box, props } of this.#furnished.values()) {
      if (props.length === 0 || gapTo(box, sight.eye) > range || !sight.mayShow(box)) continue;
      for (const { kind, foot, height, turn, color } of props) {
        const size = 1 - MathUtils.smoothstep(foot.distanceTo(eye), (1 - GROWTH) * range, range);
        if (size > 0 && sight.mayShow(around(foot, Math.abs(height))))
          this.#batches
            .get(kind)
            ?.push(foot.x, foot.y, foot.z, size * height, turn, color.r, color.g, color.b);
      }
    }
    let triangles = 0;
    for (const batch of this.#batches.values()) triangles += batch.end();
    return triangles;
  }

  dispose(): void {
    this.lamps.dispose();
    this.#light.removeFromParent().dispose();
    for (const batch of this.#batches.values()) {
      batch.dispose();
      batch.material.dispose();
    }
  }

  #followStream(): void {
    const { drawn } = this.#options.stream;
    if (drawn === this.#drawn) return;
    const { entered, left } = diffChunks(this.#drawn, drawn);
    this.#drawn = drawn;
    let hasChanged = left.filter(({ id }) => this.#furnished.delete(id)).length > 0;
    for (const chunk of entered) {
      if (chunk.key.level > COARSEST_GLOW) continue;
      const props = chunk.key.level === 0 && this.#batches.size > 0 ? this.#furnisher.propsOn(chunk) : [];
      const glows = this.#furnisher.glowsOn(chunk, props);
      if (props.length + glows.length === 0) continue;
      this.#furnished.set(chunk.id, {
        box: grown(chunkBox(chunk.key, this.#voxelSize), PROP_REACH),
        props,
        glows,
      });
      hasChanged = true;
    }
    if (hasChanged) this.#natural = mergeGlows([...this.#furnished.values()].flatMap(({ glows }) => glows));
  }
}

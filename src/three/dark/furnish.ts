// What stands and glows on one chunk of ground. It is read from the mesh, so it always sits on what is drawn.
import { Color, Vector3 } from 'three/webgpu';
import { type DrawnChunk, MATERIALS, type World } from '../../index.ts';
import { saltOf, stir, toUnit } from '../../math/hash.ts';
import { boxAround, lerp } from '../../math/space.ts';
import { CHUNK_CELLS } from '../../mesh/chunk.ts';
import type { PropKind } from '../../world/strata/ambience.ts';
import type { GroundLayer } from '../materials/catalogue.ts';
import type { Glow } from './lamp-light.ts';

export interface Prop {
  readonly kind: PropKind;
  readonly foot: Vector3;
  /** In metres. It is negative for one that hangs. */
  readonly height: number;
  /** In whole turns. */
  readonly turn: number;
  readonly color: Color;
}

interface Habit {
  /** The least that the ground's normal points up, under one that stands. */
  readonly levelness: number;
  /** How many hang, for each that stands. */
  readonly hanging: number;
  /** They grow in clumps about this many metres wide, which cover this share of the ground. */
  readonly clumps: readonly [metres: number, share: number];
  readonly heights: readonly [least: number, most: number];
  readonly growsUnderWater: boolean;
  /** The candela of one a metre high. */
  readonly glow: number;
}

const HABITS: Record<PropKind, Habit> = {
  stalagmites: {
    levelness: 0.7,
    hanging: 2,
    clumps: [4, 0.2],
    heights: [0.3, 2.4],
    growsUnderWater: true,
    glow: 0,
  },
  crystals: {
    levelness: 0.5,
    hanging: 0.5,
    clumps: [3, 0.1],
    heights: [0.3, 1.5],
    growsUnderWater: true,
    glow: 4,
  },
  mushrooms: {
    levelness: 0.75,
    hanging: 0,
    clumps: [3, 0.05],
    heights: [0.25, 0.9],
    growsUnderWater: false,
    glow: 2.5,
  },
};
export const PROP_KINDS = Object.keys(HABITS) as PropKind[];

const MUSHROOM = new Color(0x55e0b8);
const CRYSTAL = MATERIALS.indexOf('crystal');
/**
 * The candela that a square metre of ground adds, for each unit of its radiance. A quarter would be true, but ground
 * bright enough to light a cave by that would lose its colour in the picture.
 */
const SHINE = 2;
/** A chunk's glowing ground is gathered in cubes of this many metres. */
const GLOW_CELL = 8;

export class Furnisher {
  readonly #world: World;
  readonly #layers: readonly GroundLayer[];
  readonly #salt: number;

  constructor(world: World, layers: readonly GroundLayer[]) {
    this.#world = world;
    this.#layers = layers;
    this.#salt = saltOf(world.seed, 'props');
  }

  /** For a chunk of level 0. A prop depends only on the vertex that it stands on. */
  propsOn({ mesh }: DrawnChunk): Prop[] {
    const { voxelSize, strata, recipe, editLog } = this.#world;
    const { origin, positions, normals, daylight, materials } = mesh;
    const props: Prop[] = [];
    if (origin[1] >= (strata[0]?.top ?? -Infinity)) return props;
    const bands = strata.map((stratum) => ({
      ...stratum,
      counts: recipe.strata?.layers.find(({ name }) => name === stratum.name)?.props,
    }));

    for (let vertex = 0; vertex < daylight.length; vertex++) {
      const up = normals[3 * vertex + 1];
      if (Math.abs(up) < 0.5 || daylight[vertex] > 0) continue;
      if (
        !isOwnColumn(positions[3 * vertex] / voxelSize) ||
        !isOwnColumn(positions[3 * vertex + 2] / voxelSize)
      )
        continue;
      const x = origin[0] + positions[3 * vertex];
      const y = origin[1] + positions[3 * vertex + 1];
      const z = origin[2] + positions[3 * vertex + 2];
      const band = bands.find(({ top, bottom }) => y < top && y >= bottom);
      if (!band?.counts) continue;

      for (let index = 0; index < PROP_KINDS.length; index++) {
        const kind = PROP_KINDS[index];
        const { levelness, hanging, clumps, heights, growsUnderWater } = HABITS[kind];
        const chance =
          ((band.counts[kind] * voxelSize * voxelSize) / 100 / clumps[1]) * (up > 0 ? 1 : hanging);
        const own = this.#hashOf(2 * index, x, y, z, voxelSize);
        if (toUnit(own) >= chance || Math.abs(up) < levelness) continue;
        if (toUnit(this.#hashOf(2 * index + 1, x, y / 2, z, clumps[0])) >= clumps[1]) continue;
        if (!growsUnderWater && y < (band.water ?? -Infinity)) continue;
        // Nothing has grown on new ground, and what stood near it has been knocked off.
        if (editLog.newestIn(boxAround([x, y, z], [0, 0, 0]))) continue;

        const weights = materials.subarray(MATERIALS.length * vertex, MATERIALS.length * (vertex + 1));
        const rock = this.#layers[kind === 'crystals' ? CRYSTAL : weights.indexOf(Math.max(...weights))];
        props.push({
          kind,
          foot: new Vector3(x, y, z),
          height: Math.sign(up) * lerp(heights[0], heights[1], toUnit(stir(own, 1)) ** 3),
          turn: toUnit(stir(own, 2)),
          color: kind === 'mushrooms' ? MUSHROOM : rock.color,
        });
        break;
      }
    }
    return props;
  }

  /** The lights of a chunk's ground, where it is crystal, and of its props. */
  glowsOn({ key, mesh }: DrawnChunk, props: readonly Prop[]): Glow[] {
    const { origin, positions, materials, daylight } = mesh;
    const { color, glow } = this.#layers[CRYSTAL];
    const cell = this.#world.voxelSize * 2 ** key.level;
    const sums = new Map<number, { position: Vector3; weight: number }>();
    for (let vertex = 0; vertex < daylight.length && glow > 0; vertex++) {
      const weight = materials[MATERIALS.length * vertex + CRYSTAL] / 255;
      if (weight === 0) continue;
      const { x, y, z } = scratch.fromArray(positions, 3 * vertex);
      const name =
        Math.floor(x / GLOW_CELL) + 256 * (Math.floor(y / GLOW_CELL) + 256 * Math.floor(z / GLOW_CELL));
      const sum = sums.get(name) ?? { position: new Vector3(), weight: 0 };
      sums.set(name, sum);
      sum.position.addScaledVector(scratch, weight);
      sum.weight += weight;
    }

    const ofGround = [...sums.values()].map(({ position, weight }) =>
      glowOf(
        position.divideScalar(weight).add(scratch.fromArray(origin)),
        color.clone().multiplyScalar(glow * SHINE * weight * cell * cell),
        GLOW_CELL / 2,
      ),
    );
    const ofProps = props
      .filter(({ kind }) => HABITS[kind].glow > 0)
      .map(({ kind, foot, height, color }) =>
        glowOf(
          foot.clone().setY(foot.y + height + 0.3 * Math.sign(height)),
          color.clone().multiplyScalar(HABITS[kind].glow * Math.abs(height)),
          1,
        ),
      );
    return [...ofGround, ...ofProps];
  }

  /** For the cube of some size around a point. */
  #hashOf(use: number, x: number, y: number, z: number, size: number): number {
    return stir(
      stir(stir(stir(this.#salt, use), Math.round(x / size)), Math.floor(y / size)),
      Math.round(z / size),
    );
  }
}

const scratch = new Vector3();

/** Whether a coordinate, in cells, is on the lattice, and not on the face that the next chunk shares. */
function isOwnColumn(cells: number): boolean {
  return Math.abs(cells - Math.round(cells)) < 1 / 4096 && cells < CHUNK_CELLS - 0.5;
}

const glowOf = (position: Vector3, power: Color, radius: number): Glow => ({
  position,
  power,
  radius,
  distance: 0,
});

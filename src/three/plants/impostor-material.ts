// An instance is a page of one tile's plants. Its `place` is the tile's corner and layer. Its `pose` is the page's
// first row, the sight of a plant of rank 0, and the distance from which the layer thins out.
import {
  attribute,
  float,
  ivec2,
  mix,
  positionGeometry,
  smoothstep,
  textureLoad,
  uniformArray,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { type DataArrayTexture, type Node, type NodeMaterial, Vector4 } from 'three/webgpu';
import { PLANT, TILE_BLOCKS } from '../../world/plants/tiles.ts';
import { axesOf, BEARINGS, ELEVATIONS, frameOf, type Glimpse, type ImpostorAtlas } from './impostor-atlas.ts';
import { casterMaterial, dither, LeafMaterial, sunInCrown, tintOf } from './leaf-material.ts';
import type { Model } from './models/model.ts';
import { FADES, HANDOVER, SHRINKING } from './ranges.ts';
import { bendOf } from './wind.ts';

type Float = Node<'float'>;

/** A plant is one texel: its foot, and then its height, rank, turn and model as the digits of one number. */
const DIGITS = [256, 32, 64, 32] as const;
const PLACES = [1, 256, 256 * 32, 256 * 32 * 64] as const;
const TALLEST = 64;

/** Writes the plant that starts at `at` as the texel that starts at `to`. */
export function packPlant(
  plants: Float32Array,
  at: number,
  row: number,
  texels: Float32Array,
  to: number,
): void {
  texels[to] = plants[at + PLANT.x];
  texels[to + 1] = plants[at + PLANT.y];
  texels[to + 2] = plants[at + PLANT.z];
  const digit = (index: number, share: number): number =>
    PLACES[index] * Math.min(Math.floor(share * DIGITS[index]), DIGITS[index] - 1);
  const height = Math.round(Math.sqrt(plants[at + PLANT.height] / TALLEST) * DIGITS[0]);
  texels[to + 3] =
    height + digit(1, plants[at + PLANT.rank]) + digit(2, plants[at + PLANT.turn]) + PLACES[3] * row;
}

export interface ImpostorInputs {
  readonly plants: DataArrayTexture;
  readonly atlas: ImpostorAtlas;
  readonly models: readonly Model[];
  /** From the batch's position. */
  readonly eye: Node<'vec3'>;
  readonly time: Float;
  readonly fineness: Float;
  readonly viewDistance: number;
}

/** Far ground cuts the corners of ridges, so plants sink by this share of their distance. */
const SINKING = 0.0007;
/** Plants widen by this share for each doubling of distance, to stand for those that have gone. */
const WIDENING = 0.3;

function readPlant({ plants, models, eye, fineness, viewDistance }: ImpostorInputs) {
  const [place, pose] = ['place', 'pose'].map((name) => attribute<'vec4'>(name, 'vec4'));
  const index = positionGeometry.z;
  const at = ivec2(vec2(index.mod(TILE_BLOCKS), index.div(TILE_BLOCKS).floor().add(pose.x)));
  const texel = textureLoad(plants, at).depth(place.w.toInt());
  const digits = vec4(texel.w)
    .mul(vec4(...(PLACES.map((each) => 1 / each) as [number, number, number, number])))
    .floor()
    .mod(vec4(...DIGITS));
  const table = models.map((model) => new Vector4(...frameOf(model), model.thinness, 0));
  const model = uniformArray<'vec4'>(table, 'vec4').element(digits.w.toInt());

  const foot = place.xyz.add(texel.xyz);
  const distance = foot.distance(eye);
  const height = digits.x.div(DIGITS[0]).pow2().mul(TALLEST);
  const sight = digits.y.div(DIGITS[1]).exp2().mul(pose.y).min(viewDistance);
  return {
    foot: foot.sub(vec3(0, distance.mul(SINKING), 0)),
    distance,
    height: height.mul(sight.sub(distance).div(sight.mul(SHRINKING)).saturate()),
    frame: model.xy.mul(vec2(distance.div(pose.z).max(1).log2().mul(WIDENING).add(1), 1)),
    turn: digits.z.add(0.5).div(DIGITS[2]),
    row: digits.w,
    thinness: model.z,
    /** Its distance, as a share of that at which its mesh has gone. */
    handover: distance.div(height.mul(HANDOVER.perMetre).add(HANDOVER.least).mul(fineness)),
  };
}

interface Card extends Omit<Glimpse, 'normal'> {
  readonly position: Node<'vec3'>;
  readonly normal: Node<'vec3'>;
}

/** A card that faces `towards`. With `isShown` at 0 it has no area. */
function cardOf(
  inputs: ImpostorInputs,
  plant: ReturnType<typeof readPlant>,
  towards: Node<'vec3'>,
  isShown: Float,
): Card {
  const { foot, height, frame, turn, row, thinness } = plant;
  const bearing = towards.x.atan(towards.z.add(1e-6));
  const elevation = towards.y.max(0).atan(towards.xz.length().add(1e-6));
  const { right, up, out } = axesOf(bearing, elevation);
  // Neighbours change views at different angles, so that no line of change crosses a forest.
  const nearest = elevation
    .div(ELEVATIONS.step)
    .add(turn.mul(0.4).sub(0.2))
    .round()
    .min(ELEVATIONS.count - 1);
  const depthOf = (angle: Float): Float => vec2(angle.cos().mul(0.5), angle.sin().mul(frame.x)).length();
  const stretch = depthOf(elevation).div(depthOf(nearest.mul(ELEVATIONS.step)));

  const corner = positionGeometry.xy;
  const extent = corner.mul(frame).mul(vec2(1, stretch)).mul(isShown);
  const bend = bendOf(inputs.time, foot, height, turn).mul(
    corner.y.mul(0.4).add(0.3).mul(thinness.sign()).mul(isShown),
  );
  const position = right
    .mul(extent.x)
    .add(up.mul(extent.y))
    .add(vec3(0, 0.5, 0))
    .mul(height)
    .add(foot)
    .add(bend);
  const view = vec3(
    row,
    nearest,
    bearing
      .div(2 * Math.PI)
      .sub(turn)
      .add(2)
      .mul(BEARINGS),
  );
  const { normal, ...glimpse } = inputs.atlas.glimpse(varying(view), varying(corner));
  const [across, facing] = [varying(right), varying(out)];
  return {
    ...glimpse,
    position,
    normal: across.mul(normal.x).add(facing.cross(across).mul(normal.y)).add(facing.mul(normal.z)),
  };
}

export function impostorMaterial(inputs: ImpostorInputs): NodeMaterial {
  const plant = readPlant(inputs);
  const { foot, height, distance, handover, thinness } = plant;
  const toEye = inputs.eye.sub(foot).sub(vec3(0, height.mul(0.5), 0));
  const card = cardOf(inputs, plant, toEye, handover.step(FADES[0]));
  // Beyond the shadow maps, this stands for the shade that trees cast on each other.
  const sunken = positionGeometry.y.mul(-0.5).add(0.5).mul(thinness.sign());
  const shade = varying(sunken.mul(smoothstep(100, 300, distance).mul(0.5).add(0.2)).oneMinus());
  return new LeafMaterial('karst impostors', {
    // It is brought forward along the line of sight, or the ground in front of its foot would cut it.
    position: mix(card.position, inputs.eye, plant.frame.x.mul(height).mul(0.6).div(distance.max(1))),
    color: vec4(card.color.mul(varying(mix(vec3(1), tintOf(plant.turn), thinness.sign()))), card.alpha),
    normal: card.normal,
    sky: card.sky.mul(shade),
    sun: sunInCrown(card.sky, varying(thinness)).mul(shade),
    thinness: varying(thinness),
  }).cutOut(dither.lessThan(varying(handover.sub(FADES[0]).div(FADES[1] - FADES[0]))));
}

/** @param nearest The share of a plant's handover distance from which it casts. */
export function impostorCaster(inputs: ImpostorInputs, toSun: Node<'vec3'>, nearest: Float): NodeMaterial {
  const plant = readPlant(inputs);
  const isShown = plant.handover.step(nearest);
  const card = cardOf(inputs, plant, toSun, isShown);
  // Sliding along the light leaves the shadow as it is. The card follows the trunk, and shades the plant's far side.
  const slide = positionGeometry.y
    .mul(toSun.y)
    .mul(isShown)
    .mul(0.4)
    .sub(plant.frame.x.mul(float(0.45).mul(toSun.xz.length())));
  return casterMaterial(
    'karst impostor shadows',
    card.position.add(toSun.mul(slide.mul(plant.height))),
    card.alpha,
  );
}

// An instance is a sheaf of blades in one square cell. Its `place` is the corner of the cell's tile of turf, and that
// tile's layer. Its `pose` is the cell's corner in the tile, its width, and the number of sheaves before this one.
import {
  attribute,
  float,
  hash,
  mix,
  positionGeometry,
  smoothstep,
  texture,
  uint,
  varying,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { DataArrayTexture, Node, NodeMaterial, UniformNode } from 'three/webgpu';
import { TURF } from '../../world/plants/tiles.ts';
import type { GroundLook } from '../materials/ground-look.ts';
import { LeafMaterial } from './leaf-material.ts';
import { swayAt } from './wind.ts';

type Float = Node<'float'>;

export const SHEAF = 128;
/** The blades in a cell for each unit of growth, and the growth from which there are no more. */
export const BLADES = { perGrowth: 6800, fullGrowth: 0.7 };
/** The last blade of a cell is seen this many of the cell's widths away. */
export const REACH_IN_CELLS = 3;

/** The share of a cell's blades that are seen at a share of its reach. Over all sizes of cell, it makes 1 ÷ distance². */
export const shareSeenAt = (away: number): number => Math.min((1 / (away * away) - 1) / 3, 1);

export interface BladeInputs {
  /** A texel is the height above the tile's corner, the growth, and the X and Z of the ground's normal. */
  readonly turf: DataArrayTexture;
  readonly fineness: UniformNode<'float', number>;
  /** Metres at which the last blades have gone. */
  readonly reach: number;
  /** From the batch's position. */
  readonly eye: Node<'vec3'>;
  readonly time: Float;
  readonly look: GroundLook;
}

/** Metres between tufts, which fit a tile a whole number of times. */
const TUFT = 0.25;
const HEIGHT = { least: 0.16, most: 0.56 };
/** A blade is this many metres wide, until it would cover less than this angle. */
const WIDTH = { near: 0.008, radians: 0.0019 };
const STRAW = vec3(1.55, 1.15, 1.6);

export function bladeMaterial({ turf, fineness, reach, eye, time, look }: BladeInputs): NodeMaterial {
  const [place, pose] = ['place', 'pose'].map((name) => attribute<'vec4'>(name, 'vec4'));
  const { x: side, y: along, z: inSheaf } = positionGeometry;
  const number = pose.w.mul(SHEAF).add(inSheaf);
  // Integer hashes, since sines leave rows. The pattern repeats from tile to tile, too far apart to be seen.
  const seed = uint(pose.x.add(pose.y.mul(TURF.size)).add(pose.z.mul(1024)))
    .mul(uint(0x4000))
    .add(uint(number))
    .mul(uint(4));
  const [first, second, third] = [0, 1, 2].map((draw) => hash(seed.add(uint(draw))));
  const luck = vec4(third)
    .mul(vec4(1, 37, 613, 4099))
    .fract();

  const sown = vec2(first, second).mul(pose.z).add(pose.xy);
  const tuft = sown.div(TUFT).floor();
  const tuftLuck = vec3(hash(tuft.x.add(tuft.y.mul(128))))
    .mul(vec3(1, 53, 911))
    .fract();
  const fromTuft = sown.div(TUFT).sub(tuft.add(tuftLuck.yz));
  const inTile = sown.sub(fromTuft.mul(0.3 * TUFT));
  const uv = inTile
    .mul((TURF.samples - 1) / TURF.size)
    .add(0.5)
    .div(TURF.samples);
  const ground = texture(turf, uv, 0).depth(place.w.toInt());
  const foot = place.xyz.add(vec3(inTile.x, ground.x, inTile.y));
  const distance = foot.distance(eye);

  const rank = number
    .add(0.5)
    .div(ground.y.clamp(1e-6, BLADES.fullGrowth).mul(BLADES.perGrowth).mul(fineness));
  const sight = pose.z.mul(REACH_IN_CELLS).mul(rank.mul(3).add(1).inverseSqrt()).min(reach);
  const presence = sight.sub(distance).div(sight.mul(0.2)).saturate().mul(rank.step(1).oneMinus());
  const isStalk = luck.z.step(0.955);
  const stature = mix(tuftLuck.x.pow2(), luck.x, 0.4)
    .mul(ground.y.max(0).mul(0.75).add(0.25))
    .add(isStalk.mul(0.45));
  const lowering = smoothstep(0.35 * reach, reach, distance)
    .mul(-0.6)
    .add(1);
  const height = mix(HEIGHT.least, HEIGHT.most, stature).mul(presence).mul(lowering);
  const width = distance
    .mul(WIDTH.radians)
    .max(WIDTH.near)
    .mul(fineness.pow(-0.75))
    .mul(presence)
    .mul(mix(1.1, 0.55, isStalk));

  const angle = luck.w.mul(2 * Math.PI);
  const facing = vec3(angle.sin(), 0, angle.cos());
  const lean = facing
    .mul(mix(luck.x.mul(0.6).add(0.1), 0.15, isStalk))
    .add(vec3(fromTuft.x, 0, fromTuft.y).mul(0.55))
    .add(swayAt(time, foot, luck.y, 0.7).mul(0.3));
  const rise = along.mul(lean.length().mul(along).mul(-0.3).add(1));
  const spine = lean
    .mul(along.pow2())
    .add(vec3(0, rise, 0))
    .mul(height);
  const position = foot
    .add(spine)
    .add(vec3(facing.z, 0, facing.x.negate()).mul(side.mul(width)))
    .sub(vec3(0, 0.02, 0));

  // Far blades are shaded just as the ground is, so nothing shows where they end.
  const nearness = smoothstep(0.06 * reach, 0.8 * reach, distance).oneMinus();
  const level = vec3(ground.z, ground.zw.dot(ground.zw).oneMinus().max(0).sqrt(), ground.w);
  const dryness = isStalk
    .mul(along.mul(0.6).add(0.3))
    .max(luck.z.lessThan(0.06).select(float(0.6), float(0)));
  const tone = mix(vec3(0.92, 1.04, 0.95), STRAW, dryness)
    .mul(mix(0.6, 1.4, along))
    .mul(luck.y.add(tuftLuck.z).mul(0.25).add(0.78));
  const depth = varying(mix(1, along.mul(0.6).add(0.45).min(1), nearness));
  return new LeafMaterial('karst grass', {
    position,
    color: varying<'vec3'>(look.meadowColor(foot).mul(mix(vec3(1), tone, nearness))),
    normal: varying(level.add(facing.mul(nearness.mul(0.55)))),
    sky: depth,
    sun: depth,
    thinness: varying(nearness.mul(0.6)),
  });
}

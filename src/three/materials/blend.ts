// Which two materials show at a pixel, and how much of each.
import { float, int, positionWorld, smoothstep, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Range } from '../../math/schema.ts';
import { clamp } from '../../math/space.ts';
import { MATERIALS } from '../../world/materials.ts';
import { type GroundLayer, MOST_MATERIALS, type Placement } from './catalogue.ts';
import type { Crags, Mottle } from './land.ts';

type Float = Node<'float'>;

/** The two heaviest layers at a pixel. */
export interface Pair {
  readonly first: Node<'int'>;
  readonly second: Node<'int'>;
  /** The second's share, from 0 to a half. */
  readonly share: Float;
}

/** What is known of the ground at a pixel before its materials are. */
export interface Setting {
  readonly normal: Node<'vec3'>;
  /** The mesh's weights of `MATERIALS`, four and four. */
  readonly cover: Node<'vec4'>;
  readonly stone: Node<'vec4'>;
  readonly mottle: Mottle;
  readonly crags: Crags;
}

/** The slope at which each cover is half gone (grass, soil, sand and snow), and the degrees over which it goes. */
export const REPOSE = [43, 43, 39, 47] as const;
export const SHEDDING = 16;
const WEIGHT_STEPS = 2 ** 16;

/** What decides where materials end. The noises have a deviation of about 1. */
interface Lie {
  readonly mottle: Mottle;
  /** A noise that frays every edge. */
  readonly fray: Float;
  /** The crags' shelter, frayed. */
  readonly shelter: Float;
  /** The slope, which is less where there is shelter. */
  readonly degrees: Float;
}

export function pairAt(layers: readonly GroundLayer[], setting: Setting): Pair {
  const { normal, mottle, crags } = setting;
  const fray = mottle.fine.w.mul(0.8).add(mottle.broad.w.mul(0.6)).toVar();
  const shelter = crags.shelter.add(fray.mul(0.3)).toVar();
  const degrees = normal.y.clamp(-1, 1).acos().degrees().sub(shelter.mul(4.6)).toVar();
  const lie = { mottle, fray, shelter, degrees };

  const { cover, stone } = weathered(setting, lie);
  const weights: Float[] = [cover.x, cover.y, cover.z, cover.w, stone.x, stone.y, stone.z, stone.w];
  // Of two materials that want the same ground, the later has it.
  for (const [index, { where }] of [...layers.entries()].reverse()) {
    if (!where) continue;
    const share = shareOf(where, index, lie).toVar();
    for (const under of where.on.map((name) => MATERIALS.indexOf(name))) {
      const taken = weights[under].mul(share).toVar();
      weights[under] = weights[under].sub(taken);
      weights[index] = weights[index]?.add(taken) ?? taken;
    }
  }
  return heaviestOf(weights, cover.add(stone).dot(vec4(1)).add(1e-6));
}

/** The mesh's weights, once slopes have shed their cover. They no longer sum to 1. */
function weathered(
  { normal, cover, stone }: Setting,
  { mottle, fray, shelter, degrees }: Lie,
): Pick<Setting, 'cover' | 'stone'> {
  // Where the mesh has a mixture, as at the snow line, the lie of the land decides. Snow lasts on the north side.
  const favour = vec4(
    shelter.add(fray).mul(0.7),
    fray.mul(-0.4),
    mottle.fine.z.mul(0.8),
    shelter.sub(normal.z.mul(1.6)),
  );
  const mixed = cover.mul(favour.exp()).toVar();
  // Stones run down the gullies under cliffs, and wind strips ribs of their snow.
  const chutes = shelter
    .add(mottle.broad.z.mul(0.6))
    .sub(fray.mul(0.8))
    .sub(0.4)
    .clamp(0, 1.6)
    .mul(-6)
    .toVar();
  const repose = vec4(chutes, chutes, 0, shelter.mul(4.7)).add(vec4(...REPOSE));
  const held = mixed.mul(repose.sub(degrees).div(SHEDDING).add(0.5).saturate()).toVar();
  return { cover: held, stone: stone.add(vec4(mixed.sub(held).dot(vec4(1)), 0, 0, 0)).toVar() };
}

/** A material's share of those that it lies on. */
function shareOf(
  { height, slope, share = 1 }: Placement,
  index: number,
  { mottle, fray, degrees }: Lie,
): Float {
  const factors: Float[] = [];
  if (height) {
    const blur = blurOf(height, 20);
    factors.push(within(positionWorld.y.add(fray.mul(0.3 * blur)), height, blur));
  }
  if (slope) {
    // Level ground and ceilings are well inside a range that ends on them.
    const [low, high] = slope;
    factors.push(within(degrees, [low > 0 ? low : -90, high < 180 ? high : 270], blurOf(slope, 5)));
  }
  if (share < 1) {
    // Each material has patches of its own. The logit is close to the normal distribution's quantile.
    const mixture = vec2(Math.cos(2.4 * index), Math.sin(2.4 * index));
    const patches = mottle.fine.zw.mul(0.75).add(mottle.broad.wz.mul(0.66)).dot(mixture);
    const threshold = Math.log((1 - share) / Math.max(share, 1e-9)) / 1.8;
    factors.push(smoothstep(threshold - 0.9, threshold + 0.9, patches));
  }
  return factors.reduce((product, factor) => product.mul(factor), float(1));
}

const blurOf = ([low, high]: Range, most: number): number => clamp((high - low) / 4, 0.01, most);

/** 1 inside a range and 0 outside it, with edges `blur` wide. */
const within = (value: Float, [low, high]: Range, blur: number): Float =>
  value.sub(low).min(value.negate().add(high)).div(blur).add(0.5).saturate();

/** Each weight carries its index in its low digits, so that `min` and `max` can sort them. */
function heaviestOf(weights: readonly Float[], total: Float): Pair {
  const steps = float(WEIGHT_STEPS).div(total).toVar();
  const [first, second, third] = [0, 0, 0].map((start) => float(start).toVar());
  weights.forEach((weight, index) => {
    const key = weight.mul(steps).floor().mul(MOST_MATERIALS).add(index).toVar();
    third.assign(key.min(second).max(third));
    second.assign(key.min(first).max(second));
    first.assign(key.max(first));
  });
  // Both count from the third, so that the second has faded out before the third overtakes it.
  const share = second.sub(third).div(first.add(second).sub(third.mul(2)));
  const indexOf = (key: Float): Node<'int'> =>
    int(key)
      .bitAnd(MOST_MATERIALS - 1)
      .toVar();
  return { first: indexOf(first), second: indexOf(second), share: share.mul(2).sub(0.5).max(0).toVar() };
}

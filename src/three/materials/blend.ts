// Which two materials show at a pixel, and how much of each.
import { float, int, positionWorld, smoothstep, vec2, vec4 } from 'three/tsl';
import { MathUtils, type Node } from 'three/webgpu';
import type { Range } from '../../math/schema.ts';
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

export interface Site {
  readonly normal: Node<'vec3'>;
  /** The mesh's weights of `MATERIALS`, four and four. */
  readonly cover: Node<'vec4'>;
  readonly stone: Node<'vec4'>;
  readonly mottle: Mottle;
  readonly crags: Crags;
}

/** The upward part of the normal at which each cover is half gone: grass, soil, sand and snow. */
const REPOSE = vec4(0.735, 0.735, 0.78, 0.68);
const WEIGHT_STEPS = 2 ** 16;

export function pairAt(layers: readonly GroundLayer[], site: Site): Pair {
  const { normal, mottle, crags } = site;
  const fray = mottle.fine.w.mul(0.8).add(mottle.broad.w.mul(0.6)).toVar();
  const shelter = crags.shelter.add(fray.mul(0.3)).toVar();
  const level = normal.y.add(shelter.mul(0.055)).toVar();

  // Where the mesh has a mixture, as at the snow line, the lie of the land decides. Snow lasts on the north side.
  const lasting = shelter.add(normal.z.mul(-1.6));
  const mixed = site.cover
    .mul(vec4(shelter.add(fray).mul(0.7), fray.mul(-0.4), mottle.fine.z.mul(0.8), lasting).exp())
    .toVar();
  // Wind strips ribs of their snow, and stones run down the gullies under cliffs.
  const chutes = crags.shelter
    .add(mottle.broad.z.mul(0.6))
    .sub(fray.mul(0.5))
    .clamp(0.4, 2)
    .sub(0.4)
    .mul(-0.07);
  const holding = vec4(chutes, chutes, 0, shelter.mul(0.06)).add(level);
  const held = mixed.mul(holding.sub(REPOSE).mul(5).add(0.5).saturate()).toVar();
  const stone = site.stone.add(vec4(mixed.sub(held).dot(vec4(1)), 0, 0, 0)).toVar();

  const weights: Float[] = [held.x, held.y, held.z, held.w, stone.x, stone.y, stone.z, stone.w];
  layers.forEach(({ where }, index) => {
    if (!where) return;
    const share = shareOf(where, index, level, fray, mottle).toVar();
    const under = where.on.map((name) => MATERIALS.indexOf(name));
    const taken = under
      .map((each) => weights[each])
      .reduce((total, weight) => total.add(weight))
      .mul(share);
    for (const each of under) weights[each] = weights[each].mul(share.oneMinus());
    weights[index] = weights[index]?.add(taken) ?? taken;
  });
  return heaviestOf(weights, held.add(stone).dot(vec4(1)).add(1e-6));
}

/** A material's share of those that it lies on. */
function shareOf(
  { height, slope, share = 1 }: Placement,
  index: number,
  level: Float,
  fray: Float,
  { broad, fine }: Mottle,
): Float {
  const factors: Float[] = [];
  const within = (value: Float, [low, high]: Range, blur: number): Float =>
    value.sub(low).min(value.negate().add(high)).div(blur).add(0.5).saturate();
  if (height)
    factors.push(
      within(
        positionWorld.y.add(fray.mul(0.02 * Math.min(height[1] - height[0], 300))),
        height,
        Math.min(0.2 * (height[1] - height[0]) + 0.01, 20),
      ),
    );
  if (slope) {
    // Level ground and ceilings are well inside a range that ends on them.
    const [most, least] = slope.map((degrees) =>
      degrees % 180 ? Math.cos(MathUtils.degToRad(degrees)) : 2 - degrees / 45,
    );
    factors.push(within(level, [least, most], 0.06));
  }
  if (share < 1) {
    // Each material has patches of its own. The logit is close to the normal distribution's quantile.
    const mixture = vec2(Math.cos(2.4 * index), Math.sin(2.4 * index));
    const patches = fine.zw.mul(0.75).add(broad.wz.mul(0.66)).dot(mixture);
    const threshold = Math.log((1 - share) / Math.max(share, 1e-9)) / 1.8;
    factors.push(smoothstep(threshold - 0.9, threshold + 0.9, patches));
  }
  return factors.reduce((product, factor) => product.mul(factor), float(1));
}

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

// A material seen from near by: its set, projected along three axes, and tiled so that it never repeats.
// After Heitz and Neyret, "High-Performance By-Example Noise using a Histogram-Preserving Blending Operator", 2018.
import { Fn, float, mix, step, texture, vec2, vec3, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { MIX_1, MIX_2 } from '../../math/hash.ts';
import type { GroundLook } from './ground-look.ts';
import { eachWeighed, largestOf, originWithin, type Pixel } from './pixel.ts';

/** Metres after which the random shifts repeat. Detail has faded out before two repeats can be seen. */
const PERIOD = 512;
const origin = originWithin(PERIOD);

/** How a pixel differs from its material's means. Each part averages zero. */
export interface Detail {
  /** Colour as a share of the mean, then height. */
  readonly color: Node<'vec4'>;
  /** What to add to the normal, then roughness. */
  readonly tilt: Node<'vec4'>;
  readonly glow: Node<'float'>;
}

/** Three numbers from 0 to 1 for a corner of the lattice, which has `count` cells to a period. */
const randomAt = Fn(
  ([corner, count]: [Node<'vec2'>, Node<'float'>]) => {
    // Rows are sheared, so a period down is half a period along. Unsheared, in half cells, both wrap alike.
    const wrapped = vec2(corner.x.add(corner.y.mul(0.5)), corner.y)
      .div(count)
      .fract()
      .mul(count.mul(2));
    const bits = wrapped.x.toUint().add(wrapped.y.toUint().shiftLeft(16)).add(1).mul(MIX_1).toVar();
    bits.assign(bits.bitXor(bits.shiftRight(15)).mul(MIX_2 >>> 0));
    bits.assign(bits.bitXor(bits.shiftRight(16)));
    return vec3(bits.shiftRight(8).toFloat())
      .div(vec3(2 ** 8, 2 ** 16, 2 ** 24))
      .fract();
  },
  { corner: 'vec2', count: 'float', return: 'vec3' },
);

const turned = (vector: Node<'vec2'>, { x: cos, y: sin }: Node<'vec2'>): Node<'vec2'> =>
  vector.mul(cos).add(vec2(vector.y.negate(), vector.x).mul(sin));

export function detailAt(
  look: GroundLook,
  layer: Node<'int'>,
  { local, across, down, normal }: Pixel,
): Detail {
  const place = local.add(origin).toVar();
  const [tiling, meanColor, meanSurface] = (['tiling', 'meanColor', 'meanSurface'] as const).map((row) =>
    look.read(layer, row).toVar(),
  );
  const depth = tiling.w.abs().sub(1).toInt().toVar();
  const facing = normal.abs().toVar();
  const planes = facing.div(largestOf(facing)).sub(0.75).max(0).pow2().toVar();

  const [color, tilt] = [vec4(0).toVar(), vec4(0).toVar()];
  const [glow, squares] = [float(0).toVar(), float(0).toVar()];
  eachWeighed(planes, look.weightSkip, (axis, planeWeight) => {
    // Where a set's rows and columns run in the world. On a wall, its top is up.
    const right = vec3(axis.x.oneMinus(), 0, axis.x).toVar();
    const below = vec3(0, axis.y.sub(1), axis.y).toVar();
    const [at, dx, dy] = [place, across, down].map((each) => vec2(each.dot(right), each.dot(below)).toVar());

    // A lattice of triangles, each corner of which has its own shift and turn of the set.
    const sheared = vec2(at.x.sub(at.y.mul(0.5)), at.y)
      .mul(tiling.z)
      .toVar();
    const cell = sheared.floor().toVar();
    const within = sheared.sub(cell).toVar();
    const isUpper = step(1, within.x.add(within.y)).toVar();
    const nearness = vec3(
      within.x.add(within.y).sub(1).abs(),
      mix(within, within.yx.oneMinus(), isUpper),
    ).toVar();
    const corners = nearness.div(largestOf(nearness)).sub(0.45).max(0).pow2().normalize().toVar();

    eachWeighed(corners.mul(planeWeight), look.weightSkip, (which, weight) => {
      const offset = which.yz.add(which.x.mul(isUpper)).toVar();
      const random = randomAt(cell.add(offset), tiling.z.mul(PERIOD)).toVar();
      const turn = mix(vec2(1, 0), random.zx.sub(0.499), step(0, tiling.w).max(axis.y)).normalize().toVar();
      const from = within.sub(offset).div(tiling.z).toVar();
      // The gradients turn too, or the lattice would show in the blur.
      const [uv, uvDx, uvDy] = [vec2(from.x.add(from.y.mul(0.5)), from.y), dx, dy].map((each) =>
        turned(each, turn).mul(tiling.xy).toVar(),
      );
      uv.addAssign(random.xy);
      const [colors, surface] = [look.colors, look.surfaces].map((map) =>
        texture(map, uv).depth(depth).grad(uvDx, uvDy),
      );
      const change = surface.sub(meanSurface).mul(weight).toVar();
      const slope = turned(change.xy.mul(vec2(2, -2)), turn.mul(vec2(1, -1))).toVar();

      color.addAssign(colors.sub(meanColor).mul(weight));
      tilt.addAssign(vec4(right.mul(slope.x).add(below.mul(slope.y)), change.z));
      glow.addAssign(change.w);
      squares.addAssign(weight.pow2());
    });
  });
  // Dividing by this, and not by the sum of the weights, keeps a blend's contrast.
  const scale = squares.inverseSqrt().toVar();
  return {
    color: color.mul(scale).div(vec4(meanColor.rgb.max(0.002), 1)),
    tilt: tilt.mul(scale),
    glow: glow.mul(scale).div(meanSurface.w.max(0.01)),
  };
}

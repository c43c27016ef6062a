import { CatmullRomCurve3, Vector3 } from 'three/webgpu';
import type { ShapeBuilder } from './builder.ts';
import type { Random } from './random.ts';
import type { Sheet } from './sheets.ts';

export interface Trunk {
  /** In metres, as are the rest. */
  readonly height: number;
  readonly radius: number;
  /** How far it strays from the upright. */
  readonly wander: number;
  readonly bark: Sheet;
}

/** Metres of trunk under the foot, which show on the lower side of a slope. */
const ROOT = 1;

/** Adds a trunk, and returns the point on its axis at any height. */
export function addTrunk(builder: ShapeBuilder, random: Random, trunk: Trunk): (height: number) => Vector3 {
  const { height, radius, wander, bark } = trunk;
  const knots = [0, 1, 2, 3, 4].map((knot) => {
    const stray = wander * Math.min(knot / 2, 1);
    return new Vector3(random.within(stray), ((height + ROOT) * knot) / 4 - ROOT, random.within(stray));
  });
  const path = new CatmullRomCurve3(knots);
  const alongAt = (metres: number): number => Math.min((metres + ROOT) / (height + ROOT), 1);
  const radiusAt = (along: number): number => {
    const metres = Math.max(along * (height + ROOT) - ROOT, -0.15);
    return radius * ((1.02 - along) ** 0.95 + 0.55 * Math.exp(-2.4 * metres));
  };
  const rings = [-ROOT, 0, 0.35, 1.2, 0.25 * height, 0.5 * height, 0.75 * height, height].map(alongAt);
  builder.tube({ path, radiusAt, rings, sides: 8, sheet: bark });
  return (metres) => path.getPoint(alongAt(metres));
}

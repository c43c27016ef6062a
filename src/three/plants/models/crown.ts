// A leafy tree, a pine or a bush: limbs that reach out to clumps of sprays, spread through an egg-shaped crown.

import { QuadraticBezierCurve3, Vector3 } from 'three/webgpu';
import { clamp, lerp } from '../../../math/space.ts';
import { GOLDEN_ANGLE } from '../../../math/turns.ts';
import { ShapeBuilder, UP } from './builder.ts';
import { type Random, towards } from './random.ts';
import type { Shape } from './shape.ts';
import type { Sheet } from './sheets.ts';
import { addTrunk, type Trunk } from './trunk.ts';

export interface Crown {
  /** A bush has none. */
  readonly trunk?: Trunk;
  readonly leaves: Sheet;
  /** The heights between which its clumps lie, and the most that they stand from its axis, in metres. */
  readonly span: readonly [bottom: number, top: number];
  readonly reach: number;
  readonly limbs: number;
  readonly clumpsPerLimb: number;
  readonly clumpRadius: number;
  readonly spraysPerClump: number;
  readonly sprayLength: number;
  /** How far sprays hang: about 0 for level ones, and negative for those that rise. */
  readonly weep: number;
}

/** One spray in this many stays in the distance, grown to stand for the rest. */
const THINNING = { every: 4, growth: 1.75 };

export function growCrown(crown: Crown, random: Random): Shape {
  const { trunk, span, reach, limbs, clumpsPerLimb, clumpRadius } = crown;
  const builder = new ShapeBuilder();
  const axisAt = trunk ? addTrunk(builder, random, trunk) : () => new Vector3(0, -0.2, 0);
  const addWood = (from: Vector3, to: Vector3, radius: number, isDetail: boolean): QuadraticBezierCurve3 => {
    const length = from.distanceTo(to);
    const knee = from
      .clone()
      .lerp(to, 0.45)
      .addScaledVector(random.direction().add(UP), 0.13 * length);
    const path = new QuadraticBezierCurve3(from, knee, to);
    const [rings, sides] = isDetail ? [[0, 0.5, 1], 3] : [[0, 0.3, 0.65, 1], 4];
    builder.tube({
      path,
      radiusAt: (along) => radius * (1 - 0.85 * along),
      rings,
      sides,
      sheet: trunk?.bark ?? 'roughBark',
      isDetail,
    });
    return path;
  };

  for (let index = 0; index < limbs; index++) {
    const share = (index + 1) / limbs;
    const out = reach * Math.sin(Math.PI * lerp(0.2, 0.985, share ** 1.15)) ** 0.7 * random.between(0.62, 1);
    const y = lerp(span[0], span[1], share);
    const tip = towards(index * GOLDEN_ANGLE + random.within(0.4))
      .multiplyScalar(out)
      .add(axisAt(y))
      .setY(y);
    const fork = axisAt(clamp(y - random.between(0.5, 1) * (out + 1), 0.7 * span[0], span[1]));
    const radius = (trunk?.radius ?? 0.05) * lerp(0.42, 0.2, share);
    const limb = addWood(fork, tip, radius, !trunk);
    addClump(builder, random, crown, tip, limb.getTangent(1));
    for (let clump = 1; clump < clumpsPerLimb; clump++) {
      const along = random.between(0.45, 0.95);
      const offset = random
        .direction()
        .multiply(new Vector3(1, 0.6, 1))
        .setLength(clumpRadius * random.between(1.1, 1.9));
      const center = limb.getPoint(along).add(offset);
      addClump(
        builder,
        random,
        crown,
        center,
        addWood(limb.getPoint(along - 0.3), center, 0.4 * radius, true).getTangent(1),
      );
    }
  }
  return builder.finish(0.8);
}

function addClump(
  builder: ShapeBuilder,
  random: Random,
  crown: Crown,
  center: Vector3,
  growth: Vector3,
): void {
  const { leaves: sheet, clumpRadius, spraysPerClump, sprayLength, weep } = crown;
  const tone = random.between(0.82, 1.18);
  for (let index = 0; index < spraysPerClump; index++) {
    const out = random.direction().addScaledVector(growth, 0.35);
    out.y *= 0.6;
    const length = sprayLength * random.between(0.8, 1.2);
    const along = random
      .direction()
      .multiplyScalar(0.4)
      .add(out)
      .addScaledVector(UP, -weep)
      .setLength(length);
    const from = center
      .clone()
      .addScaledVector(out, clumpRadius * random.between(0.35, 0.9))
      .addScaledVector(along, -0.4);
    builder.card({
      spine: [from, from.clone().add(along)],
      across: along
        .clone()
        .cross(random.direction().addScaledVector(UP, 0.7))
        .setLength(0.95 * length),
      sheet,
      tone: tone * random.between(0.88, 1.12),
      afar: index % THINNING.every === 0 ? THINNING.growth : 0,
    });
  }
}

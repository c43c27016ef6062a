// A spire: one trunk, and boughs all the way up it that droop under sprays of needles.

import { QuadraticBezierCurve3, type Vector3 } from 'three/webgpu';
import { lerp } from '../../../math/space.ts';
import { GOLDEN_ANGLE } from '../../../math/turns.ts';
import { ShapeBuilder, UP } from './builder.ts';
import { type Random, towards } from './random.ts';
import type { Shape } from './shape.ts';
import type { Sheet } from './sheets.ts';
import { addTrunk, type Trunk } from './trunk.ts';

export interface Conifer extends Trunk {
  readonly needles: Sheet;
  /** The height of its lowest living boughs, and their length, in metres. */
  readonly skirt: number;
  readonly reach: number;
  readonly boughs: number;
  /** The angle of the lowest boughs under the level. */
  readonly droop: number;
}

export function growConifer(conifer: Conifer, random: Random): Shape {
  const { height, skirt, reach, boughs, droop, needles } = conifer;
  const builder = new ShapeBuilder();
  const axisAt = addTrunk(builder, random, conifer);
  const addWood = (path: QuadraticBezierCurve3, radius: number): void =>
    builder.tube({
      path,
      radiusAt: (along) => radius * (1.1 - along),
      rings: [0, 0.5, 1],
      sides: 3,
      sheet: 'roughBark',
      isDetail: true,
    });

  for (let index = 0; index < boughs; index++) {
    const share = (index / boughs) ** 0.92;
    const fullness = Math.min(0.7 + 2.5 * share, 1) * (1 - share) ** 0.85;
    const length = (0.4 + reach * fullness) * random.between(0.62, 1.12);
    const rise = lerp(-droop, 0.6, share ** 2.2) + random.within(0.14);
    const bough = boughFrom(
      axisAt(lerp(skirt, height - 0.5, share)),
      index * GOLDEN_ANGLE + random.within(0.5),
      rise,
      length,
    );
    addSprays(builder, random, bough, needles);
    if (share < 0.25) addWood(bough, 0.035);
  }
  for (let metres = 2; metres < skirt; metres += random.between(0.1, 0.45)) {
    const length = random.between(0.4, 1 + metres / 5);
    addWood(boughFrom(axisAt(metres), random.within(Math.PI), random.between(-0.5, 0), length), 0.022);
  }
  for (const bearing of [0, Math.PI / 2])
    builder.card({
      spine: [axisAt(height - 1), axisAt(height).addScaledVector(UP, 0.5)],
      across: towards(bearing).multiplyScalar(0.5),
      sheet: needles,
    });
  return builder.finish(0.8);
}

/** It sags, and lifts again at its tip. */
function boughFrom(root: Vector3, bearing: number, rise: number, length: number): QuadraticBezierCurve3 {
  const knee = root.clone().addScaledVector(towards(bearing, rise - 0.22), 0.6 * length);
  return new QuadraticBezierCurve3(root, knee, root.clone().addScaledVector(towards(bearing, rise), length));
}

function addSprays(builder: ShapeBuilder, random: Random, bough: QuadraticBezierCurve3, sheet: Sheet): void {
  const along = bough.v2.clone().sub(bough.v0);
  const length = along.length();
  const aside = along.normalize().clone().cross(UP).normalize();
  const tone = random.between(0.8, 1.2);

  // Two sprays that slope away from the bough, as a roof does, show from the side and from above.
  for (const side of [-1, 1]) {
    const across = aside.clone().applyAxisAngle(along, side * random.between(0.45, 1));
    const [from, to] = [0.04, 0.96].map((share) =>
      bough.getPoint(share).addScaledVector(across, 0.08 * side * length),
    );
    builder.card({
      spine: [from, to],
      across: across.multiplyScalar(0.3 + 0.33 * length),
      sheet,
      tone,
      afar: 1.35,
    });
  }
  const count = Math.round(3.6 * length);
  for (let index = 0; index < count; index++) {
    const share = lerp(0.25, 0.85, (index + random.between(0, 1)) / count);
    const from = bough.getPoint(share);
    const out = along
      .clone()
      .addScaledVector(aside, (index % 2 ? 1 : -1) * random.between(0.3, 1.2))
      .addScaledVector(UP, random.between(-1.5, 0.1))
      .setLength(random.between(0.7, 1.1) * Math.min(0.35 + 0.3 * length, 1.1));
    const across = out
      .clone()
      .cross(random.direction().addScaledVector(UP, 0.8))
      .setLength(0.62 * out.length());
    builder.card({
      spine: [from, out.add(from)],
      across,
      sheet,
      tone: tone * random.between(0.85, 1.2),
      afar: 0,
    });
  }
}

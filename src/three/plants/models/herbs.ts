import { QuadraticBezierCurve3, Vector3 } from 'three/webgpu';
import type { Range } from '../../../math/schema.ts';
import { GOLDEN_ANGLE } from '../../../math/turns.ts';
import { ShapeBuilder, UP } from './builder.ts';
import { type Random, towards } from './random.ts';
import type { Shape } from './shape.ts';
import type { Sheet } from './sheets.ts';

const FRONDS = 11;

/** A shuttlecock of fronds that arch outwards. */
export function growFern(random: Random): Shape {
  const builder = new ShapeBuilder();
  for (let index = 0; index < FRONDS; index++) {
    const bearing = index * GOLDEN_ANGLE;
    const [length, rise] = [random.between(0.75, 1.1), 0.25 + (0.75 * index) / FRONDS];
    const knee = towards(bearing, 0.85 + rise / 2).multiplyScalar(0.7 * length);
    const arch = new QuadraticBezierCurve3(
      new Vector3(0, -0.05, 0),
      knee,
      towards(bearing, rise).multiplyScalar(length),
    );
    const across = towards(bearing + Math.PI / 2, random.within(0.35)).multiplyScalar(0.36 * length);
    builder.card({ spine: arch.getPoints(3), across, sheet: 'frond', tone: random.between(0.8, 1.15) });
  }
  return builder.finish(0.6);
}

/** Sheets that fan out from one foot, at angles between these above the level. */
export function growTuft(sheet: Sheet, count: number, rises: Range, random: Random): Shape {
  const builder = new ShapeBuilder();
  for (let index = 0; index < count; index++) {
    const bearing = index * GOLDEN_ANGLE;
    const foot = towards(bearing).multiplyScalar(random.between(0, 0.3)).setY(-0.12);
    const top = towards(bearing, random.between(...rises))
      .multiplyScalar(random.between(0.8, 1.15))
      .add(foot);
    const across = towards(bearing + Math.PI / 2 + random.within(0.5)).multiplyScalar(0.8);
    builder.card({ spine: [foot, top], across, sheet, tone: random.between(0.8, 1.1) });
  }
  return builder.finish(0.6);
}

export interface Flower {
  readonly head: Sheet;
  readonly stalks: number;
  /** The width of a head, in metres, on a plant half a metre tall. */
  readonly width: number;
  /** The length of a head that runs up its stalk. Others are discs that face the sky. */
  readonly spike?: number;
}

/** Heads grow by this much in the distance, where fewer plants are drawn. */
const HEAD_GROWTH = 1.7;

export function growFlower({ head, stalks, width, spike }: Flower, random: Random): Shape {
  const builder = new ShapeBuilder();
  for (let index = 0; index < stalks; index++) {
    const bearing = index * GOLDEN_ANGLE;
    const foot = towards(bearing).multiplyScalar(random.between(0.02, 0.16)).setY(-0.06);
    const stalk = towards(bearing + random.within(1), random.between(1.2, 1.5)).multiplyScalar(
      random.between(0.36, 0.56),
    );
    const top = foot.clone().add(stalk);
    const aside = towards(random.within(Math.PI));
    builder.card({ spine: [foot, top], across: aside.clone().multiplyScalar(0.06), sheet: 'stalk' });

    const facing = random.direction().multiplyScalar(0.75).add(UP).normalize();
    const along = spike ? stalk.setLength(spike) : facing.clone().cross(aside).setLength(width);
    const from = top.clone().addScaledVector(along, spike ? -0.2 : -0.5);
    const across = spike ? aside : along.clone().cross(facing);
    builder.card({
      spine: [from, from.clone().add(along)],
      across: across.setLength(width),
      sheet: head,
      afar: HEAD_GROWTH,
    });
  }
  return builder.finish(0.6);
}

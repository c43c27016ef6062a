// Reflections found in the picture itself, so that they cost the main thread nothing.
import {
  Break,
  cameraFar,
  cameraProjectionMatrix,
  float,
  If,
  int,
  Loop,
  positionView,
  screenUV,
  select,
  smoothstep,
  vec2,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Behind } from './behind.ts';

const HALVINGS = 5;
/** What is nearer than this share of the ray's own distance is taken to stand in front of it, and not in its way. */
const THICKNESS = 0.8;
/** The share of the screen, at its top and bottom, over which a reflection gives way to a guess. */
const BORDER = 0.1;

export interface Mirrored {
  /** What the ray meets, and how far to trust that. */
  readonly color: Node<'vec3'>;
  readonly trust: Node<'float'>;
  /** Whether the picture shows sky where the ray ends, or leaves it. */
  readonly endsInSky: Node<'bool'>;
}

/**
 * Follows a ray from the fragment across the screen, to where it would end at infinity. Steps are even in pixels,
 * so a few of them find the near shore and the far mountains alike. Call it within a shader's function.
 *
 * @param steps With none, it finds nothing.
 * @param direction A unit vector in view space.
 * @param blur How far the picture is smeared along the ray, as a share of the way to the hit.
 */
export function mirrored(
  behind: Behind,
  steps: Node<'float'>,
  direction: Node<'vec3'>,
  blur: Node<'float'>,
): Mirrored {
  const start = cameraProjectionMatrix.mul(vec4(positionView, 1)).toVar();
  const heading = cameraProjectionMatrix.mul(vec4(direction, 0)).toVar();
  // After `t` metres the ray is at `screenUV + s * course`, where s = t / (start.w + t * heading.w).
  const course = heading.xy
    .sub(start.xy.mul(heading.w.div(start.w)))
    .mul(vec2(0.5, -0.5))
    .toVar();
  const toEdges = course.sign().mul(0.499).add(0.5).sub(screenUV).abs().div(course.abs().max(1e-6));
  // It may run off the side, where the last column stands in: ripples would fray that edge otherwise.
  const end = toEdges.y.min(float(0.9999).div(heading.w.max(0.01))).toVar();
  const placeAt = (s: Node<'float'>): Node<'vec2'> => screenUV.add(course.mul(s)).clamp(0.001, 0.999);
  const distanceAt = (s: Node<'float'>): Node<'float'> =>
    positionView.z
      .add(direction.z.mul(s).mul(start.w).div(s.mul(heading.w).oneMinus()))
      .negate()
      .min(cameraFar.mul(0.99));

  const [before, after] = [float(0).toVar(), float(-1).toVar()];
  Loop({ start: int(0), end: int(steps) }, ({ i }) => {
    const s = float(i).add(1).div(steps).mul(end).toVar();
    const met = behind.distanceAt(placeAt(s)).toVar();
    If(met.lessThan(distanceAt(s)).and(met.greaterThan(distanceAt(before).mul(THICKNESS))), () => {
      after.assign(s);
      Break();
    });
    before.assign(s);
  });

  const seen = vec4(0).toVar();
  If(after.greaterThan(0), () => {
    const nearest = distanceAt(before).mul(THICKNESS).toVar();
    Loop(HALVINGS, () => {
      const s = before.add(after).mul(0.5).toVar();
      const met = behind.distanceAt(placeAt(s)).toVar();
      const isPast = met.lessThan(distanceAt(s)).and(met.greaterThan(nearest)).toVar();
      before.assign(select(isPast, before, s));
      after.assign(select(isPast, s, after));
    });
    const hit = placeAt(after).toVar();
    const smear = [-1, 1].map((side) => behind.colorAt(placeAt(after.mul(blur.mul(side).add(1)))));
    const color = behind.colorAt(hit).add(smear[0]).add(smear[1]).div(3);
    seen.assign(vec4(color, smoothstep(0, BORDER, hit.y.min(hit.y.oneMinus()))));
  });
  const endsInSky = behind
    .distanceAt(placeAt(end))
    .greaterThan(cameraFar.mul(0.99))
    .and(steps.greaterThan(0));
  return { color: seen.rgb, trust: seen.w, endsInSky };
}

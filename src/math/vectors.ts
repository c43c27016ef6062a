import type { Vec3 } from './space.ts';

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function minus(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scaled(a: Vec3, by: number): Vec3 {
  return [a[0] * by, a[1] * by, a[2] * by];
}

/** `a + b · by`. */
export function addScaled(a: Vec3, b: Vec3, by: number): Vec3 {
  return [a[0] + b[0] * by, a[1] + b[1] * by, a[2] + b[2] * by];
}

/** In place of `Math.hypot`, about which engines disagree. */
export function lengthOf(x: number, y: number, z = 0): number {
  return Math.sqrt(x * x + y * y + z * z);
}

export function magnitude(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

/** Undefined if it has no length. */
export function normalized(a: Vec3): Vec3 | undefined {
  const length = magnitude(a);
  return length > 0 ? [a[0] / length, a[1] / length, a[2] / length] : undefined;
}

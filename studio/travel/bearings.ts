// Level directions and distances. An angle is in radians from +X towards +Z.
import type { Vec3 } from 'karst';

export const levelDistance = (a: Vec3, b: Vec3): number => Math.hypot(b[0] - a[0], b[2] - a[2]);

export const angleBetween = (from: Vec3, to: Vec3): number => Math.atan2(to[2] - from[2], to[0] - from[0]);

export const along = ([x, y, z]: Vec3, angle: number, metres: number): Vec3 => [
  x + metres * Math.cos(angle),
  y,
  z + metres * Math.sin(angle),
];

export const raised = ([x, y, z]: Vec3, metres: number): Vec3 => [x, y + metres, z];

/** Sixteen angles round the compass, starting with the one given. */
export const compassFrom = (angle: number): number[] =>
  Array.from({ length: 16 }, (_, index) => angle + (index * Math.PI) / 8);

export function bestOf<Choice>(choices: Choice[], score: (choice: Choice) => number): Choice | undefined {
  const scores = choices.map(score);
  return choices[scores.indexOf(Math.max(...scores))];
}

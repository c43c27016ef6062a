import type { Hamlets } from '../houses/hamlets.ts';
import { castAtHouses } from '../houses/house-rays.ts';
import { pointOn, type Ray, type RayHit } from './ray.ts';

/** Metres short of a house at which a ray stops, so that another can start from there. */
const CLEARANCE = 1e-4;

/** A ray's hit on the ground, unless it meets a house first. */
export function nearerOfHouses(
  onGround: RayHit | null,
  ray: Ray,
  hamlets: Hamlets | undefined,
): RayHit | null {
  const hit = hamlets && castAtHouses(hamlets, { ...ray, length: onGround?.distance ?? ray.length });
  if (!hit) return onGround;
  const distance = Math.max(hit.distance - CLEARANCE, 0);
  return { point: pointOn(ray, distance), normal: hit.normal, distance, material: 'house', house: hit.house };
}

// Degrees and map projections, in metres on the ground.
import type { Spacing } from './elevations.ts';

/** Of the WGS 84 ellipsoid. */
export const EQUATOR_RADIUS = 6_378_137;
export const ECCENTRICITY_SQUARED = 0.006_694_379_990_14;

const RADIAN = 180 / Math.PI;

/** The length of steps in longitude and latitude, at a latitude. */
export function metresOfDegrees([east, south]: Spacing, latitude: number): Spacing {
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude / RADIAN) ** 2;
  const degree = EQUATOR_RADIUS / Math.sqrt(squeeze) / RADIAN;
  const metres = [
    east * degree * Math.cos(latitude / RADIAN),
    (south * degree * (1 - ECCENTRICITY_SQUARED)) / squeeze,
  ];
  // Engines differ in the last bits of a sine, and a file should give one recipe on all of them.
  const [x, z] = metres.map((length) => Number(length.toPrecision(8)));
  return [x, z];
}

/** Web Mercator's metres are true only at the equator. */
export function fromWebMercator([x, z]: Spacing, northing: number): { spacing: Spacing; latitude: number } {
  const latitude = Math.atan(Math.sinh(northing / EQUATOR_RADIUS)) * RADIAN;
  const toDegrees = RADIAN / EQUATOR_RADIUS;
  return {
    spacing: metresOfDegrees([x * toDegrees, z * toDegrees * Math.cos(latitude / RADIAN)], latitude),
    latitude,
  };
}

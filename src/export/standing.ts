// What stands in a box. A thing belongs to the box that its foot is in, and a foot on a face belongs to the box beyond
// it, so boxes side by side never share one.
import { AXES, type Box, type Vec3 } from '../math/space.ts';
import type { House } from '../world/houses/house.ts';
import type { PlantLayer } from '../world/plants/layers.ts';
import type { Plant } from '../world/plants/plants.ts';
import { SEARCH } from '../world/plants/real-ground.ts';
import type { World } from '../world/world.ts';

const standsIn =
  ({ min, max }: Box) =>
  ({ position }: { readonly position: Vec3 }): boolean =>
    AXES.every((axis) => position[axis] >= min[axis] && position[axis] < max[axis]);

export function housesIn({ hamlets }: World, box: Box): House[] {
  if (!hamlets?.mayStandIn(box)) return [];
  return hamlets.over(box).flatMap(({ houses }) => houses.filter(standsIn(box)));
}

export function plantsIn({ plants }: World, box: Box, layer: PlantLayer): Plant[] {
  return plants?.within(box, layer).filter(standsIn(box)) ?? [];
}

/** False is a proof that no plant has its foot in a box. */
export function mayBePlanted({ ground }: World, { min, max }: Box): boolean {
  if (!ground) return false;
  const [low, high] = ground.bounds(min[0], min[2], max[0], max[2]);
  return max[1] >= low - SEARCH.down && min[1] <= high + SEARCH.up;
}

// A plan's cells and portals. They need none of its meshes, so a bundle that draws no house can leave those out.
import { AXES, type Box, boxOver, perAxis, type Vec3 } from '../../math/space.ts';
import type { Plane } from '../../visibility/plane.ts';
import type { Level, Portal } from '../../visibility/portals/cell-graph.ts';
import type { PlanName } from './blueprints.ts';
import { doorNameOf } from './craft/leaves.ts';
import { rectangle } from './craft/mason.ts';
import { across } from './frame.ts';
import { type Layout, STAIR_RUN, STAIRS } from './layout.ts';
import { perPlan } from './per-plan.ts';

/** Those of a plan that nobody has dug in. */
export const levelOfPlan: (name: PlanName) => Level = perPlan(levelOf);

/** It faces down. */
export function undersideOf({ min, max }: Box): Vec3[] {
  return rectangle([min[0], max[0]], [min[2], max[2]]).map(([x, z]) => [x, min[1], z]);
}

function planesOf({ min, max }: Box): Plane[] {
  return AXES.flatMap((axis) => [
    { normal: perAxis((each) => (each === axis ? -1 : 0)), offset: -min[axis] },
    { normal: perAxis((each) => (each === axis ? 1 : 0)), offset: max[axis] },
  ]);
}

export function levelOf({ rooms, parts, apertures, flights, cellar, holes }: Layout): Level {
  const inWalls = apertures.map((aperture): Portal => {
    const { kind, room, beyond, frame, width, height } = aperture;
    const polygon = rectangle(across(width), [0, height]).map(([x, y]) => frame.at(-x, y, 0));
    return {
      cells: [room.id, beyond?.id ?? null],
      polygon,
      ...(kind === 'door' && { door: doorNameOf(aperture) }),
    };
  });
  const inFloors = flights.map(({ upper, lower, frame }): Portal => {
    const polygon = rectangle([0, STAIR_RUN], across(STAIRS.width)).map(([z, x]) => frame.at(x, 0, z));
    return { cells: [upper.id, lower.id], polygon, ...(lower === cellar && { door: lower.id }) };
  });
  const underFloor: Portal[] = [];
  if (holes.length > 0) {
    const around = boxOver(holes.flatMap(({ min, max }) => [min, max]));
    underFloor.push({ cells: [cellar.id, null], polygon: undersideOf(around).reverse() });
  }
  return {
    portals: [...inWalls, ...inFloors, ...underFloor],
    cells: rooms.map((own) => ({
      id: own.id,
      parts: parts.filter(({ room }) => room === own).map(({ box }) => planesOf(box)),
    })),
  };
}

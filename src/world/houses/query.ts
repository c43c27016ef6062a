import { object, parse } from '../../math/schema.ts';
import { boxAround, type Vec3 } from '../../math/space.ts';
import { areaSettings, type LandmarkQuery, nearestFirst } from '../places/landmarks.ts';
import type { Hamlets } from './hamlets.ts';
import type { House } from './house.ts';
import type { Hamlet } from './siting/hamlet.ts';

/** For `world.houses`: `near` is the origin by default, and `radius` 1,000 metres, up to 10,000. */
export type HouseQuery = Omit<LandmarkQuery, 'kind'>;

const querySchema = object(areaSettings);

export function findHouses(hamlets: Hamlets | undefined, query: HouseQuery): House[] {
  const { near, radius } = parse(querySchema, query, 'query');
  const around = hamlets?.over(boxAround(near, [radius, 0, radius])) ?? [];
  return nearestFirst(
    around.flatMap(({ houses }) => houses),
    near,
    radius,
  );
}

/** The nearest within 10 km. The search widens by steps, since each square that it touches must be planned. */
export function nearestHamlet(hamlets: Hamlets | undefined, near: Vec3): Hamlet | undefined {
  for (const radius of [300, 1500, 4000, 10_000]) {
    const [nearest] = nearestFirst(hamlets?.over(boxAround(near, [radius, 0, radius])) ?? [], near, radius);
    if (nearest) return nearest;
  }
  return undefined;
}

// Finds a good place from which to look at a sight.
import type { Vec3, World } from 'karst';
import { EYE_HEIGHT } from '../play/eye-height.ts';
import type { Place } from '../play/player.ts';
import { along, bestOf, compassFrom, levelDistance, raised } from './bearings.ts';
import { openness, placeNear, spotUnder } from './footing.ts';
import type { Sight, SightKind } from './sights.ts';

interface Framing {
  /** Metres to stand back, the best first. A lake is seen from its shore. */
  readonly distances: readonly number[];
  /** Metres over its position to look at. */
  readonly lift: number;
  readonly isOutdoors: boolean;
}

const CHAMBER: Framing = { distances: [8, 4], lift: 2, isOutdoors: false };
const FRAMINGS: Record<SightKind, Framing> = {
  mouth: { distances: [14, 8], lift: 2.5, isOutdoors: true },
  house: { distances: [9, 5], lift: 2.2, isOutdoors: true },
  hamlet: { distances: [36, 22], lift: 3.5, isOutdoors: true },
  lake: { distances: [], lift: 3, isOutdoors: true },
  landing: CHAMBER,
  room: CHAMBER,
  up: CHAMBER,
  down: { ...CHAMBER, lift: 1.2 },
};

/** Metres between the looks for a shore, and to the last of them. */
const SHORE = { step: 4, farthest: 1000 };
/** Metres ahead within which a tree would fill the picture. */
const FOREGROUND = 14;

interface Stand {
  readonly eye: Vec3;
  /** The way that it looks. */
  readonly angle: number;
  /** Its place in the list of distances. */
  readonly rank: number;
}

/** On dry ground with a clear view of the sight, or else as near to it as can be. */
export function viewpointOf(world: World, sight: Sight): Place | undefined {
  const { position, kind, front } = sight;
  const { distances, lift, isOutdoors } = FRAMINGS[kind];
  const to = raised(position, lift);
  const cut = isOutdoors ? undefined : position[1] + EYE_HEIGHT;
  const stands = compassFrom(front ?? 0).flatMap((side) =>
    (kind === 'lake' ? [metresToShore(world, position, side)] : distances).flatMap(
      (metres, rank): Stand[] => {
        const spot = spotUnder(world, along(position, side, metres), cut);
        return spot?.kind === 'ground' && sees(world, spot.eye, to)
          ? [{ eye: spot.eye, angle: side + Math.PI, rank }]
          : [];
      },
    ),
  );
  const best = bestOf(stands, (stand) => {
    const { eye, angle, rank } = stand;
    const frontness = front === undefined ? 0 : -3 * Math.cos(angle - front);
    const scenery = isOutdoors ? outdoorInterest(world, stand) : roominess(world, eye, angle);
    return frontness + scenery - rank / 2;
  });
  if (best) return { from: best.eye, to, isFlying: false };
  return placeNear(world, position, cut, 30, (front ?? 0) + Math.PI);
}

function sees(world: World, eye: Vec3, [x, y, z]: Vec3): boolean {
  const way: Vec3 = [x - eye[0], y - eye[1], z - eye[2]];
  return world.raycast(eye, way, Math.hypot(...way)) === null;
}

function metresToShore({ ground }: World, lake: Vec3, angle: number): number {
  const isWet = ([x, level, z]: Vec3): boolean => (ground?.heightAt(x, z) ?? Infinity) < level + 0.4;
  let metres = SHORE.step;
  while (metres < SHORE.farthest && isWet(along(lake, angle, metres))) metres += SHORE.step;
  return metres;
}

const roominess = (world: World, eye: Vec3, angle: number): number =>
  [-0.4, 0, 0.4].reduce((sum, aside) => sum + Math.sqrt(openness(world, eye, angle + aside)), 0);

/** Houses and mountains in the picture count for a view, and trees or walls before the eye against it. */
function outdoorInterest(world: World, { eye, angle }: Stand): number {
  const count = (things: readonly { position: Vec3 }[], metres: number): number =>
    things.filter(({ position }) => levelDistance(position, along(eye, angle, metres / 2)) < metres / 2)
      .length;
  const [x, y, z] = along(eye, angle, FOREGROUND / 2);
  const half = FOREGROUND / 2;
  const trees = world.plants?.within(
    { min: [x - half, y - 20, z - half], max: [x + half, y + 20, z + half] },
    'tree',
  );
  const skyline = [700, 1400, 2100].map((metres) => {
    const [farX, , farZ] = along(eye, angle, metres);
    return ((world.ground?.heightAt(farX, farZ) ?? y) - y) / metres;
  });
  const houses = Math.sqrt(count(world.houses({ near: eye, radius: 90 }), 90));
  return (
    houses +
    4 * Math.min(Math.max(...skyline), 0.3) +
    roominess(world, eye, angle) -
    count(trees ?? [], FOREGROUND)
  );
}

// One route to each square kilometre or so: a mouth, and a spine of landings with a passage between each two.
import { headingBetween, levelDistance, type Vec3 } from '../../math/space.ts';
import { headingOf, turn } from '../../math/turns.ts';
import type { Ground } from '../assembly/ground.ts';
import type { Landmark, LandmarkFinder } from '../places/landmarks.ts';
import { cached, cellOf, gatherCells, type PerCell } from './cells.ts';
import type { Dice } from './dice.ts';
import { findEntrance } from './mouths.ts';
import { type PassageStyle, passagePath, ROUTE_REACH } from './passages.ts';

/** What a route needs to know of a stratum. */
export interface Storey {
  readonly name: string;
  readonly footing: number;
  readonly passage: PassageStyle;
}

export interface RouteRules {
  readonly spacing: number;
  readonly storeys: readonly Storey[];
  /** The height at which the strata begin. */
  readonly top: number;
  readonly ground: Ground | undefined;
  readonly water: number | undefined;
  readonly rim: number | undefined;
  readonly dice: Dice;
}

export interface Route {
  /** The middle of the floor of each stratum's landing. They lie one above another. */
  readonly landings: readonly Vec3[];
  /** The passage that arrives at each landing. The first comes from a mouth, and is missing if there is none. */
  readonly passages: readonly (readonly Vec3[] | undefined)[];
}

/** Routes are few and large, so a small window of them is enough. */
export const ROUTES_CACHED_A_SIDE = 32;

export class Routes {
  readonly spacing: number;
  /** A cell's route lies wholly inside it, so no two routes meet. Beyond the rim there are none. */
  readonly at: PerCell<Route | undefined>;
  readonly #storeys: readonly Storey[];

  constructor(rules: RouteRules) {
    this.spacing = rules.spacing;
    this.#storeys = rules.storeys;
    this.at = cached((x, z) => planRoute(rules, x, z), ROUTES_CACHED_A_SIDE);
  }

  /** Where the spine of a position's own cell stands, at height 0. */
  hubNear(position: Vec3): Vec3 {
    const [x, z] = [cellOf(position[0], this.spacing), cellOf(position[2], this.spacing)];
    const landing = this.at(x, z)?.landings[0];
    return landing ? [landing[0], 0, landing[2]] : [x * this.spacing, 0, z * this.spacing];
  }

  finders(): LandmarkFinder[] {
    return (['mouth', 'passage', 'landing'] as const).map((kind) => ({
      kind,
      over: (box) =>
        gatherCells(this.spacing, box, (x, z) => this.#landmarksIn(x, z))
          .flat()
          .filter((landmark) => landmark.kind === kind),
    }));
  }

  #landmarksIn(x: number, z: number): Landmark[] {
    const { landings = [], passages = [] } = this.at(x, z) ?? {};
    const found: Landmark[] = [];
    for (const [index, position] of landings.entries()) {
      const [stratum, path] = [this.#storeys[index].name, passages[index]];
      if (path && index === 0)
        found.push({ id: `mouth:${x},${z}`, kind: 'mouth', position: path[0], path: path.slice(0, 2) });
      if (path)
        found.push({ id: `passage:${stratum}:${x},${z}`, kind: 'passage', position: path[0], stratum, path });
      found.push({ id: `landing:${stratum}:${x},${z}`, kind: 'landing', position, stratum });
    }
    return found;
  }
}

function planRoute(
  { spacing, storeys, top, ground, water, rim, ...rules }: RouteRules,
  x: number,
  z: number,
): Route | undefined {
  const center: Vec3 = [x * spacing, 0, z * spacing];
  const room =
    rim === undefined ? Infinity : (rim - ROUTE_REACH - levelDistance(center, [0, 0, 0])) / Math.SQRT2;
  if (room <= 0) return undefined;

  const dice = rules.dice.at(x, z);
  const reach = Math.min(spacing / 2 - ROUTE_REACH, room);
  const lowest = Math.max(top + 2, (water ?? -Infinity) + 3);
  const entrance =
    ground && findEntrance({ ground, center, reach, water, lowest, bottom: storeys[0].footing, dice });
  const [spineX, , spineZ] = entrance?.at(-1) ?? center;
  const landings = storeys.map(({ footing }): Vec3 => [spineX, footing, spineZ]);

  const passages: (Vec3[] | undefined)[] = [entrance];
  for (let index = 1; index < storeys.length; index++) {
    // Each leaves by the far side of its landing, so it never runs under the one that arrived.
    const arrival = passages[index - 1];
    const onward = arrival
      ? headingBetween(
          arrival.findLast((point) => levelDistance(point, landings[0]) > 3) as Vec3,
          landings[0],
        )
      : dice.heading('first');
    const heading = turn(onward, headingOf(dice.at(index).signed('heading') / 8));
    passages.push(
      passagePath(
        landings[index - 1],
        heading,
        landings[index][1],
        storeys[index - 1].passage,
        dice.at(index),
      ),
    );
  }
  return { landings, passages };
}

// The solids of houses, and their shut doors, as triangles in the world.
import { keep } from '../../math/keep.ts';
import { type Box, boxesTouch, boxHolds, grown, perAxis, type Vec3 } from '../../math/space.ts';
import { doorwaysOf } from '../houses/doors.ts';
import type { Hamlets } from '../houses/hamlets.ts';
import { type House, pointOfHouse } from '../houses/house.ts';
import type { Solid } from '../houses/solids.ts';
import { type HouseStates, isInSolids } from './house-rays.ts';
import { boxOfReach, type PieceSource, Pieces, type PieceVisitor, type Reach } from './pieces.ts';

interface Built {
  readonly solids: readonly Solid[];
  readonly fixed: Pieces;
  readonly leaves: readonly { readonly name: string; readonly pieces: Pieces }[];
}

const HOUSES_KEPT = 64;
/** Metres around a query for which houses are listed. */
const NEARBY = 4;
/** The triangles of a box. Bits 0, 1 and 2 of a corner say that it is at the high end of X, Y and Z. */
const BOX_CORNERS = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);

export class HousePieces implements PieceSource {
  readonly #hamlets: Hamlets;
  readonly #states: HouseStates;
  readonly #built = new Map<string, Built>();
  #nearby: { readonly box: Box; readonly houses: readonly House[] } | undefined;

  constructor(hamlets: Hamlets, states: HouseStates) {
    this.#hamlets = hamlets;
    this.#states = states;
  }

  visit(reach: Reach, visit: PieceVisitor): void {
    for (const house of this.#touching(boxOfReach(reach))) {
      const { fixed, leaves } = this.#piecesOf(house);
      fixed.visit(reach, visit);
      for (const { name, pieces } of leaves)
        if (!this.#states.doors.isOpen(house, name)) pieces.visit(reach, visit);
    }
  }

  /** The house that has a wall, roof or other solid around a point. */
  around(point: Vec3): House | undefined {
    return this.#touching({ min: point, max: point }).find((house) =>
      isInSolids(house, this.#states.cellars.solidsOf(house), point),
    );
  }

  /** One step of a character asks several times about one place, and a town has hundreds of houses. */
  #touching(box: Box): House[] {
    if (!this.#nearby || !boxHolds(this.#nearby.box, box)) {
      const around = grown(box, NEARBY);
      this.#nearby = { box: around, houses: this.#hamlets.touching(around) };
    }
    return this.#nearby.houses.filter(({ bounds }) => boxesTouch(bounds, box));
  }

  #piecesOf(house: House): Built {
    const [known, solids] = [this.#built.get(house.id), this.#states.cellars.solidsOf(house)];
    if (known?.solids === solids) return known;
    const built = {
      solids,
      fixed: placed(solids, house),
      leaves: doorwaysOf(house.plan).map(({ name, leaf }) => ({ name, pieces: placed([leaf], house) })),
    };
    return keep(this.#built, house.id, built, HOUSES_KEPT);
  }
}

function placed(solids: readonly Solid[], house: House): Pieces {
  const corners: number[] = [];
  for (const solid of solids) {
    const own = cornersOf(solid).map((corner) => pointOfHouse(house, corner));
    for (const corner of BOX_CORNERS) corners.push(own[corner][0], own[corner][1], own[corner][2]);
  }
  return new Pieces(corners, { material: 'house', house });
}

/** A wedge is a box whose upper corners at one end have sunk to its foot. */
function cornersOf({ min, max, descends = [0, 0] }: Solid): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) => {
    const isSunk = descends[0] * (corner & 1 ? 1 : -1) + descends[1] * (corner & 4 ? 1 : -1) > 0;
    return perAxis((axis) => ((corner >> axis) & 1 && !(axis === 1 && isSunk) ? max : min)[axis]);
  });
}

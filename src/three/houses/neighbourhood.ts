import type { Vec3 } from '../../math/space.ts';
import { boxAround } from '../../math/space.ts';
import type { Hamlets } from '../../world/houses/hamlets.ts';
import type { Hamlet } from '../../world/houses/siting/hamlet.ts';
import { visitCells } from '../../world/planners/cells.ts';

/** The squares are listed again when the eye has moved, or the range has changed, by this many metres. */
const SLACK = 100;
/** Squares that come this near are planned at once, whatever the budget. */
const URGENT = 300;
const BUDGET_MS = 1;

interface Square {
  readonly x: number;
  readonly z: number;
  /** Metres from where it was listed to its nearest point. */
  readonly gap: number;
}

/** The hamlets around the eye. Planning one takes time, so distant ones are spread over frames, nearest first. */
export class Neighbourhood {
  /** Roughly from near to far. */
  readonly hamlets: Hamlet[] = [];

  readonly #source: Hamlets;
  readonly #known = new Map<string, Hamlet | undefined>();
  #squares: Square[] = [];
  #planned = 0;
  #listed = { x: Infinity, z: Infinity, range: 0 };

  constructor(source: Hamlets) {
    this.#source = source;
  }

  follow(eye: Vec3, range: number, isUnhurried: boolean): void {
    const { x, z, range: listed } = this.#listed;
    if (Math.abs(eye[0] - x) + Math.abs(eye[2] - z) + Math.abs(range - listed) > SLACK)
      this.#list(eye, range);
    const deadline = isUnhurried ? Infinity : performance.now() + BUDGET_MS;
    for (; this.#planned < this.#squares.length; this.#planned++) {
      const { x, z, gap } = this.#squares[this.#planned];
      if (gap > URGENT && performance.now() > deadline) break;
      const hamlet = this.#source.at(x, z);
      this.#known.set(`${x},${z}`, hamlet);
      if (hamlet) this.hamlets.push(hamlet);
    }
  }

  #list(eye: Vec3, range: number): void {
    const { spacing } = this.#source;
    const before = new Map(this.#known);
    const squares: Square[] = [];
    visitCells({ spacing, overhang: range + SLACK }, boxAround(eye, [0, 0, 0]), (x, z) => {
      const [dx, dz] = [x * spacing - eye[0], z * spacing - eye[2]].map((to) =>
        Math.max(Math.abs(to) - spacing / 2, 0),
      );
      const gap = Math.hypot(dx, dz);
      if (gap <= range + SLACK) squares.push({ x, z, gap });
    });
    this.#known.clear();
    this.hamlets.length = 0;
    this.#squares = [];
    for (const square of squares.sort((a, b) => a.gap - b.gap)) {
      const key = `${square.x},${square.z}`;
      const hamlet = before.get(key);
      if (hamlet) this.hamlets.push(hamlet);
      if (before.has(key)) this.#known.set(key, hamlet);
      else this.#squares.push(square);
    }
    this.#planned = 0;
    this.#listed = { x: eye[0], z: eye[2], range };
  }
}

import { type Box, distanceBetween, gapTo, type Vec3 } from '../../math/space.ts';

/** The lists are made anew when the eye has moved this many metres. */
const SLACK = 16;

/** Keeps short lists of the tiles around an eye, so that a pass that needs only those does not look at all. */
export class Nearby<Tile extends { readonly box: Box }> {
  readonly all: readonly Tile[];

  readonly #lists = new Map<number, readonly Tile[]>();
  #from: Vec3 = [0, 0, 0];

  constructor(all: readonly Tile[]) {
    this.all = all;
  }

  /** Those within some metres of the eye, and perhaps a few more, in their order. */
  within(metres: number, eye: Vec3): readonly Tile[] {
    if (distanceBetween(eye, this.#from) > SLACK) {
      this.#lists.clear();
      this.#from = [...eye];
    }
    const reach = Math.ceil(metres / SLACK + 1) * SLACK;
    const list = this.#lists.get(reach) ?? this.all.filter(({ box }) => gapTo(box, this.#from) <= reach);
    this.#lists.set(reach, list);
    return list;
  }
}

import type { CellId } from '../portals/cell-graph.ts';
import type { Lens } from '../sight.ts';
import type { Item } from './item.ts';
import type { Visit } from './visit.ts';

/** Puts a walk's turns into words, a line each: a kind and, after a tab, its payload. */
export class Transcript {
  readonly #print: (frame: string) => void;
  readonly #listGround: () => string[];
  /** Still to be printed, before the first of the land. */
  #ground: string[] = [];
  #lines: string[] = [];
  #frame = 0;

  /**
   * @param print Is given each frame's lines, once the frame is whole.
   * @param listGround Names the ground in sight, far to near.
   */
  constructor(print: (frame: string) => void, listGround: () => string[]) {
    this.#print = print;
    this.#listGround = listGround;
  }

  begin({ eye, viewProjection }: Lens, home: Visit | undefined, root: CellId | null, windows: number): void {
    const place = home ? nameOf(home, root) : 'outdoors';
    const forwardAndUp = [3, 7, 11, 1, 5, 9].map((at) => viewProjection[at]);
    this.#lines = [];
    this.turn('frame', this.#frame++);
    this.turn('pose', place, ...[...eye, ...forwardAndUp].map(bitsOf));
    if (!home) return;
    this.turn('inside', place);
    this.turn('flood', 'root', windows, ...home.flood.cells);
  }

  turn(kind: string, ...payload: (string | number)[]): void {
    // Names are users' text, which must not start a line or a field.
    const words = payload.join(' ').replace(/\p{Cc}/gu, ' ');
    this.#lines.push(words ? `${kind}\t${words}` : kind);
  }

  landscape(): void {
    this.turn('landscape');
    this.#ground = this.#listGround();
  }

  item(kind: string, { role, name, building, isTranslucent }: Item): void {
    if (role === 'sky') this.turn('sky');
    else if (!building || isTranslucent) {
      if (role === 'land') for (const ground of this.#ground.splice(0)) this.turn('ground', ground);
      this.turn(kind, name);
    }
  }

  apertures(kind: 'punch' | 'seal', visit: Visit, way: 'entrances' | 'exits'): void {
    const { flood, building } = visit;
    flood.eachCrossing(
      way,
      (_, __, ___, { index, isSeam }) => isSeam || this.turn(kind, building.id, 'portal', index >> 1),
      undefined,
    );
  }

  lookIn({ flood }: Visit): void {
    this.turn('flood', 'look-in', 0, ...flood.cells);
  }

  rooms(visit: Visit): void {
    const { flood, building, showsAll } = visit;
    const cells = showsAll ? building.graph.ids.filter((id) => id !== null) : flood.cells.toReversed();
    for (const cell of cells) {
      const views = Math.max(flood.viewsOf(cell).length, 1);
      for (let view = 0; view < views; view++) this.turn('room shell', nameOf(visit, cell));
    }
    for (const cell of cells) this.turn('room contents', nameOf(visit, cell));
  }

  end(): void {
    this.turn('end');
    this.#print(`${this.#lines.join('\n')}\n`);
  }
}

const nameOf = ({ building }: Visit, cell: CellId | null): string => `${building.id}/${cell}`;

function bitsOf(value: number): string {
  return new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16).padStart(16, '0');
}

// Gathers a plant's cards and tubes, in metres, and shades each by how deep in the plant it lies.
import { Box3, type Curve, Vector3 } from 'three/webgpu';
import { clamp, lerp } from '../../../math/space.ts';
import type { Shape } from './shape.ts';
import { SHEETS, type Sheet } from './sheets.ts';
import { Thicket } from './thicket.ts';

export const UP = new Vector3(0, 1, 0);

export interface Vertex {
  readonly position: Vector3;
  readonly coarse: Vector3;
  readonly normal: Vector3;
  readonly uv: readonly [number, number];
  readonly sheet: Sheet;
  readonly tone: number;
  readonly isLeaf: boolean;
}

/** A strip that shows one sheet of leaves. */
export interface Card {
  /** Points along its middle, from the sheet's foot to its top. */
  readonly spine: readonly Vector3[];
  /** From one of its sides to the other. */
  readonly across: Vector3;
  readonly sheet: Sheet;
  readonly tone?: number;
  /** What its size is multiplied by in the distance: 1 by default. With 0 it is detail, and shrinks away. */
  readonly afar?: number;
}

export interface Tube {
  readonly path: Curve<Vector3>;
  readonly radiusAt: (along: number) => number;
  /** The shares of its length at which it has rings. */
  readonly rings: readonly number[];
  readonly sides: number;
  readonly sheet: Sheet;
  /** Detail thins to nothing in the distance. */
  readonly isDetail?: boolean;
}

/** Metres of a trunk that one sheet of bark covers. */
const BARK_LENGTH = 1.4;
/** Less light gets through needles than through leaves. */
const THINNESS: Partial<Record<Sheet, number>> = { spruce: 0.4, fir: 0.4, pine: 0.5 };
/** The share of the sky that a spray's own tip, and the sprays around, leave to its foot. */
const SPRAY_FOOT = 0.55;

export class ShapeBuilder {
  readonly #vertices: Vertex[] = [];
  readonly #indices = { coarse: [] as number[], detail: [] as number[] };
  readonly #leaves: { middle: Vector3; area: number }[] = [];

  card({ spine, across, sheet, tone = 1, afar = 1 }: Card): void {
    const along = spine[spine.length - 1].clone().sub(spine[0]);
    const middle = spine[0].clone().addScaledVector(along, 0.5);
    const normal = across.clone().cross(along).normalize();
    this.#leaves.push({ middle, area: along.length() * across.length() });
    const rows = spine.map((point, row) =>
      [0, 1].map((side): Vertex => {
        const position = point.clone().addScaledVector(across, side - 0.5);
        const coarse = middle.clone().lerp(position, afar);
        return { position, coarse, normal, uv: [side, row / (spine.length - 1)], sheet, tone, isLeaf: true };
      }),
    );
    this.#grid(rows, afar === 0);
  }

  tube({ path, radiusAt, rings, sides, sheet, isDetail = false }: Tube): void {
    const length = path.getPoint(0).distanceTo(path.getPoint(1));
    const wraps = Math.ceil(radiusAt(0.2) * 7);
    const aside = new Vector3(0.83, 0.05, 0.55);
    const rows = rings.map((along) => {
      const [center, tangent] = [path.getPoint(along), path.getTangent(along)];
      aside.projectOnPlane(tangent).normalize();
      return Array.from({ length: sides + 1 }, (_, side): Vertex => {
        const normal = aside.clone().applyAxisAngle(tangent, (2 * Math.PI * side) / sides);
        const position = center.clone().addScaledVector(normal, radiusAt(along));
        const uv = [(wraps * side) / sides, (along * length) / BARK_LENGTH] as const;
        return { position, coarse: isDetail ? center : position, normal, uv, sheet, tone: 1, isLeaf: false };
      });
    });
    this.#grid(rows, isDetail);
  }

  triangle(corners: readonly Vertex[]): void {
    for (const corner of corners) this.#indices.coarse.push(this.#vertices.push(corner) - 1);
  }

  /** @param footShade The share of the sky that neighbours leave to the plant's foot. */
  finish(footShade: number): Shape {
    const vertices = this.#vertices;
    const bounds = new Box3().setFromPoints(vertices.map(({ position }) => position));
    const thicket = new Thicket(bounds);
    for (const { middle, area } of this.#leaves) thicket.add(middle, area);

    const top = vertices.reduce((most, { coarse }) => Math.max(most, coarse.y), bounds.max.y);
    const [position, coarse, normal, uv, look] = [3, 3, 3, 2, 4].map(
      (size) => new Float32Array(size * vertices.length),
    );
    const facing = new Vector3();
    vertices.forEach((vertex, index) => {
      const { sky, outwards } = thicket.exposureAt(vertex.position);
      facing.copy(vertex.normal);
      if (vertex.isLeaf) {
        // A card stands for many leaves, which as a whole face the way that the light comes in.
        const open = outwards.clone().addScaledVector(UP, 0.3).normalize();
        facing
          .multiplyScalar(0.55 * Math.sign(facing.dot(open)))
          .add(open)
          .normalize();
      }
      const shade = lerp(footShade, 1, clamp(vertex.position.y / (0.7 * top), 0, 1));
      vertex.position.toArray(position, 3 * index);
      vertex.coarse.toArray(coarse, 3 * index);
      facing.toArray(normal, 3 * index);
      uv.set(vertex.uv, 2 * index);
      look.set(
        [
          SHEETS.indexOf(vertex.sheet),
          (0.3 + 0.75 * sky) * shade * (vertex.isLeaf ? lerp(SPRAY_FOOT, 1.1, vertex.uv[1]) : 1),
          vertex.isLeaf ? (THINNESS[vertex.sheet] ?? 1) : 0,
          vertex.isLeaf ? vertex.tone : lerp(0.45, 1, sky),
        ],
        4 * index,
      );
    });
    return {
      position: position.map((metres) => metres / top),
      coarse: coarse.map((metres) => metres / top),
      normal,
      uv,
      look,
      indices: Uint32Array.from([...this.#indices.coarse, ...this.#indices.detail]),
      coarseCount: this.#indices.coarse.length,
    };
  }

  #grid(rows: readonly (readonly Vertex[])[], isDetail: boolean): void {
    const [first, width] = [this.#vertices.length, rows[0].length];
    const indices = this.#indices[isDetail ? 'detail' : 'coarse'];
    this.#vertices.push(...rows.flat());
    for (let at = first; at < this.#vertices.length - width; at++) {
      if ((at - first + 1) % width > 0)
        indices.push(at, at + 1, at + width + 1, at, at + width + 1, at + width);
    }
  }
}

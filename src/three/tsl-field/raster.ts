import { int, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Raster } from '../../field/raster.ts';
import type { Float } from './arithmetic.ts';
import { FloatTable } from './float-table.ts';

function catmullRom([a, b, c, d]: readonly Float[], t: Float): Float {
  const [chord, leaving, arriving] = [c.sub(b), c.sub(a).mul(0.5), d.sub(b).mul(0.5)];
  const cubic = leaving.sub(chord).add(arriving.sub(chord));
  const quadratic = chord.sub(leaving).sub(cubic);
  return b.add(t.mul(leaving.add(t.mul(quadratic.add(t.mul(cubic)))))).toVar();
}

/** A raster on the GPU, read through the same surface as in `field/raster.ts`. */
export class TslRaster {
  readonly #size: Raster['size'];
  readonly #table: FloatTable;

  constructor({ size, values }: Raster) {
    this.#size = size;
    this.#table = new FloatTable(values.length / 4);
    this.#table.write(values);
  }

  get bytes(): number {
    return this.#table.bytes;
  }

  /** The value at `position`, which counts cells from the sample at `cell`. */
  sample(cell: Node<'vec2'>, position: Node<'vec2'>): Float {
    const [width, depth] = this.#size;
    const corner = cell.add(position.floor()).toVar();
    const fraction = position.sub(position.floor()).toVar();
    const through = (first: Float, count: number, t: Float, read: (index: Node<'int'>) => Float): Float =>
      catmullRom(
        [-1, 0, 1, 2].map((step) => read(int(first.add(step).clamp(0, count - 1)).toVar())),
        t,
      );
    return through(corner.y, depth, fraction.y, (row) =>
      through(corner.x, width, fraction.x, (column) => this.#valueAt(row.mul(width).add(column).toVar())),
    );
  }

  dispose(): void {
    this.#table.dispose();
  }

  #valueAt(index: Node<'int'>): Float {
    const isLane = vec4(index.bitAnd(int(3)).toFloat())
      .sub(vec4(0, 1, 2, 3))
      .abs()
      .oneMinus()
      .max(0);
    return this.#table
      .at(index.shiftRight(int(2)))
      .dot(isLane)
      .toVar();
  }
}

// Paints the map's canvas: sheets and roofs. Right is +X and down is +Z.
import type { ZoomTransform } from 'd3-zoom';
import { create } from '../ui/page.ts';
import type { Sheet } from './sheet.ts';

/** Older sheets stay under the newest, so that a pan or a zoom out uncovers something. */
const MOST_SHEETS = 4;
const INK = '#15171a';
const ROOF = '#d6683a';

export class Chart {
  readonly #context: CanvasRenderingContext2D;
  #sheets: { sheet: Sheet; picture: HTMLCanvasElement }[] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
  }

  add(sheet: Sheet): void {
    const { data, width } = sheet;
    const picture = create('canvas', { width, height: width });
    picture.getContext('2d')?.putImageData(new ImageData(data, width), 0, 0);
    const sameLevel = this.#sheets.filter((each) => each.sheet.cut === sheet.cut);
    this.#sheets = [...sameLevel, { sheet, picture }].slice(-MOST_SHEETS);
  }

  clear(): void {
    this.#sheets = [];
  }

  /** `view` takes metres to CSS pixels, of which the canvas is `width` by `height`. */
  paint(view: ZoomTransform, [width, height]: readonly number[]): void {
    const context = this.#context;
    // Setting its size also clears it.
    context.canvas.width = width * devicePixelRatio;
    context.canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineJoin = 'round';
    for (const { sheet, picture } of this.#sheets) {
      const { center, span } = sheet;
      const [left, top] = view.apply([center[0] - span / 2, center[2] - span / 2]);
      context.drawImage(picture, left, top, span * view.k, span * view.k);
    }
    this.#paintRoofs(view);
  }

  #paintRoofs(view: ZoomTransform): void {
    const path = new Path2D();
    for (const corners of this.#sheets.at(-1)?.sheet.roofs ?? []) {
      for (const [index, [x, , z]] of corners.entries())
        path[index ? 'lineTo' : 'moveTo'](...view.apply([x, z]));
      path.closePath();
    }
    // Each room is widened by its walls, so that those of a house join.
    this.#stroke(path, INK, view.k + 2);
    this.#stroke(path, ROOF, view.k + 0.5);
    this.#context.fillStyle = ROOF;
    this.#context.fill(path);
  }

  #stroke(path: Path2D, strokeStyle: string, lineWidth: number): void {
    Object.assign(this.#context, { strokeStyle, lineWidth }).stroke(path);
  }
}

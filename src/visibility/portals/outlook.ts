import type { Box, Vec3 } from '../../math/space.ts';
import { enlarged } from '../enlarged.ts';
import type { Lens, Sight } from '../sight.ts';
import { type View, Views } from './views.ts';

/** The outdoors as seen through some views: the whole screen, or a room's windows. */
export class Outlook implements Sight {
  eye: Vec3 = [0, 0, 0];
  viewProjection: ArrayLike<number> = [];
  nearReach = 0;
  pixelsPerRadian = 0;
  readonly bounds: [number, number, number, number] = [0, 0, 0, 0];

  /** Holds `windows`, which are the first `windowCount` of that list. */
  readonly views = new Views();
  readonly windows: View[] = [];
  windowCount = 0;

  /** Four numbers for each plane through the eye and an edge of a window, and where each window's planes end. */
  #planes = new Float64Array(64);
  readonly #ends: number[] = [];

  get seesLandscape(): boolean {
    return this.windowCount > 0;
  }

  /** Starts again from another camera, with no window. */
  close({ eye, viewProjection, nearReach, pixelsPerRadian }: Lens): this {
    this.eye = eye;
    this.viewProjection = viewProjection;
    this.nearReach = nearReach;
    this.pixelsPerRadian = pixelsPerRadian;
    this.views.clear();
    this.windowCount = 0;
    this.bounds.fill(1, 0, 2).fill(-1, 2);
    return this;
  }

  openScreen(): this {
    this.#add(this.views.rectangle(-1, -1, 1, 1));
    return this;
  }

  openWindow(from: Views, view: View): void {
    this.#add(this.views.copy(from, view));
  }

  mayShow({ min, max }: Box): boolean {
    const planes = this.#planes;
    for (let window = 0, at = 0; window < this.windowCount; at = this.#ends[window++]) {
      const end = this.#ends[window];
      for (; at < end; at += 4) {
        const x = planes[at];
        const y = planes[at + 1];
        const z = planes[at + 2];
        const most = x * (x > 0 ? max : min)[0] + y * (y > 0 ? max : min)[1] + z * (z > 0 ? max : min)[2];
        if (most + planes[at + 3] < 0) break;
      }
      if (at === end) return true;
    }
    return false;
  }

  #add(view: View): void {
    const { views, bounds } = this;
    const count = views.cornerCount(view);
    let at = this.windowCount === 0 ? 0 : this.#ends[this.windowCount - 1];
    const needed = at + 4 * (count + 1);
    if (needed > this.#planes.length) this.#planes = enlarged(this.#planes, needed);
    // A large box behind the eye can touch every side of a view.
    at = this.#addPlane(at, 0, 0, 1);
    for (let to = 0, from = count - 1; to < count; from = to++) {
      const x = views.xOf(view, from);
      const y = views.yOf(view, from);
      const dx = views.xOf(view, to) - x;
      const dy = views.yOf(view, to) - y;
      if (Views.isEdge(dx, dy)) at = this.#addPlane(at, -dy, dx, dy * x - dx * y);
      bounds[0] = Math.min(bounds[0], x);
      bounds[1] = Math.min(bounds[1], y);
      bounds[2] = Math.max(bounds[2], x);
      bounds[3] = Math.max(bounds[3], y);
    }
    this.windows[this.windowCount] = view;
    this.#ends[this.windowCount++] = at;
  }

  /** Writes the plane in the world on which `x·byX + y·byY + w·byW` is zero in clip space. */
  #addPlane(at: number, byX: number, byY: number, byW: number): number {
    const matrix = this.viewProjection;
    for (let i = 0; i < 4; i++) {
      this.#planes[at + i] = byX * matrix[4 * i] + byY * matrix[4 * i + 1] + byW * matrix[4 * i + 3];
    }
    return at + 4;
  }
}

/** A box as six numbers: its lower corner, then its upper. Caves measure in voxels, so that faces meet exactly. */
export type Extent = number[];

/** Whether two boxes share more than a face. */
export function overlap(a: Extent, b: Extent): boolean {
  return a[0] < b[3] && a[1] < b[4] && a[2] < b[5] && b[0] < a[3] && b[1] < a[4] && b[2] < a[5];
}

/** Whether they share any point. */
export function touch(a: Extent, b: Extent): boolean {
  return a[0] <= b[3] && a[1] <= b[4] && a[2] <= b[5] && b[0] <= a[3] && b[1] <= a[4] && b[2] <= a[5];
}

export function encloses(a: Extent, b: Extent): boolean {
  return a[0] <= b[0] && a[1] <= b[1] && a[2] <= b[2] && b[3] <= a[3] && b[4] <= a[4] && b[5] <= a[5];
}

/** A box that has grown by `margin` on every side, as far as it stays within `limits`. */
export function grownWithin(box: Extent, margin: number, limits: Extent): Extent {
  return [
    Math.max(box[0] - margin, limits[0]),
    Math.max(box[1] - margin, limits[1]),
    Math.max(box[2] - margin, limits[2]),
    Math.min(box[3] + margin, limits[3]),
    Math.min(box[4] + margin, limits[4]),
    Math.min(box[5] + margin, limits[5]),
  ];
}

/** A box with other limits along one axis. */
export function spanning(box: Extent, axis: number, low: number, high: number): Extent {
  const copy = [box[0], box[1], box[2], box[3], box[4], box[5]];
  copy[axis] = low;
  copy[axis + 3] = high;
  return copy;
}

/** One of a box's faces: twice the axis, and one more for the upper side. */
export function faceOf(box: Extent, face: number): Extent {
  const axis = face >> 1;
  const at = box[face & 1 ? axis + 3 : axis];
  return spanning(box, axis, at, at);
}

export function cubeAt(x: number, y: number, z: number, size: number): Extent {
  return [x, y, z, x + size, y + size, z + size];
}

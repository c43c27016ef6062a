/** A chunk that is one square of `cells`² quads, 2 m across, facing +Z. `tilt` bends its normals, to tell it apart. */
export function tile(origin, cells = 1, tilt = 0) {
  const side = cells + 1;
  const corners = Array.from({ length: side ** 2 }, (_, i) => [i % side, Math.floor(i / side)]);
  const quads = corners.flatMap(([x, y], i) =>
    x < cells && y < cells ? [i, i + 1, i + side, i + 1, i + side + 1, i + side] : [],
  );
  // Whole 127ths, which the pool stores exactly.
  const normal = [tilt, 100 - tilt, 60].map((value) => value / 127);
  return {
    origin,
    positions: new Float32Array(corners.flatMap(([x, y]) => [(2 * x) / cells, (2 * y) / cells, 0])),
    normals: new Float32Array(corners.flatMap(() => normal)),
    indices: new Uint16Array(quads),
    materials: new Uint8Array(corners.flatMap(() => [255, 0, 0, 0, 0, 0, 0, 0])),
    daylight: new Uint8Array(corners.length).fill(255),
  };
}

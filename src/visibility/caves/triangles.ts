// Places a point among the triangles of one block of a chunk. They, and not the field, decide what a picture shows.
import type { Vec3 } from '../../math/space.ts';
import { firstCornerOf } from '../../mesh/air.ts';
import type { ChartedMesh } from './body.ts';

/** No more than the metres from a point to the nearest triangle, or than `limit`. */
export function clearanceFrom(mesh: ChartedMesh, block: number, point: Vec3, limit: number): number {
  const { origin, positions: p, indices } = mesh;
  const x = point[0] - origin[0];
  const y = point[1] - origin[1];
  const z = point[2] - origin[2];
  let least = limit * limit;
  for (
    let corner = firstCornerOf(mesh.air, block), end = firstCornerOf(mesh.air, block + 1);
    corner < end;
    corner += 3
  ) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const gapZ = gapTo(z, p[a + 2], p[b + 2], p[c + 2]);
    if (gapZ * gapZ >= least) continue;
    const toBox = gapTo(x, p[a], p[b], p[c]) ** 2 + gapTo(y, p[a + 1], p[b + 1], p[c + 1]) ** 2 + gapZ * gapZ;
    if (toBox >= least) continue;

    const nx = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    const ny = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    const nz = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
    const height = nx * (x - p[a]) + ny * (y - p[a + 1]) + nz * (z - p[a + 2]);
    const toPlane = (height * height) / (nx * nx + ny * ny + nz * nz) || 0;
    least = Math.min(least, Math.max(toBox, toPlane));
  }
  return Math.sqrt(least);
}

function gapTo(at: number, a: number, b: number, c: number): number {
  if (at < a) return at < b && at < c ? Math.min(a, b, c) - at : 0;
  return at > b && at > c ? at - Math.max(a, b, c) : 0;
}

/** Rays may not slip between two triangles. */
const EDGE_SLACK = 1e-9;

/**
 * The first corner of a triangle that borders the same air as a point of the block, or -1 if the point is in rock. It
 * sends a ray at one triangle, and sees which side of the surface that meets first (Möller and Trumbore's test).
 */
export function cornerFacing(mesh: ChartedMesh, block: number, point: Vec3): number {
  const { origin, positions: p, indices } = mesh;
  const x = point[0] - origin[0];
  const y = point[1] - origin[1];
  const z = point[2] - origin[2];
  const dx = aimAlong(0, mesh, block) - x;
  const dy = aimAlong(1, mesh, block) - y;
  const dz = aimAlong(2, mesh, block) - z;
  let nearest = Infinity;
  let found = -1;
  for (
    let corner = firstCornerOf(mesh.air, block), end = firstCornerOf(mesh.air, block + 1);
    corner < end;
    corner += 3
  ) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const ux = p[b] - p[a];
    const uy = p[b + 1] - p[a + 1];
    const uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a];
    const vy = p[c + 1] - p[a + 1];
    const vz = p[c + 2] - p[a + 2];
    const sx = x - p[a];
    const sy = y - p[a + 1];
    const sz = z - p[a + 2];
    const hx = dy * vz - dz * vy;
    const hy = dz * vx - dx * vz;
    const hz = dx * vy - dy * vx;
    const facing = ux * hx + uy * hy + uz * hz;
    const u = (sx * hx + sy * hy + sz * hz) / facing;
    if (!(u >= -EDGE_SLACK && u <= 1 + EDGE_SLACK)) continue;
    const qx = sy * uz - sz * uy;
    const qy = sz * ux - sx * uz;
    const qz = sx * uy - sy * ux;
    const v = (dx * qx + dy * qy + dz * qz) / facing;
    const distance = (vx * qx + vy * qy + vz * qz) / facing;
    if (v < -EDGE_SLACK || u + v > 1 + EDGE_SLACK || distance < 0 || distance >= nearest) continue;
    nearest = distance;
    found = facing > 0 ? corner : -1;
  }
  return found;
}

/** A point of the first triangle. Its uneven weights keep the ray off the edges of a regular mesh. */
function aimAlong(axis: number, mesh: ChartedMesh, block: number): number {
  const { positions, indices } = mesh;
  const first = firstCornerOf(mesh.air, block);
  return (
    0.31 * positions[3 * indices[first] + axis] +
    0.277 * positions[3 * indices[first + 1] + axis] +
    0.413 * positions[3 * indices[first + 2] + axis]
  );
}

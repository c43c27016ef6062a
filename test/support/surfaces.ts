// Questions about sets of raw triangles, answered by brute force.
import { rimOf } from './weld.ts';

/** The heights at which a vertical line meets the triangles, from the top down. */
export function heightsUnder(meshes, x, z) {
  const heights = [];
  for (const mesh of meshes) {
    const { origin, positions: p, indices } = mesh;
    const [u, v] = [x - origin[0], z - origin[2]];
    if (u < 0 || v < 0 || Math.max(u, v) > extentOf(mesh)) continue;
    for (let i = 0; i < indices.length; i += 3) {
      const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
      const side = (from, to) => (p[from] - u) * (p[to + 2] - v) - (p[to] - u) * (p[from + 2] - v);
      const [wa, wb, wc] = [side(b, c), side(c, a), side(a, b)];
      if ((wa > 0 && wb > 0 && wc > 0) || (wa < 0 && wb < 0 && wc < 0)) {
        heights.push(origin[1] + (wa * p[a + 1] + wb * p[b + 1] + wc * p[c + 1]) / (wa + wb + wc));
      }
    }
  }
  return heights.sort((a, b) => b - a);
}

const extents = new WeakMap();

function extentOf(mesh) {
  if (!extents.has(mesh))
    extents.set(
      mesh,
      mesh.positions.reduce((most, at) => Math.max(most, at), 0),
    );
  return extents.get(mesh);
}

/** One end of each edge that has no opposite, when vertices are joined only where they are exactly equal. */
export function openEdges(meshes) {
  const rim = meshes.flatMap(rimOf);
  const edges = new Set(rim.map(([edge]) => edge));
  return rim
    .filter(([, opposite]) => !edges.has(opposite))
    .map(([edge]) => edge.split(' ')[0].split(',').map(Number));
}

/** The connected pieces of some meshes, each as the Y of its vertices' normals. */
export function piecesOf(meshes) {
  const leaders = new Map();
  const leaderOf = (name) => {
    while (leaders.get(name) !== name) {
      leaders.set(name, leaders.get(leaders.get(name)));
      name = leaders.get(name);
    }
    return name;
  };
  const rises = new Map();
  for (const { origin, positions, normals, indices } of meshes) {
    const names = Array.from({ length: positions.length / 3 }, (_, vertex) => {
      const name = origin.map((at, axis) => at + positions[3 * vertex + axis]).join();
      if (!leaders.has(name)) leaders.set(name, name);
      rises.set(name, normals[3 * vertex + 1]);
      return name;
    });
    indices.forEach((vertex, i) => {
      if (i % 3 > 0) leaders.set(leaderOf(names[vertex]), leaderOf(names[indices[i - 1]]));
    });
  }
  const pieces = new Map();
  for (const [name, rise] of rises) {
    const leader = leaderOf(name);
    if (!pieces.has(leader)) pieces.set(leader, []);
    pieces.get(leader).push(rise);
  }
  return [...pieces.values()];
}

// A viewer may draw any level beside any other, so a tile cannot be stitched to its neighbours. Instead its ground
// turns into the rock at each border, in the border's plane, and that strip fills the gap between two levels.
import { AXES, type Box, clamp, perAxis, type Vec3 } from '../../math/space.ts';
import { ON_FACE, type Surface } from '../../mesh/chunk.ts';
import { copyOf } from './meshes.ts';
import type { Plan, Tile } from './plan.ts';
import { type Edge, edgesIn, type Face, facesOf } from './rims.ts';

/** A skirt is this many of its own cells deep, or this many of its coarsest neighbour's. */
const SKIRT_CELLS = { own: 4, neighbour: 2 };
/** Where rock is thin, a skirt crosses this share of it, and so stays out of the cave behind. */
const SHARE_OF_WALL = 0.9;

interface RimEdge extends Edge {
  /** For each end, the direction of its hem. */
  readonly inwards: readonly Vec3[];
}

/** The skirts of a tile's ground, along each of its faces that is inside the box of the bake. */
export function skirtsOf<M extends Surface>(ground: readonly M[], plan: Plan, tile: Tile): M[] {
  const [box, whole, cell] = [plan.boxOf(tile), plan.box, plan.cellOf(tile.level)];
  const faces = facesOf(plan, tile);
  const isCorner = (point: Vec3): boolean =>
    faces.filter(({ axis, at }) => axis !== 1 && Math.abs(point[axis] - at) < ON_FACE * cell).length > 1;

  return faces.flatMap((face) => {
    const rims = ground.map((mesh) => rimOf(mesh, face, cell, isCorner));
    const wholeRim = rims.flat();
    const least = SKIRT_CELLS.own * cell;
    const most = face.axis === 1 ? 0 : SKIRT_CELLS.neighbour * plan.coarsestCellBeside(tile, face.at);
    // A vertex belongs to two edges, perhaps of two chunks, and takes the shorter of their depths.
    const hems = new Map<string, { depth: number; inwards: Vec3 }>();
    for (const edge of wholeRim) {
      const room = most > least ? SHARE_OF_WALL * roomBehind(edge, wholeRim, face, least) : 0;
      for (const [end, point] of edge.ends.entries()) {
        const inwards = edge.inwards[end];
        const depth = Math.min(
          hems.get(`${point}`)?.depth ?? SHARE_OF_WALL * wallAlong(point, inwards, wholeRim, face, cell),
          // The rim says nothing of what lies beyond the tile.
          Math.max(least, Math.min(most, room, metresWithin(box, point, inwards))),
        );
        hems.set(`${point}`, { depth, inwards });
      }
    }
    const hemOf = (point: Vec3): Vec3 => {
      const { depth, inwards } = hems.get(`${point}`) as { depth: number; inwards: Vec3 };
      return perAxis((axis) => clamp(point[axis] + depth * inwards[axis], whole.min[axis], whole.max[axis]));
    };
    return ground.flatMap((mesh, index) =>
      rims[index].length > 0 ? [skirtOf(mesh, rims[index], hemOf)] : [],
    );
  });
}

/** Each vertex of the rim comes twice: where it is, and at the hem. */
function skirtOf<M extends Surface>(mesh: M, rim: readonly RimEdge[], hemOf: (point: Vec3) => Vec3): M {
  const vertices = [...new Set(rim.flatMap((edge) => edge.vertices))];
  const skirt = copyOf(mesh, [...vertices, ...vertices]);
  const { origin, positions } = skirt;
  for (let at = 3 * vertices.length; at < positions.length; at += 3) {
    const hem = hemOf(perAxis((axis) => origin[axis] + positions[at + axis]));
    for (const axis of AXES) positions[at + axis] = hem[axis] - origin[axis];
  }
  const indices = rim.flatMap((edge) => {
    const [from, to] = edge.vertices.map((vertex) => vertices.indexOf(vertex));
    return [to, from, from + vertices.length, to, from + vertices.length, to + vertices.length];
  });
  return { ...skirt, indices: new Uint32Array(indices) };
}

function rimOf(mesh: Surface, face: Face, cell: number, isCorner: (point: Vec3) => boolean): RimEdge[] {
  return edgesIn(mesh, face, cell).map((edge) => ({
    ...edge,
    inwards: edge.normals.map((normal, end) => intoRock(normal, face, isCorner(edge.ends[end]))),
  }));
}

/** A direction in a face. It is upright wherever that will do, so that the skirts of two faces meet at a corner. */
function intoRock(normal: Vec3, face: Face, isCorner: boolean): Vec3 {
  if (face.axis !== 1 && (isCorner || Math.abs(normal[1]) > 0.5)) return [0, normal[1] < 0 ? 1 : -1, 0];
  const [x, y, z] = perAxis((axis) => (axis === face.axis ? 0 : -normal[axis]));
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  return [x / length, y / length, z / length];
}

/** Measures places in a face from a ray in it. */
function rulerOf(
  point: Vec3,
  direction: Vec3,
  { axis }: Face,
): Record<'aside' | 'ahead', (place: Vec3) => number> {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  return {
    aside: (place) => (place[u] - point[u]) * direction[v] - (place[v] - point[v]) * direction[u],
    ahead: (place) => (place[u] - point[u]) * direction[u] + (place[v] - point[v]) * direction[v],
  };
}

/** Metres from a point of the rim, along a direction in its face, to where the rim is next met. */
function wallAlong(point: Vec3, direction: Vec3, rim: readonly RimEdge[], face: Face, cell: number): number {
  const { aside, ahead } = rulerOf(point, direction, face);
  let nearest = Infinity;
  for (const { ends } of rim) {
    const from = aside(ends[0]);
    const to = aside(ends[1]);
    if (from * to > 0 || from === to) continue;
    const metres = (ahead(ends[0]) * to - ahead(ends[1]) * from) / (to - from);
    if (metres > ON_FACE * cell && metres < nearest) nearest = metres;
  }
  return nearest;
}

/** Metres to the nearest of the rim, past `least`, between an edge's two rays. Long ones can part around a passage. */
function roomBehind({ ends, inwards }: RimEdge, rim: readonly RimEdge[], face: Face, least: number): number {
  const [first, second] = ends.map((point, end) => rulerOf(point, inwards[end], face));
  let nearest = Infinity;
  for (const { ends } of rim) {
    if (first.aside(ends[0]) * second.aside(ends[0]) >= 0) continue;
    const metres = Math.min(first.ahead(ends[0]), second.ahead(ends[0]));
    if (metres > least) nearest = Math.min(nearest, metres);
  }
  return nearest;
}

/** How far a ray goes before it leaves a box. */
function metresWithin({ min, max }: Box, point: Vec3, direction: Vec3): number {
  const exits = AXES.filter((axis) => direction[axis] !== 0).map(
    (axis) => ((direction[axis] > 0 ? max : min)[axis] - point[axis]) / direction[axis],
  );
  return Math.min(...exits);
}

// A passage that a tile's children have, and its own cells miss, would end in a hole where a finer neighbour meets it.
// So the tile walls it off, in the plane of the border. Beside a neighbour of its own level the wall lies in rock.
import {
  AXES,
  type Box,
  boxesTouch,
  boxOver,
  clamp,
  grown,
  middleOf,
  perAxis,
  sizeOf,
  type Vec3,
} from '../../math/space.ts';
import type { Surface } from '../../mesh/chunk.ts';
import { copyOf } from './meshes.ts';
import type { Plan, Tile } from './plan.ts';
import { type Edge, edgesIn, type Face, facesOf } from './rims.ts';

/** Cells across the widest outline that is taken for a passage's. */
const WIDEST = 8;
/** Cells by which a wall reaches into the rock around its passage. */
const OVERLAP = 1 / 8;

/** An edge, and the mesh that it is of. */
type Stroke<M> = Edge & { readonly mesh: M };

/** The walls of a tile, from its own ground and its children's. */
export function plugsOf<M extends Surface>(
  own: readonly M[],
  finer: readonly M[],
  plan: Plan,
  tile: Tile,
): M[] {
  const [box, cell] = [plan.boxOf(tile), plan.cellOf(tile.level)];
  return facesOf(plan, tile).flatMap((face) => {
    const ownRim = own.flatMap((mesh) => edgesIn(mesh, face, cell)).map(({ ends }) => boxOver(ends));
    const strokes = finer.flatMap((mesh) => edgesIn(mesh, face, cell / 2).map((edge) => ({ ...edge, mesh })));
    return outlinesOf(strokes).flatMap((outline) => {
      const extent = boxOver(outline.flatMap(({ ends }) => ends));
      const isNarrow = Math.max(...sizeOf(extent)) <= WIDEST * cell;
      const wall = grown(extent, OVERLAP * cell);
      // Where the tile has some of the passage, its skirt covers the rest.
      const isMissed =
        isNarrow && holdsAir(outline, extent) && !ownRim.some((edge) => boxesTouch(edge, wall));
      return isMissed ? [wallOf(outline[0], wall, face, box)] : [];
    });
  });
}

/** Sorts edges into those that join end to end. */
function outlinesOf<M>(strokes: readonly Stroke<M>[]): Stroke<M>[][] {
  const byEnd = new Map<string, Stroke<M>[]>();
  for (const stroke of strokes)
    for (const end of stroke.ends) byEnd.set(`${end}`, [...(byEnd.get(`${end}`) ?? []), stroke]);
  const left = new Set(strokes);
  const outlines: Stroke<M>[][] = [];
  for (const first of left) {
    const outline = [first];
    left.delete(first);
    for (const { ends } of outline)
      outline.push(...ends.flatMap((end) => byEnd.get(`${end}`) ?? []).filter((next) => left.delete(next)));
    outlines.push(outline);
  }
  return outlines;
}

/** Normals point into the air, so those of a passage point to its middle, and those of a pillar away. */
function holdsAir(outline: readonly Edge[], extent: Box): boolean {
  const middle = middleOf(extent);
  let inwards = 0;
  for (const { ends, normals } of outline)
    for (const axis of AXES) inwards += normals[0][axis] * (middle[axis] - ends[0][axis]);
  return inwards > 0;
}

/** A rectangle in a face, seen from outside the tile, with the material and light of a stroke. */
function wallOf<M extends Surface>({ mesh, vertices }: Stroke<M>, extent: Box, face: Face, within: Box): M {
  const { min, max } = extent;
  const cornerOf = (first: Vec3, second: Vec3): Vec3 =>
    perAxis((axis) => {
      const along = axis === face.axis ? face.at : (axis === (face.axis + 1) % 3 ? first : second)[axis];
      return clamp(along, within.min[axis], within.max[axis]) - mesh.origin[axis];
    });
  const corners = [cornerOf(min, min), cornerOf(max, min), cornerOf(max, max), cornerOf(min, max)];
  const normal = perAxis((axis) => (axis === face.axis ? face.outwards : 0));
  return {
    ...copyOf(
      mesh,
      corners.map(() => vertices[0]),
    ),
    positions: new Float32Array(corners.flat()),
    normals: new Float32Array(corners.flatMap(() => normal)),
    indices: new Uint32Array(face.outwards > 0 ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]),
  };
}

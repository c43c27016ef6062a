// Finds the cells on either side of a portal, and makes their volumes meet at it.
import { Box3, type Object3D, Plane, Ray, Vector3 } from 'three/webgpu';
import { type PortalMark, refuse } from './marks.ts';
import type { Outline, Volume } from './shapes.ts';

/** Each cell's volumes, by its id. */
export type Cells = ReadonlyMap<string, Volume[]>;

/** Metres of wall that may lie between a portal and a cell. */
export const THICKEST_WALL = 1.5;
/** Metres by which a cell may reach through a portal. */
const OVERLAP = 0.5;
/** Less than this, in metres, is neither a gap nor an overlap. */
const FLUSH = 1e-4;

/** Where a ray that leaves the portal runs through a volume. `entry` is negative if it starts inside. */
interface Crossing {
  readonly id: string;
  readonly volume: Volume;
  readonly entry: number;
  readonly exit: number;
}

/**
 * Returns the cell in front of a portal and the one behind it; null is the outdoors. Artists end a room at its
 * wall and put the portal anywhere in the doorway, so each cell is lengthened or cut to the portal's plane: an eye
 * in the doorway would otherwise be in the wrong cell.
 */
export function join(
  node: Object3D,
  { between }: PortalMark,
  outline: Outline,
  cells: Cells,
): [string | null, string | null] {
  const { corners, plane } = outline;
  const middle = corners.reduce((sum, corner) => sum.add(corner), new Vector3()).divideScalar(corners.length);
  const candidates = [...cells].filter(([id]) => between?.includes(id) ?? true);
  const sides = [plane, plane.clone().negate()].map((facing) => {
    const nearest = nearestCrossing(new Ray(middle, facing.normal), candidates);
    return { facing, crossing: nearest && (between || nearest.entry <= THICKEST_WALL) ? nearest : undefined };
  });
  const [front, back] = sides.map(({ crossing }) => crossing?.id ?? null);
  const inner = sides.find(({ crossing }) => crossing && (front === back || crossing.entry < -OVERLAP));
  if (inner)
    refuse(node, `is a portal inside the cell "${inner.crossing?.id}"; move it to where that cell ends`);
  const missed = between?.find((id) => id !== null && id !== front && id !== back);
  if (missed) refuse(node, `is a portal to "${missed}", but its middle does not face that cell`);
  if (front === back) refuse(node, `is a portal that faces no cell within ${THICKEST_WALL} m`);

  for (const { facing, crossing } of sides) {
    if (!crossing) continue;
    const { id, volume, entry, exit } = crossing;
    if (entry < -FLUSH) volume.planes.push(facing.clone().negate());
    // On into the cell a little, since its wall may stand askew.
    if (entry > FLUSH) cells.get(id)?.push(prism(outline, facing, Math.min(entry + 0.3, exit)));
  }
  return [front, back];
}

function nearestCrossing(ray: Ray, cells: [string, Volume[]][]): Crossing | undefined {
  let nearest: Crossing | undefined;
  for (const [id, volumes] of cells) {
    for (const volume of volumes) {
      let [entry, exit] = [-Infinity, Infinity];
      for (const plane of volume.planes) {
        const [height, rate] = [plane.distanceToPoint(ray.origin), plane.normal.dot(ray.direction)];
        if (rate > 1e-9) exit = Math.min(exit, -height / rate);
        else if (rate < -1e-9) entry = Math.max(entry, -height / rate);
        else if (height > FLUSH) exit = -Infinity;
      }
      const isAhead = entry < exit && entry + exit >= 0;
      if (isAhead && entry < (nearest?.entry ?? Infinity)) nearest = { id, volume, entry, exit };
    }
  }
  return nearest;
}

/** The space that an outline sweeps on its way `depth` metres to the front of `facing`. */
function prism({ corners, plane }: Outline, facing: Plane, depth: number): Volume {
  const sweep = facing.normal.clone().multiplyScalar(depth);
  const rims = corners.map((corner, i) => {
    const edge = corners[(i + 1) % corners.length].clone().sub(corner);
    return new Plane().setFromNormalAndCoplanarPoint(edge.cross(plane.normal).normalize(), corner);
  });
  return {
    planes: [...rims, facing.clone().negate(), facing.clone().translate(sweep)],
    bounds: new Box3().setFromPoints(corners.flatMap((corner) => [corner, corner.clone().add(sweep)])),
  };
}

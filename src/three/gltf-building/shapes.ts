// Turns helper meshes into convex volumes and polygons, whatever their winding and however exporters split them.
import { ConvexHull } from 'three/addons/math/ConvexHull.js';
import { Box3, type Matrix4, type Mesh, type Object3D, Plane, Triangle, Vector3 } from 'three/webgpu';
import { MAX_PORTAL_VERTICES } from '../../visibility/portals/cell-graph.ts';
import { meshesOf, refuse } from './marks.ts';

/** The space behind all of some planes. */
export interface Volume {
  readonly planes: Plane[];
  readonly bounds: Box3;
}

/** Convex and flat. Its corners run counter-clockwise as seen from the front of its plane. */
export interface Outline {
  readonly corners: Vector3[];
  readonly plane: Plane;
}

/** Gives the matrix from a node's own space to the building's, in metres. */
export type Placer = (node: Object3D) => Matrix4;

/** Metres by which a shape may miss being flat or convex, as one that was placed by eye does. */
export const TOLERANCE = 0.03;
/** Vertices this close, in metres, are one. */
const WELD = 0.001;
const MAX_HELPER_TRIANGLES = 10_000;
const MAX_VOLUME_FACES = 128;

/** Calls `visit` with each of a mesh's triangles, in one object that it reuses, until that returns true. */
export function someTriangle(mesh: Mesh, matrix: Matrix4, visit: (triangle: Triangle) => unknown): boolean {
  const { index, attributes } = mesh.geometry;
  const triangle = new Triangle();
  const corners = [triangle.a, triangle.b, triangle.c];
  for (let first = 0; first < 3 * triangleCount(mesh); first += 3) {
    for (let i = 0; i < 3; i++)
      corners[i]
        .fromBufferAttribute(attributes.position, index?.getX(first + i) ?? first + i)
        .applyMatrix4(matrix);
    if (visit(triangle) === true) return true;
  }
  return false;
}

function triangleCount({ geometry: { index, attributes } }: Mesh): number {
  return Math.floor(((index ?? attributes.position)?.count ?? 0) / 3);
}

/** A volume for each loose piece of a node's mesh. A missing face does no harm. */
export function volumesOf(node: Object3D, place: Placer): Volume[] {
  return piecesOf(node, place).map(({ points, triangles }) => {
    if (isFlat(points, mainPlane(triangles))) refuse(node, 'is a cell, but is flat; it must fill its room');
    const planes: Plane[] = [];
    const volume = { planes, bounds: new Box3().setFromPoints(points) };
    for (const { normal, constant } of new ConvexHull().setFromPoints(points).faces) {
      const isNew = planes.every((plane) => plane.normal.dot(normal) < 1 - 1e-8);
      if (isNew && normal.lengthSq() > 0) planes.push(new Plane(normal, -constant));
      if (planes.length > MAX_VOLUME_FACES) refuse(node, `is a cell with over ${MAX_VOLUME_FACES} faces`);
    }
    const middle = new Vector3();
    if (triangles.some((triangle) => heightOver(volume, triangle.getMidpoint(middle)) < -TOLERANCE))
      refuse(node, 'is a cell, but is not convex; build it of several convex objects with the same name');
    return volume;
  });
}

/** An outline for each loose piece of a node's mesh. */
export function outlinesOf(node: Object3D, place: Placer): Outline[] {
  const pieces = piecesOf(node, place);
  if (pieces.length === 0) refuse(node, 'is a portal, but has no face');
  return pieces.map(({ points, triangles }) => {
    const plane = mainPlane(triangles);
    if (!isFlat(points, plane)) refuse(node, 'is a portal, but is not flat; make it of a plane');
    const corners = wrap(
      points.map((point) => plane.projectPoint(point, new Vector3())),
      plane.normal,
    );
    if (corners.length < 3) refuse(node, 'is a portal, but has no area');
    if (corners.length > MAX_PORTAL_VERTICES)
      refuse(node, `is a portal with ${corners.length} corners; it may have ${MAX_PORTAL_VERTICES}`);
    const fan = corners.slice(2).map((corner, i) => new Triangle(corners[0], corners[i + 1], corner));
    if (areaOf(triangles) < 0.97 * areaOf(fan))
      refuse(node, 'is a portal, but is not convex; let it reach into the wall, or make two of it');
    return { corners, plane };
  });
}

/** Negative inside a volume, by the distance to its nearest face. */
export function heightOver({ planes }: Volume, point: Vector3): number {
  return planes.reduce((height, plane) => Math.max(height, plane.distanceToPoint(point)), -Infinity);
}

const areaOf = (triangles: Triangle[]): number => triangles.reduce((sum, each) => sum + each.getArea(), 0);

function mainPlane(triangles: Triangle[]): Plane {
  return triangles.reduce((a, b) => (b.getArea() > a.getArea() ? b : a)).getPlane(new Plane());
}

function isFlat(points: Vector3[], plane: Plane): boolean {
  return points.every((point) => Math.abs(plane.distanceToPoint(point)) <= TOLERANCE);
}

/** The corners of the convex polygon around points in a plane, by Andrew's monotone chain. */
function wrap(points: Vector3[], normal: Vector3): Vector3[] {
  // An odd direction, so that the points of no straight edge tie in the order.
  const along = new Vector3(0.5377, 0.8622, 0.3188).cross(normal);
  const sorted = points.toSorted((a, b) => a.dot(along) - b.dot(along));
  const bulge = (from: Vector3, via: Vector3, to: Vector3): number =>
    via.clone().sub(from).cross(to.clone().sub(from).normalize()).dot(normal);
  const half = (ordered: Vector3[]): Vector3[] => {
    const chain: Vector3[] = [];
    for (const point of ordered) {
      while (chain.length > 1 && bulge(chain[chain.length - 2], chain[chain.length - 1], point) < WELD)
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.toReversed())];
}

interface Piece {
  readonly points: Vector3[];
  readonly triangles: Triangle[];
}

/** The parts of a node's mesh that share no corner, such as windows that were joined into one object. */
function piecesOf(node: Object3D, place: Placer): Piece[] {
  const meshes = meshesOf(node);
  const count = meshes.reduce((sum, mesh) => sum + triangleCount(mesh), 0);
  if (count > MAX_HELPER_TRIANGLES)
    refuse(node, `marks a cell or a portal with ${count} triangles; it may have ${MAX_HELPER_TRIANGLES}`);

  const welded = new Map<string, Vector3>();
  const trianglesAt = new Map<Vector3, Triangle[]>();
  const weld = (point: Vector3): Vector3 => {
    if (!Number.isFinite(point.lengthSq())) refuse(node, 'has a vertex or a transform that is not a number');
    const key = point.clone().divideScalar(WELD).round().toArray().join();
    if (!welded.has(key)) welded.set(key, point.clone());
    return welded.get(key) as Vector3;
  };
  for (const mesh of meshes) {
    someTriangle(mesh, place(mesh), ({ a, b, c }) => {
      const corners = [weld(a), weld(b), weld(c)];
      const triangle = new Triangle(...corners);
      if (triangle.getArea() < WELD ** 2) return;
      for (const corner of corners)
        trianglesAt.get(corner)?.push(triangle) ?? trianglesAt.set(corner, [triangle]);
    });
  }

  const pieces: Piece[] = [];
  for (const start of trianglesAt.keys()) {
    const [points, triangles] = [new Set([start]), new Set<Triangle>()];
    for (const point of points) {
      for (const triangle of trianglesAt.get(point) as Triangle[]) {
        triangles.add(triangle);
        points.add(triangle.a).add(triangle.b).add(triangle.c);
      }
      trianglesAt.delete(point);
    }
    pieces.push({ points: [...points], triangles: [...triangles] });
  }
  return pieces;
}

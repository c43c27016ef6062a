// Where a mesh is seen from, when nothing but its place says so.
import { type Box3, type Matrix4, type Mesh, Vector3 } from 'three/webgpu';
import { type Cells, THICKEST_WALL } from './joins.ts';
import { heightOver, someTriangle, TOLERANCE, type Volume } from './shapes.ts';

/** A mesh with more than this share of its area on a cell's faces may be a wall, which shows from both sides. */
const LINING_SHARE = 0.25;

/**
 * What stands within one room is seen only from there. All else is shell, and is also seen from each room that it
 * comes near, since one mesh often holds the walls' inner faces with their outer ones.
 */
export function cellsShowing(mesh: Mesh, matrix: Matrix4, bounds: Box3, cells: Cells): (string | null)[] {
  const surroundings = bounds.clone().expandByScalar(THICKEST_WALL);
  const near = [...cells].filter(([, volumes]) =>
    volumes.some((each) => each.bounds.intersectsBox(surroundings)),
  );
  const home = near.find(([, volumes]) => standsIn(mesh, matrix, volumes));
  return home ? [home[0]] : [null, ...near.map(([id]) => id)];
}

function standsIn(mesh: Mesh, matrix: Matrix4, volumes: Volume[]): boolean {
  const heightAt = (point: Vector3): number =>
    volumes.reduce((least, volume) => Math.min(least, heightOver(volume, point)), Infinity);
  const middle = new Vector3();
  let [area, liningArea] = [0, 0];
  const reachesOut = someTriangle(mesh, matrix, (triangle) => {
    const height = heightAt(triangle.getMidpoint(middle));
    area += triangle.getArea();
    if (height > -TOLERANCE) liningArea += triangle.getArea();
    return Math.max(height, heightAt(triangle.a), heightAt(triangle.b), heightAt(triangle.c)) > TOLERANCE;
  });
  return !reachesOut && liningArea <= LINING_SHARE * area;
}

// Poses in a level of convex cells, and the cells that rays from them reach. It shares no code with the flood.
import { existsSync, readFileSync } from 'node:fs';
import { PerspectiveCamera, Plane, Ray, Vector3 } from 'three';

const levelFile = `${process.env.KARST_TEST_ASSETS}/levels/lqdm13.json`;
/** A real level, full of loops, if the outside test data is there. */
export const realLevel = existsSync(levelFile) ? JSON.parse(readFileSync(levelFile, 'utf8')) : undefined;

export function cameraAt(eye, target) {
  const camera = new PerspectiveCamera(60, 16 / 9, 0.1, 1000);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const viewProjection = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).elements;
  return { camera, eye, viewProjection };
}

/** Each cell's portals, with planes that face it. */
export function exitsOf({ portals }) {
  const exits = new Map();
  for (const { cells, polygon } of portals) {
    for (const side of [0, 1]) {
      const points = (side ? polygon.toReversed() : polygon).map((point) => new Vector3(...point));
      const normal = points.reduce(
        (sum, point, i) => sum.add(point.clone().cross(points[(i + 1) % points.length])),
        new Vector3(),
      );
      const plane = new Plane().setFromNormalAndCoplanarPoint(normal.normalize(), points[0]);
      exits.set(cells[side], [...(exits.get(cells[side]) ?? []), { to: cells[1 - side], points, plane }]);
    }
  }
  return exits;
}

/** A pose in the middle of each cell that has a middle, looking a way of its own. */
export function posesIn(exits) {
  return [...exits].flatMap(([cell, own], index) => {
    const points = own.flatMap(({ points }) => points);
    const middle = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
    if (own.some(({ plane }) => plane.distanceToPoint(middle) < 0.01)) return [];
    const way = new Vector3(Math.sin(2.4 * index), 0.5 * Math.sin(0.7 * index), Math.cos(2.4 * index));
    return { cell, ...cameraAt(middle.toArray(), way.add(middle).toArray()) };
  });
}

/** The chain of cells that each ray of a grid over the screen passes through. */
export function rayChains(exits, { cell, camera }, columns, rows) {
  const [hit, edge, toHit] = [new Vector3(), new Vector3(), new Vector3()];
  const crosses = (ray, { plane, points }) =>
    plane.normal.dot(ray.direction) < 0 &&
    ray.intersectPlane(plane, hit) &&
    points.every(
      (point, i) =>
        edge
          .subVectors(points[(i + 1) % points.length], point)
          .cross(toHit.subVectors(hit, point))
          .dot(plane.normal) > 0,
    );

  return Array.from({ length: columns * rows }, (_, pixel) => {
    const through = new Vector3(
      (2 * ((pixel % columns) + 0.37)) / columns - 1,
      (2 * (Math.floor(pixel / columns) + 0.61)) / rows - 1,
      0.5,
    );
    const ray = new Ray(camera.position, through.unproject(camera).sub(camera.position).normalize());
    const chain = [];
    for (let at = cell; at !== undefined; at = exits.get(at).find((exit) => crosses(ray, exit))?.to)
      chain.push(at);
    return chain;
  });
}

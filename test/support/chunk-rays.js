// Casts rays at chunks' triangles with three.js's own tests, and knows nothing of cells or portals.
import { Box3, Ray, Triangle, Vector3 } from 'three';

const BUNDLE = 3 * 24;
const [a, b, c, hit] = Array.from({ length: 4 }, () => new Vector3());

function cornerOf({ origin, positions, indices }, corner, out) {
  const at = 3 * indices[corner];
  return out.set(origin[0] + positions[at], origin[1] + positions[at + 1], origin[2] + positions[at + 2]);
}

function bundlesOf(mesh) {
  return Array.from({ length: Math.ceil(mesh.indices.length / BUNDLE) }, (_, i) => {
    const bundle = { box: new Box3(), from: i * BUNDLE, to: Math.min((i + 1) * BUNDLE, mesh.indices.length) };
    for (let corner = bundle.from; corner < bundle.to; corner++)
      bundle.box.expandByPoint(cornerOf(mesh, corner, a));
    return bundle;
  });
}

/** Gives a function from a ray to `{ chunk, corner, point, distance, isFront }`, for the first triangle in its way. */
export function rayCasterOver(chunks) {
  const targets = [...chunks].map((chunk) => ({
    chunk,
    box: new Box3().setFromArray(chunk.mesh.positions).translate(new Vector3(...chunk.mesh.origin)),
  }));
  return (origin, direction) => {
    const ray = new Ray(origin, direction);
    const met = targets
      .filter(({ box }) => ray.intersectsBox(box))
      .map((target) => ({ target, gap: target.box.distanceToPoint(origin) }))
      .sort((first, second) => first.gap - second.gap);
    let best;
    for (const { target, gap } of met) {
      if (gap > best?.distance) break;
      const { chunk } = target;
      target.bundles ??= bundlesOf(chunk.mesh);
      for (const { box, from, to } of target.bundles) {
        if (!ray.intersectsBox(box)) continue;
        for (let corner = from; corner < to; corner += 3) {
          cornerOf(chunk.mesh, corner, a);
          cornerOf(chunk.mesh, corner + 1, b);
          cornerOf(chunk.mesh, corner + 2, c);
          if (!ray.intersectTriangle(a, b, c, false, hit)) continue;
          const distance = hit.distanceTo(origin);
          if (distance >= best?.distance) continue;
          best = {
            chunk,
            corner,
            point: hit.clone(),
            distance,
            isFront: Triangle.isFrontFacing(a, b, c, direction),
          };
        }
      }
    }
    return best;
  };
}

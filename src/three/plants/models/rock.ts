import { IcosahedronGeometry, Triangle, Vector3 } from 'three/webgpu';
import { ShapeBuilder, type Vertex } from './builder.ts';
import type { Random } from './random.ts';
import type { Shape } from './shape.ts';

const FACETS = 17;
const STRETCH = new Vector3(1.35, 0.95, 1.05);

/** A ball with facets knocked off it, half sunk, so that it sits as well on a slope as on the level. */
export function breakRock(detail: number, sheetsPerMetre: number, random: Random): Shape {
  const facets = Array.from({ length: FACETS }, () => ({
    normal: random.direction(),
    depth: random.between(0.5, 0.85),
  }));
  const surfaceAlong = (direction: Vector3): Vector3 => {
    // A smooth minimum over the facets weathers their edges.
    const nearness = facets.reduce(
      (sum, { normal, depth }) => sum + Math.max(direction.dot(normal) / depth, 0) ** 36,
      1,
    );
    return direction
      .clone()
      .multiplyScalar(nearness ** (-1 / 36))
      .multiply(STRETCH);
  };

  const builder = new ShapeBuilder();
  const ball = new IcosahedronGeometry(1, detail).getAttribute('position');
  for (let first = 0; first < ball.count; first += 3) {
    const directions = [0, 1, 2].map((corner) => new Vector3().fromBufferAttribute(ball, first + corner));
    const corners = directions.map(surfaceAlong);
    const flat = new Triangle(...corners).getNormal(new Vector3());
    const leanings = flat.toArray().map(Math.abs);
    const axis = leanings.indexOf(Math.max(...leanings));
    builder.triangle(
      corners.map((corner, index): Vertex => {
        const [u, v] = [1, 2].map((next) => corner.getComponent((axis + next) % 3) * sheetsPerMetre);
        const aside = new Vector3(0.6, 0.48, 0.64).cross(directions[index]).setLength(0.05);
        const around = [aside, directions[index].clone().cross(aside)].map((step) =>
          surfaceAlong(step.add(directions[index]).normalize()),
        );
        const normal = new Triangle(corner, ...around).getNormal(new Vector3());
        const position = corner.clone().setY(corner.y + 0.12);
        return { position, coarse: position, normal, uv: [u, v], sheet: 'granite', tone: 1, isLeaf: false };
      }),
    );
  }
  return builder.finish(0.55);
}

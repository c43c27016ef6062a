import fc from 'fast-check';
import { Box3, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { SnappedCascade, SUNWARD_REACH, SunFrame } from './cascades.ts';

const vector = (size) =>
  fc
    .tuple(...new Array(3).fill(fc.integer({ min: -1000, max: 1000 })))
    .map((parts) => new Vector3(...parts).multiplyScalar(size / 1000));
const sun = vector(1).map((toSun) => toSun.setY(Math.abs(toSun.y) + 0.01).normalize());

function cascadeFor(toSun, eye) {
  const frame = new SunFrame();
  const cascade = new SnappedCascade(0, 20, frame);
  const move = (toSun, eye) => {
    frame.aim(toSun);
    cascade.follow(eye, 256);
  };
  move(toSun, eye);
  /** A point's place on the map, in texels. */
  const texelOf = (point) =>
    [frame.right, frame.up].map((axis) => point.clone().sub(cascade.center).dot(axis) / cascade.texelMetres);
  return { cascade, move, texelOf };
}

const offWhole = (texels) => Math.abs(texels - Math.round(texels));

test('whatever lies between the ball and the sun may cast, and what lies well aside or behind may not', () => {
  const distance = fc.integer({ min: 0, max: SUNWARD_REACH });
  fc.assert(
    fc.property(sun, vector(1e7), vector(30), distance, vector(10), (toSun, eye, offset, sunward, size) => {
      const { cascade } = cascadeFor(toSun, eye);
      const corner = offset.clone().clampLength(0, 20).add(eye).addScaledVector(toSun, sunward);
      const box = new Box3().setFromPoints([corner, corner.clone().add(size)]);
      const mayCast = ({ min, max }) => cascade.mayCast({ min: min.toArray(), max: max.toArray() });
      expect(mayCast(box)).toBe(true);
      const aside = new Vector3(toSun.y, -toSun.x, 0).setLength(100);
      expect(mayCast(box.clone().translate(aside))).toBe(false);
      expect(mayCast(box.translate(toSun.clone().multiplyScalar(-100 - sunward)))).toBe(false);
    }),
  );
});

test('a map moves by whole texels, and hardly at all under a creeping sun, anywhere in the world', () => {
  fc.assert(
    fc.property(sun, vector(1e7), vector(5), (toSun, eye, step) => {
      const { move, texelOf } = cascadeFor(toSun, eye);
      const before = texelOf(eye);
      move(toSun, eye.clone().add(step));
      for (const [axis, texels] of texelOf(eye).entries())
        expect(offWhole(texels - before[axis])).toBeLessThan(1e-4);
      move(toSun, eye);
      move(
        toSun
          .clone()
          .setX(toSun.x + 1e-4)
          .normalize(),
        eye,
      );
      for (const [axis, texels] of texelOf(eye).entries())
        expect(offWhole(texels - before[axis])).toBeLessThan(0.01);
    }),
  );
});

import fc from 'fast-check';

const metres = (min: number, max: number) => fc.integer({ min: 20 * min, max: 20 * max }).map((n) => n / 20);

/** Digs and fills of every shape, within `reach` metres of a point. Many have faces that lie on the lattice. */
export function anyEdit(around: readonly number[], reach: number, largest = 4) {
  const place = fc
    .tuple(...around.map(() => metres(-reach, reach)))
    .map((offset) => offset.map((along, axis) => around[axis] + along));
  const [op, radius] = [fc.constantFrom('dig', 'fill'), metres(0.25, largest)];
  const shaped = (shape: string, keys: object) =>
    fc.record({ op, shape: fc.constant(shape), ...keys }, { noNullPrototype: true });
  return fc.oneof(
    shaped('sphere', { center: place, radius }),
    shaped('box', { center: place, size: fc.tuple(radius, radius, radius) }),
    shaped('capsule', { from: place, to: place, radius }),
  );
}

export const dig = (center: readonly number[], radius: number) => ({
  op: 'dig',
  shape: 'sphere',
  center,
  radius,
});
export const fill = (center: readonly number[], radius: number) => ({ ...dig(center, radius), op: 'fill' });

// Random graphs and tables that between them use every node, with awkward numbers as often as pleasant ones.
import fc from 'fast-check';
import { field } from '../../src/field/builders.ts';

const real = (min, max) => fc.integer({ min: 0, max: 9973 }).map((n) => min + ((max - min) * n) / 9973);
const triple = (each) => fc.tuple(each, each, each);

const constant = fc.oneof(
  { weight: 6, arbitrary: real(-8, 8) },
  { weight: 2, arbitrary: fc.constantFrom(0, 1, -1, 0.5) },
  { weight: 1, arbitrary: fc.constantFrom(1e36, -1e30, 1e-44, 3e9) },
);

const NOISES = ['fbm2', 'fbm3', 'ridged2', 'ridged3', 'cellular2', 'cellular3'];
const noise = fc
  .record({
    kind: fc.constantFrom(...NOISES),
    wavelength: fc.constantFrom(0.3, 3, 17, 90, 2000),
    stretch: fc.constantFrom(1, 1, 0.2),
    octaves: fc.integer({ min: 1, max: 3 }),
    salt: fc.constantFrom('', 'other'),
  })
  .map(({ kind, octaves, ...options }) =>
    field[kind](kind.startsWith('cell') ? options : { ...options, octaves }),
  );

const ball = (item) => field.length(item.x, item.z, item.y).sub(item.value(0));
const ITEM_SHAPES = [
  ball,
  (item) => field.length(item.x, item.z).sub(item.value(1)),
  (item) => ball(item).add(field.fbm3({ wavelength: 5, octaves: 1 }).mul(item.value(1))),
  (item) => ball(item).warp({ y: item.value(1) }),
  // Not a distance at all: the crop must keep pruning exact even so.
  (item) => item.x.mul(item.y).mul(0.01).sub(3),
];

const METHODS = [
  ...['add', 'sub', 'mul', 'div', 'min', 'max'].map((name) => (a, b) => a[name](b)),
  ...['abs', 'sqrt', 'floor', 'fract', 'neg', 'square'].map((name) => (a) => a[name]()),
  (a, b) => a.smoothMin(b, 3),
  (a, b) => a.smoothMax(b, 0.25),
  (a) => a.clamp(-0.5, 2),
  (a) => a.smoothstep(0.3, -0.2),
  (a, b, c) => a.smoothstep(b, c.add(0.5).abs()),
  (a, b, c) => a.mix(b, c),
  (a, b) => a.mul(b.smoothstep(0, 0.1)),
  (a, b, c) => a.warp({ x: b, y: c, z: b }),
  (a, b) => a.warp({ x: b.mul(5), y: 2 }),
  (a, b, c) => field.stripes2({ wavelength: 30 }, { x: a, z: b, lead: c }),
  (a) => field.stripes2({ wavelength: 9 }, { x: a.clamp(-1, 1), z: 0.7 }),
];

/** A place to look at: the origin, or as far from it as players go. */
const places = fc.constantFrom([0, 0, 0], [0, 0, 0], [1e7, 300, -1e7], [-999_000_000, -5e6, 123_456.7]);

const near = (place, reach) =>
  triple(real(-reach, reach)).map((by) => by.map((each, axis) => each + place[axis]));

/** Each operation reads earlier results, so that graphs share nodes as real ones do. */
function graphAround(place) {
  const leaf = fc.oneof(
    { weight: 4, arbitrary: noise },
    constant.map(field.constant),
    fc.constantFrom(0, 1, 2).map((axis) => [field.x, field.y, field.z][axis].sub(place[axis])),
    fc.constantFrom(field.x, field.y, field.raster('map')),
    fc.record({ center: near(place, 20), radius: real(0, 12) }).map(field.sphere),
    fc.record({ center: near(place, 20), size: triple(real(0, 20)) }).map(field.box),
    fc.record({ from: near(place, 20), to: near(place, 20), radius: real(0, 5) }).map(field.capsule),
    fc
      .record({
        table: fc.constant('items'),
        distance: fc.constantFrom(...ITEM_SHAPES),
        reach: fc.constantFrom(0, 2, 9),
        blend: fc.constantFrom(0, 3),
        dimensions: fc.constantFrom(2, 3),
      })
      .map(field.list),
  );
  const operation = fc.tuple(fc.constantFrom(...METHODS), fc.nat(), fc.nat(), fc.boolean());
  return fc
    .tuple(fc.array(leaf, { minLength: 2, maxLength: 5 }), fc.array(operation, { maxLength: 9, size: 'max' }))
    .map(([fields, operations]) => {
      const built = [...fields];
      for (const [method, b, c, swap] of operations) {
        const pair = [built.at(-1), built[b % built.length]];
        built.push(method(...(swap ? pair.reverse() : pair), built[c % built.length]));
      }
      return built.at(-1);
    });
}

function tablesAround(place) {
  const item = fc.record({
    id: fc.integer(),
    center: near(place, 30),
    extent: triple(real(1, 8)),
    values: fc.tuple(real(1, 8), real(-2, 4)),
  });
  return fc.record({
    items: fc.uniqueArray(item, { selector: ({ id }) => id, maxLength: 12, size: 'max' }),
    map: fc.array(real(-9, 9), { minLength: 30, maxLength: 30 }).map((values) => ({
      origin: [place[0] - 9, place[2] - 7],
      spacing: [4, 3.3],
      size: [6, 5],
      values,
    })),
  });
}

/** A graph, its options, and a small grid somewhere interesting. */
export const scenes = places.chain((place) =>
  fc.record({
    graph: graphAround(place),
    options: fc.record({ seed: fc.oneof(fc.integer(), fc.string()), tables: tablesAround(place) }),
    grid: fc.record({
      origin: fc.oneof(near(place, 25), fc.constant(place)),
      step: fc.constantFrom(0.01, 0.3, 0.5, 2, 37),
      size: triple(fc.integer({ min: 1, max: 6 })),
    }),
  }),
);

export function pointsOf({ origin, step, size }) {
  return Array.from({ length: size[0] * size[1] * size[2] }, (_, i) =>
    [i % size[0], Math.floor(i / size[0]) % size[1], Math.floor(i / (size[0] * size[1]))].map(
      (index, axis) => origin[axis] + index * step,
    ),
  );
}

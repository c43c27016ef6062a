import { openWorld, presets } from 'karst';
import { Daylight } from '../dist/world/daylight/daylight.js';
import { percentile, race, time } from './support/measure.js';
import { unitOfWork } from './support/simplex.js';

const PLACES = [
  ['valley, open land', 'valley', (world, [x, , z]) => world.groundBelow([x - 400, 5000, z + 400]).point],
  ['valley, around a mouth', 'valley', (world) => world.landmarks({ kind: 'mouth' })[0].position],
  ['valley, underground', 'valley', (world) => world.landmarks({ kind: 'landing' })[1].position],
  ['surface', 'surface', (_, spawn) => spawn],
  ['islands', 'islands', (_, spawn) => spawn],
];

/** Milliseconds for each level-0 chunk with a surface within 64 m of a point: in all, and for its daylight. */
function meshAround(world, point) {
  const { light } = Daylight.prototype;
  let lighting = 0;
  Daylight.prototype.light = function (...args) {
    const start = performance.now();
    const lit = light.apply(this, args);
    lighting = performance.now() - start;
    return lit;
  };
  const [x, y, z] = point.map((metres) => Math.round(metres / 16) - 4);
  const chunks = Array.from({ length: 512 }, (_, i) => {
    lighting = 0;
    const whole = time(() =>
      world.meshChunk({ x: x + ((i >> 3) & 7), y: y + (i & 7), z: z + (i >> 6), level: 0 }),
    );
    return { whole, lighting };
  });
  Daylight.prototype.light = light;
  return chunks.filter((chunk) => chunk.lighting > 0);
}

/** What daylight adds to a chunk, in units. */
export default function bench() {
  return PLACES.map(([place, preset, find]) => {
    // The first seed only warms the engine up.
    const [, ...runs] = [0, 1, 2].map((seed) => {
      const world = openWorld(presets[preset], { seed });
      return meshAround(world, find(world, world.spawn()));
    });
    const { unit } = race({ unit: unitOfWork }, { rounds: 15, warmUpMs: 50 });
    const costs = runs.flat().map(({ lighting }) => lighting / unit);
    const rest = runs.flat().map(({ whole, lighting }) => (whole - lighting) / unit);
    const [median, p95, restMedian] = [
      percentile(costs, 0.5),
      percentile(costs, 0.95),
      percentile(rest, 0.5),
    ].map((units) => +units.toPrecision(2));
    return { place, median, p95, 'the rest of the chunk, median': restMedian };
  });
}

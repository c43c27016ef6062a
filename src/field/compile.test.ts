import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { KarstError } from '../math/error.ts';
import { boxAround } from '../math/space.ts';
import { field } from './builders.ts';
import { compileField } from './compile.ts';
import { programOf } from './program.ts';
import { COLUMN } from './tape.ts';

const grid = { origin: [-8, -8, -8], step: 1, size: [17, 17, 17] };
const balls = field.list({
  table: 'balls',
  reach: 4,
  distance: (item) => field.length(item.x, item.z, item.y).sub(item.value(0)),
});
const ball = (id, center) => ({ id, center, extent: [2, 2, 2], values: [2] });

afterEach(() => vi.restoreAllMocks());

describe('the compiler', () => {
  const hills = () => field.fbm2({ wavelength: 50, octaves: 3 }).mul(9);
  const stepsOf = (fields, op) => {
    const { layout, instructions } = programOf(fields);
    return layout.steps.filter(({ root }) => instructions[root].op === op);
  };

  test('evaluates equal subgraphs once, across outputs, and those that ignore Y once a column', () => {
    const steps = stepsOf({ a: field.y.sub(hills()), b: hills().mul(field.y) }, 'noise2');
    expect(steps.map(({ stage }) => stage)).toEqual([COLUMN, COLUMN, COLUMN]);
  });

  test('shares 3D noise along the grid unless a warp varies with Y', () => {
    const noise = field.fbm3({ wavelength: 20, octaves: 1 });
    const isShared = (graph) => stepsOf({ graph }, 'noise3')[0].isShared;
    expect([noise, noise.warp({ x: hills(), y: 3 }), noise.warp({ x: field.y })].map(isShared)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('compiles once for any number of seeds and tables', () => {
    const compiles = vi.spyOn(WebAssembly, 'Module');
    const open = (seed) =>
      compileField(balls.add(hills()), { seed, tables: { balls: [ball(seed, [seed, 0, 0])] } });
    const values = [1, 2, 3].map((seed) => open(seed).density(0, 0, 0));
    expect(new Set(values).size).toBe(3);
    // An empty module only asks whether WebAssembly is allowed.
    expect(compiles.mock.calls.filter(([bytes]) => bytes.length > 8)).toHaveLength(1);
  });

  test('takes a long chain of shapes', () => {
    let union = field.y;
    for (let i = 0; i < 1200; i++) union = union.min(field.sphere({ center: [3 * i, 10, 0], radius: 1 }));
    expect(compileField(union.toJSON()).density(3 * 777, 10, 0)).toBe(-1);
  });
});

describe('outputs and tables', () => {
  test('each output gives what it gives alone', () => {
    const noise = field.fbm3({ wavelength: 9 });
    const fields = {
      first: noise.add(field.y),
      second: noise.abs(),
      flat: field.x,
      still: field.constant(3),
    };
    const together = compileField(fields, { seed: 2 });
    const out = Object.fromEntries(Object.keys(fields).map((name) => [name, new Float32Array(400)]));
    const points = Array.from({ length: 1200 }, (_, i) => (i * 7.3) % 50);
    together.samplePoints(points, out);
    for (const [name, graph] of Object.entries(fields)) {
      const alone = compileField(graph, { seed: 2 });
      expect(together.sampleGrid(grid, undefined, name)).toEqual(alone.sampleGrid(grid));
      expect(together.density(1, 2, 3, name)).toBe(alone.density(1, 2, 3));
      expect(out[name]).toEqual(out[name].map((_, i) => alone.density(...points.slice(3 * i, 3 * i + 3))));
    }
  });

  test('a replaced table shows at once', () => {
    const flat = (height, side) => ({
      origin: [0, 0],
      spacing: [1, 1],
      size: [side, side],
      values: new Float32Array(side * side).fill(height),
    });
    const compiled = compileField(balls.add(field.raster('map')), {
      tables: { balls: [], map: flat(10, 2) },
    });
    expect(compiled.density(0, 0, 0)).toBe(14);
    compiled.setTable('balls', [ball(0, [0, 0, 0])]);
    expect(compiled.density(0, 0, 0)).toBe(8);
    compiled.setTable('map', flat(20, 900));
    expect(compiled.density(0, 0, 0)).toBe(18);
  });

  test('no call changes what a later one gives', () => {
    const hills = field.fbm3({ wavelength: 300, octaves: 2 }).mul(40).add(field.y);
    const fields = { density: hills.min(balls), other: field.x.abs().sub(30).max(field.z) };
    const within = (metres) =>
      fc.tuple(...[0, 1, 2].map(() => fc.noBias(fc.integer({ min: -metres, max: metres }))));
    const [used, plain] = [true, false].map((prune) =>
      compileField(fields, { prune, tables: { balls: [] } }),
    );
    const calls = fc.constantFrom('density', 'other', 'both', 'grid', 'table');
    for (const [call, at, reach, isExpected] of fc.sample(
      fc.tuple(calls, within(24), within(24), fc.boolean()),
      1000,
    )) {
      const far = at.map((along, axis) => along + reach[axis]);
      const ask = (compiled) => {
        const out = { density: new Float32Array(2), ...(call === 'both' && { other: new Float32Array(2) }) };
        if (call === 'grid') compiled.sampleGrid({ origin: far, step: 1, size: [2, 2, 2] });
        if (call === 'table') compiled.setTable('balls', [ball(0, far)]);
        if (call === 'other') return compiled.density(...at, 'other');
        compiled.samplePoints([...at, ...far], out);
        return [out, compiled.density(...far)];
      };
      if (isExpected) used.expect(boxAround(at, [8, 8, 8]));
      expect(ask(used)).toEqual(ask(plain));
    }
  });

  test('what is kept for a place is dropped after many others, and after a few if it is large', () => {
    const isKept = (items, placesBetween) => {
      const near = vi.fn(() => Array.from({ length: items }, (_, id) => ball(id, [1, 1, 1])));
      const compiled = compileField(balls, { tables: { balls: { near } } });
      for (let place = 0; place <= placesBetween; place++) compiled.density(32 * place, 0, 0);
      near.mockClear();
      compiled.density(0, 0, 0);
      return near.mock.calls.length === 0;
    };
    expect([isKept(1, 500), isKept(1, 600), isKept(1100, 40)]).toEqual([true, false, false]);
  });

  test('a source is never asked about more than its span, and gives the same as its whole list', () => {
    const all = Array.from({ length: 400 }, (_, i) => ball(i, [(i % 20) * 21, 0, Math.floor(i / 20) * 21]));
    const near = vi.fn(() => all);
    const [planned, listed] = [{ near, maxSpan: 60 }, all].map((table) =>
      compileField(balls, { tables: { balls: table } }),
    );
    const wide = { origin: [0, -1, 0], step: 10, size: [45, 2, 45] };
    expect(planned.sampleGrid(wide)).toEqual(listed.sampleGrid(wide));
    const density = new Float32Array(2);
    planned.samplePoints([0, 0, 0, 399, 1, 399], { density });
    expect([...density]).toEqual([-2, -1]);
    expect(planned.bounds({ min: [0, 0, 0], max: [400, 1, 400] })[0]).toBeLessThan(-2);
    expect(
      Math.max(...near.mock.calls.map(([{ min, max }]) => Math.max(max[0] - min[0], max[2] - min[2]))),
    ).toBeLessThanOrEqual(60 + 2 * 4);
  });

  test('a list behind a closed gate is not consulted', () => {
    const near = vi.fn(() => []);
    const gated = compileField(field.y.mix(balls, field.y.smoothstep(50, 60)), {
      tables: { balls: { near } },
    });
    gated.sampleGrid(grid);
    expect(near).not.toHaveBeenCalled();
    gated.density(0, 55, 0);
    expect(near).toHaveBeenCalled();
  });

  test('sampling leaves the rest of a longer array alone', () => {
    const out = new Float32Array(9).fill(7);
    compileField(field.x).sampleGrid({ origin: [1, 0, 0], step: 1, size: [3, 2, 1] }, out);
    expect([...out]).toEqual([1, 2, 3, 1, 2, 3, 7, 7, 7]);
  });
});

describe('bad input gets a message that names it', () => {
  const plane = compileField(field.y);
  const repeat = (times, change) =>
    Array(times)
      .fill()
      .reduce(change, field.fbm3({ wavelength: 5, octaves: 1 }));
  const json = (...nodes) => compileField({ nodes });

  test.each([
    [
      () => field.fbm3({ wavelenght: 9 }),
      /field.fbm3 has an unknown key "wavelenght"; did you mean "wavelength"/,
    ],
    [() => field.fbm2({ wavelength: -3 }), /field.fbm2.wavelength is -3; it must be a number from 0.001/],
    [
      () => field.fbm2({ wavelength: 9, octaves: 2.5 }),
      /octaves is 2.5; it must be a whole number from 1 to 16/,
    ],
    [() => field.fbm2({ wavelength: 0.002 }), /finest wavelength is 0.0005/],
    [() => field.sphere({ center: [0, NaN, 0], radius: 1 }), /field.sphere.center\[1\] is NaN/],
    [() => field.box({}), /field.box.size is missing; it must be three numbers/],
    [() => field.y.mul(Infinity), /an argument of mul is Infinity/],
    [() => field.y.add(NaN), /an argument of add is NaN/],
    [() => field.y.add('3'), /an argument of add is "3"/],
    [() => field.y.clamp(2, 1), /low end must come first/],
    [() => field.y.smoothstep(1, 1), /must differ/],
    [() => field.y.smoothMin(0), /smoothMin's blend is missing/],
    [() => field.y.warp({ w: 1 }), /unknown key "w"/],
    [() => repeat(5000, (graph) => graph.abs()), /nested more than 1500 deep/],
    [() => compileField(repeat(60, (graph, _, i) => graph.add(graph.warp({ x: 1.5 ** i })))), /too large/],
    [() => json(...Array(20_001).fill({ op: 'constant', value: 0 })), /nodes is a list of 20001/],
    [() => json({ op: 'constnat', value: 0 }), /field.nodes\[0\].op is "constnat"; did you mean "constant"/],
    [
      () => json({ op: 'abs', args: [0] }),
      /nodes\[0\].args is \[0\]; each must be the index of an earlier node/,
    ],
    [() => json({ op: 'itemValue', index: 0 }), /outside its list/],
    [() => compileField(7), /field is 7; it must be a field/],
    [() => compileField(field.y, { sede: 1 }), /did you mean "seed"/],
    [() => compileField(field.y, { seed: 0.5 }), /seed is 0.5; it must be a string or a safe integer/],
    [() => compileField(balls), /a list named "balls"/],
    [
      () => compileField(balls, { tables: { balls: [ball(1, [0, 0, 0]), ball(1, [5, 0, 0])] } }),
      /two items with id 1/,
    ],
    [
      () => compileField(balls, { tables: { balls: [{ ...ball(1, [0, 0, 0]), values: [NaN] }] } }),
      /values \[NaN\]/,
    ],
    [
      () =>
        compileField(balls, { tables: { balls: { near: () => [ball(1, [NaN, 0, 0])] } } }).density(0, 0, 0),
      /center is \[NaN, 0, 0\]/,
    ],
    [
      () =>
        compileField(field.y, {
          tables: { map: { origin: [0, 0], spacing: [1, 1], size: [1, 1], values: [NaN] } },
        }),
      /tables.map.values\[0\] is NaN/,
    ],
    [() => plane.density(0, Infinity, 0), /the point is \[0, Infinity, 0\]/],
    [() => plane.density(0, 0, 0, 'densty'), /did you mean "density"/],
    [() => plane.sampleGrid({ ...grid, step: 0 }), /grid.step is 0/],
    [() => plane.sampleGrid({ ...grid, step: 1e8 }), /far corner/],
    [() => plane.sampleGrid({ ...grid, size: [4096, 4096, 4096] }), /at most 67108864 samples/],
    [() => plane.sampleGrid(grid, new Float32Array(5)), /out holds 5 samples; it must hold 4913/],
    [() => plane.samplePoints([0, 0, NaN], { density: new Float32Array(1) }), /a point is \[0, 0, NaN\]/],
    [() => plane.bounds({ min: [0, 1, 0], max: [1, 0, 1] }), /must not exceed box.max/],
  ])('%#: %s', (attempt, message) => {
    expect(attempt).toThrow(KarstError);
    expect(attempt).toThrow(message);
  });
});

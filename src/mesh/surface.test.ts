import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sourceOf, weld } from '../../test/support/weld.ts';
import type { Vec3 } from '../math/space.ts';
import { type ChunkRequest, NEIGHBOURS, type Surface } from './chunk.ts';
import { extractSurface } from './surface.ts';

type Density = (x: number, y: number, z: number) => number;

const OCTANTS = Array.from({ length: 8 }, (_, i): Vec3 => [i & 1, (i >> 1) & 1, i >> 2]);

/** The eight level-1 chunks around a corner. Those whose bit is set in `split` give way to their children. */
function chunksAround(corner: Vec3, split = 0): ChunkRequest[] {
  return OCTANTS.flatMap((octant, i): ChunkRequest[] => {
    const [x, y, z] = octant.map((side, axis) => corner[axis] + side - 1);
    if ((split >> i) & 1) {
      // Only the innermost child reaches the test fields.
      return [{ x: 2 * x + 1 - octant[0], y: 2 * y + 1 - octant[1], z: 2 * z + 1 - octant[2], level: 0 }];
    }
    const finer = NEIGHBOURS.reduce((mask, offset, bit) => {
      const other = OCTANTS.findIndex((at) => at.every((side, axis) => side === octant[axis] + offset[axis]));
      return other >= 0 && (split >> other) & 1 ? mask | (1 << bit) : mask;
    }, 0);
    return [{ x, y, z, level: 1, finer }];
  });
}

function mesh(density: Density, chunks: ChunkRequest[], voxelSize = 0.5): (Surface | null)[] {
  return chunks.map((chunk) => extractSurface(sourceOf(density), chunk, voxelSize));
}

/** White noise in [-1, 1) on whole numbers. */
function noise(seed: number, x: number, y: number, z: number): number {
  let hash = seed;
  for (const value of [x, y, z, 0]) hash = Math.imul(hash ^ (hash >>> 15) ^ value, 0x2c1b3c6d) + 0x9e3779b9;
  return (hash | 0) / 2 ** 31;
}

/** Unrelated samples in a cube 16 voxels wide around `centre`, and air outside it. */
function rubble(seed: number, centre: Vec3, voxelSize: number, shape: (value: number) => number): Density {
  return (x, y, z) => {
    const i = Math.round((x - centre[0]) / voxelSize);
    const j = Math.round((y - centre[1]) / voxelSize);
    const k = Math.round((z - centre[2]) / voxelSize);
    return Math.max(Math.abs(i), Math.abs(j), Math.abs(k)) > 8 ? 1 : shape(noise(seed, i, j, k));
  };
}

/** Rounding gives plateaus, 0 and -0; signs alone give gradients that cancel. */
const SHAPES = [(value: number) => value, Math.round, Math.sign];

describe('one level', () => {
  test('every corner pattern encloses its rock, as one body for each group of corners that share faces', () => {
    for (let pattern = 1; pattern < 256; pattern++) {
      const rock = OCTANTS.filter((_, i) => (pattern >> i) & 1);
      const source = {
        sampleGrid(_: unknown, out: Float32Array) {
          out.fill(1);
          for (const [x, y, z] of rock) out[5 + x + 35 * (5 + y + 35 * (5 + z))] = -1;
          return out;
        },
      };
      const solid = weld([extractSurface(source, { x: 0, y: 0, z: 0, level: 0 }, 1)]);
      const onlyOpposites = [0x81, 0x42, 0x24, 0x18].includes(pattern);
      expect(solid.faults, `pattern ${pattern}`).toEqual({});
      expect(solid.eulerCharacteristic, `pattern ${pattern}`).toBe(onlyOpposites ? 4 : 2);
      expect(solid.volume).toBeGreaterThanOrEqual(rock.length / 6 - 1e-9);
    }
  });

  test('a sphere has its volume, area and normals', () => {
    const [radius, centre] = [13, [0.3, -0.4, 0.2]];
    const surfaces = mesh(
      (x, y, z) => Math.hypot(x - centre[0], y - centre[1], z - centre[2]) - radius,
      chunksAround([0, 0, 0], 255),
    );
    const sphere = weld(surfaces);
    expect(sphere.faults).toEqual({});
    expect(sphere.volume / ((4 / 3) * Math.PI * radius ** 3)).toBeCloseTo(1, 2);
    expect(sphere.area / (4 * Math.PI * radius ** 2)).toBeCloseTo(1, 2);

    let [worstOffset, worstNormal] = [0, 0];
    for (const { origin, positions, normals } of surfaces as Surface[]) {
      for (let i = 0; i < positions.length; i += 3) {
        const spoke = centre.map((at, axis) => origin[axis] + positions[i + axis] - at);
        const length = Math.hypot(...spoke);
        worstOffset = Math.max(worstOffset, Math.abs(length - radius));
        worstNormal = Math.max(
          worstNormal,
          ...spoke.map((at, axis) => Math.abs(at / length - normals[i + axis])),
        );
      }
    }
    expect(worstOffset).toBeLessThan(0.003);
    expect(worstNormal).toBeLessThan(0.002);
  });

  test.each([0, -0])('a sample of %d is air', (zero) => {
    const [below, above] = mesh(
      (_, y) => (y === 0 ? zero : y),
      [-1, 0].map((y) => ({ x: 0, y, z: 0, level: 0 })),
    );
    const plane = weld([below]);
    expect(above).toBeNull();
    expect(plane.area).toBeCloseTo(16 * 16);
    expect(plane.points.every(([, y]) => Math.abs(y) < 1e-3)).toBe(true);
  });

  test('a box whose faces lie on samples stays a manifold', () => {
    const box: Density = (x, y, z) => Math.max(Math.abs(x - 2), Math.abs(y), Math.abs(z + 2)) - 2;
    for (const sign of [1, -1]) {
      const solid = weld(mesh((x, y, z) => sign * box(x, y, z), chunksAround([0, 0, 0], 255)));
      expect(solid.faults).toEqual({});
      expect(Math.abs(sign * solid.volume - 64)).toBeLessThan(6);
    }
  });

  test('normals point out of both sides of a wall one sample thick', () => {
    const wall: Density = (x) => (x === 4 ? -1 : x < 4 ? 1 : 9);
    const [{ positions, normals }] = mesh(wall, [{ x: 0, y: 0, z: 0, level: 0 }]) as Surface[];
    expect(normals).toEqual(positions.map((at, i) => (i % 3 === 0 ? Math.sign(at - 4) : 0)));
  });

  test('the densest chunk fits, with 32-bit indices', () => {
    const checkers: Density = (x, y, z) => {
      const onBorder = [x, y, z].some((at) => at % 32 === 0);
      return ((onBorder ? 2 : 1) * (x + y + z)) & 1 ? -1 : 1;
    };
    const surfaces = mesh(checkers, [{ x: 0, y: 0, z: 0, level: 1, finer: 2 ** 18 - 1 }]);
    const { faults, openEdges } = weld(surfaces);
    expect(surfaces[0]?.indices).toBeInstanceOf(Uint32Array);
    expect(Object.keys(faults)).toEqual(['openEdges']);
    expect(openEdges.flat().every((point) => point.some((at) => at % 32 === 0))).toBe(true);
  });
});

describe('seams', () => {
  test('random samples close wherever levels meet, at any distance and voxel size', () => {
    const far = fc.constantFrom(0, 1, -312_500, 520_833);
    const cases = fc.record({
      seed: fc.integer(),
      split: fc.nat(255),
      corner: fc.tuple(far, far, far),
      voxelSize: fc.constantFrom(0.5, 0.3, 1.7),
      shape: fc.constantFrom(...SHAPES),
    });
    fc.assert(
      fc.property(cases, ({ seed, split, corner, voxelSize, shape }) => {
        const [x, y, z] = corner.map((at) => at * 64 * voxelSize);
        const solid = weld(
          mesh(rubble(seed, [x, y, z], voxelSize, shape), chunksAround(corner, split), voxelSize),
        );
        expect(solid.faults).toEqual({});
        expect(solid.volume).toBeGreaterThan(0);
      }),
      { numRuns: 40, endOnFailure: true },
    );
  });

  test.each([0, 1, 0x81, 0x09, 0x0f, 0x69, 0xfe])(
    'a sphere keeps its shape with octants %i finer',
    (split) => {
      const sphere = weld(
        mesh((x, y, z) => Math.hypot(x - 1.3, y, z + 0.6) - 12, chunksAround([0, 0, 0], split)),
      );
      expect(sphere.faults).toEqual({});
      expect(sphere.eulerCharacteristic).toBe(2);
      expect(sphere.volume / ((4 / 3) * Math.PI * 12 ** 3)).toBeCloseTo(0.997, 2);
      expect(sphere.area / (4 * Math.PI * 12 ** 2)).toBeCloseTo(1, 2);
    },
  );

  test('a pebble that only the finer side can see is capped by the coarser', () => {
    const pebble: Density = (x, y, z) => Math.hypot(x, y + 3.5, z + 3.5) - 0.3;
    const chunks = chunksAround([0, 0, 0], 1);
    expect(weld(mesh(pebble, chunks)).faults).toEqual({});
    const unstitched = chunks.map((chunk) => ({ ...chunk, finer: 0 }));
    expect(weld(mesh(pebble, unstitched)).faults).toEqual({ openEdges: 4 });
  });
});

// Detail levels and caves on the real presets, checked against the field itself.
import {
  ChunkStream,
  type ChunkStreamOptions,
  chunkBox,
  field,
  heightOps,
  op,
  openWorld,
  ops,
  presets,
  type Vec3,
  type World,
} from 'karst';
import { describe, expect, test } from 'vitest';
import { heightsUnder, openEdges, piecesOf } from './support/surfaces.ts';

async function settled(world: World, eye: Vec3, options: ChunkStreamOptions) {
  const stream = new ChunkStream(world, { detail: 1, workers: 0, ...options });
  stream.update(eye);
  await stream.ready();
  const chunks = [...stream.drawn.values()];
  stream.dispose();
  return {
    chunks,
    meshes: chunks.map(({ mesh }) => mesh),
    levels: new Set(chunks.map(({ key }) => key.level)),
  };
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** Level ground with caves just under it, and routes as close together as they can be. */
const thinCrust = openWorld(
  {
    ops: [ops.terrain({ height: [heightOps.landform({ base: -5, hills: 3, mountains: 0, detail: 1 })] })],
    strata: { top: -16, seal: 2, spacing: 700, layers: [{ name: 'void', height: 120, ops: [ops.air()] }] },
  },
  { seed: 1 },
);

describe('no edge is open', () => {
  test.each([
    ['valley', 1500, 6],
    ['surface', 300, 4],
    ['islands', 500, 4],
  ])('in %s', async (name, viewDistance, levelCount) => {
    const world = openWorld(presets[name], { seed: 3 });
    const eye = world.spawn();
    const { meshes, levels } = await settled(world, eye, { viewDistance });
    const top = world.strata[0]?.top ?? -Infinity;
    expect(levels.size).toBeGreaterThanOrEqual(levelCount);
    expect(openEdges(meshes).filter((at) => distance(at, eye) < viewDistance && at[1] > top + 1)).toEqual([]);
  });

  test('in a cave, within sight, 10,000 km out', async () => {
    const world = openWorld(presets.plain, { seed: 3 });
    const eye = world.landmarks({ kind: 'landing', near: [-1e7, 0, 1e7], radius: 1000 })[0].position;
    const { meshes, levels } = await settled(world, eye, { caveDistance: 80 });
    const rim = openEdges(meshes).map((at) => distance(at, eye));
    expect(levels.size).toBe(3);
    expect(Math.min(...rim)).toBeGreaterThan(80);
    expect(Math.max(...rim)).toBeLessThan(250);
  });

  test('where a route runs into chunks that are too coarse to show it', async () => {
    // Chunks of the first level without routes are 512 m wide. These two mouths lie by a face and by a corner.
    const mouths = thinCrust.landmarks({ kind: 'mouth', radius: 9000 }).map(({ position }) => position);
    const offset = (at) => Math.abs(at - 512 * Math.round(at / 512));
    const nearestBy = (gap) => mouths.toSorted((a, b) => gap(a) - gap(b))[0];
    for (const [x, , z] of [nearestBy(([x]) => offset(x)), nearestBy(([x, , z]) => offset(x) + offset(z))]) {
      const eye: Vec3 = [512 * Math.round(x / 512) + 280, 280, 512 * Math.round(z / 512) + 280];
      for (const away of [0, 512]) {
        const from: Vec3 = [eye[0] + away, eye[1], eye[2]];
        const { meshes } = await settled(thinCrust, from, { viewDistance: 1100 });
        expect(openEdges(meshes).filter((at) => distance(at, from) < 1100 && at[1] > -15)).toEqual([]);
      }
    }
  });
});

describe('from afar', () => {
  test('a thin seal keeps the caves from breaking through the landscape', async () => {
    const { meshes, levels } = await settled(thinCrust, [0, 30, 0], { viewDistance: 3000 });
    const points = Array.from({ length: 300 }, (_, i) => [9.7 * i * Math.cos(i), 9.7 * i * Math.sin(i)]);
    const mouths = thinCrust.landmarks({ kind: 'mouth', radius: 4000 });
    const clear = points.filter(([x, z]) =>
      mouths.every(({ position }) => distance(position, [x, 0, z]) > 100),
    );
    expect(levels.size).toBeGreaterThan(5);
    for (const [x, z] of clear) {
      expect(Math.abs(heightsUnder(meshes, x, z)[0] - thinCrust.ground.heightAt(x, z))).toBeLessThan(4);
    }
  });

  describe("over the open world's own caves", () => {
    /** Hills that are only a shell, 1.5 m thick. They lie on or across the plane in which chunks of all levels have corners. */
    const shell = (hills, ...more) => ({
      ops: [
        ops.terrain({ height: [heightOps.landform({ base: 1.8, hills, mountains: 0, detail: hills / 3 })] }),
        op(({ density }) => ({ density: density.max(density.add(1.5).neg()) })),
        ...more,
      ],
    });

    test.each([0, 60])('a thin roof has no hole and no open edge, with hills of %i m', async (hills) => {
      const world = openWorld(shell(hills), { seed: 2 });
      const eye: Vec3 = [5, world.ground.heightAt(5, 9) + 20, 9];
      const { meshes, levels } = await settled(world, eye, { viewDistance: 100 });
      expect(levels.size).toBeGreaterThan(2);
      expect(openEdges(meshes).filter((at) => distance(at, eye) < 100)).toEqual([]);
      // A hole would join the roof's top to its underside.
      const isLarge = (piece) => piece.length > 2000;
      expect(piecesOf(meshes).filter(isLarge)).toHaveLength(2);
    });

    test('a real opening stays open', async () => {
      const well = field.length(field.x.sub(100), field.z).sub(9);
      const world = openWorld(
        shell(
          2,
          op(({ density }) => ({ density: density.max(well.neg()) })),
        ),
      );
      const { meshes } = await settled(world, [100, 140, 0], { viewDistance: 160 });
      expect([100.3, 120.3].map((x) => heightsUnder(meshes, x, 0.2).length)).toEqual([0, 2]);
    });
  });

  test('every mouth within 2 km is open under its roof, amid far ground', async () => {
    const world = openWorld(presets.valley, { seed: 3 });
    // From this high, the farthest mouths are near that distance, and there is little else to mesh.
    const eye: Vec3 = [0, 1400, 0];
    const { chunks, meshes } = await settled(world, eye, { viewDistance: 2100, detail: 2, farGround: true });
    const passages = world
      .landmarks({ kind: 'passage', radius: 1500 })
      .filter(({ stratum, position }) => stratum === world.strata[0].name && distance(position, eye) < 2000);
    expect(Math.max(...passages.map(({ position }) => distance(position, eye)))).toBeGreaterThan(1800);
    for (const { id, path } of passages) {
      // A vertical line through the adit meets the hill, the roof and the floor.
      const roofed = path.slice(2, 8).filter(([x, , z]) => heightsUnder(meshes, x, z).length >= 3);
      expect(roofed.length, id).toBeGreaterThanOrEqual(3);
    }
    expect(chunks.length).toBeLessThan(16 * passages.length);
  });

  test('whatever is thicker than a thirtieth of its distance is still there', async () => {
    const places = Array.from({ length: 16 }, (_, i) => 150 * 1.22 ** i).map(
      (metres, i): Vec3 => [metres * Math.cos(2 * i), 0.2 * metres, metres * Math.sin(2 * i)],
    );
    const density = places
      .map((center) => field.sphere({ center, radius: Math.hypot(...center) / 60 }))
      .reduce((a, b) => a.min(b));
    const { meshes } = await settled(openWorld({ density }), [0, 0, 0], { viewDistance: 4000, detail: 2 });
    for (const place of places) {
      const reach = Math.hypot(...place) / 30;
      const holds = ({ origin, positions }) =>
        distance(
          place,
          origin.map((at, axis) => at + positions[axis]),
        ) < reach;
      expect(meshes.some(holds), `at ${place}`).toBe(true);
    }
  });

  const crags = heightOps.landform({ base: 13, mountains: 150, wavelength: 400, lowlands: 0 });

  test.each([
    ['islands', presets.islands, 2, 0.85],
    [
      'overhangs',
      { ops: [ops.terrain({ height: [crags] }), ops.overhangs({ reach: 12, slope: 0.3 })] },
      3,
      0.6,
    ],
  ])('most of what hangs in the air still does: %s', async (_, recipe, layers, share) => {
    const world = openWorld(recipe, { seed: 3 });
    const { meshes } = await settled(world, [0, 60, 0], { viewDistance: 500, detail: 2 });
    // A strip from 250 to 450 m away, off the lattice that chunks are sampled on.
    const [origin, [width, height, depth]] = [
      [250.3, -100.3, -199.7],
      [50, 75, 100],
    ];
    const samples = world.sampleGrid({ origin, step: 4, size: [width, height, depth] });
    const hanging = [];
    samples.forEach((density, i) => {
      const [x, y, z] = [i % width, Math.floor(i / width) % height, Math.floor(i / (width * height))];
      if (y > 0 && density < 0 && samples[i - width] >= 0)
        hanging.push([origin[0] + 4 * x, origin[2] + 4 * z]);
    });
    expect(hanging.length).toBeGreaterThan(15);
    const kept = hanging.filter(([x, z]) => heightsUnder(meshes, x, z).length >= layers);
    expect(kept.length / hanging.length).toBeGreaterThan(share);
  });
});

describe('the strata', () => {
  const world = openWorld(presets.valley, { seed: 3 });
  const options = { viewDistance: 100, caveDistance: 60 };

  test('are not meshed for an eye on the surface', async () => {
    const { chunks } = await settled(world, world.spawn(), options);
    expect(chunks.filter(({ key }) => chunkBox(key, 0.5).max[1] <= world.strata[0].top)).toEqual([]);
  });

  test('are meshed around an eye in them, but not those that are sealed off from it', async () => {
    const [own] = world.strata;
    const landing = world
      .landmarks({ kind: 'landing', near: world.spawn() })
      .find(({ stratum }) => stratum === own.name);
    const { chunks, meshes } = await settled(world, landing.position, {
      ...options,
      viewDistance: 130,
      caveDistance: 130,
    });
    const [x, y, z] = landing.position;
    expect(heightsUnder(meshes, x + 0.1, z + 0.1).some((height) => Math.abs(height - y) < 1)).toBe(true);
    expect(chunks.filter(({ key }) => chunkBox(key, 0.5).max[1] < own.bottom - 48)).toEqual([]);
  });
});

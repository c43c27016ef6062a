// What a tileset holds, read back from its files. How it gets baked is in bakes.test.ts.
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { WGS84_ELLIPSOID } from '3d-tiles-renderer/three';
import { validateBytes } from 'gltf-validator';
import { archetypes, field, heightOps, openWorld, ops } from 'karst';
import { bakeTiles } from 'karst/node';
import { Box3, Matrix4, PerspectiveCamera, Ray, Vector3 } from 'three';
import { beforeAll, describe, expect, test } from 'vitest';
import { lacksChromium } from './support/browser.ts';
import { viewTiles } from './support/tiles-viewer.ts';
import { digestsOf, leavesOf, readContent, readTileset, tilesOf } from './support/tileset.ts';

let scratch = '';
beforeAll(async () => {
  scratch = await mkdtemp(path.join(tmpdir(), 'karst-'));
  return () => rm(scratch, { recursive: true });
});

async function bake(name, world, options) {
  const folder = path.join(scratch, name);
  const result = await bakeTiles(world, folder, { workers: 0, ...options });
  const root = readTileset(path.join(folder, 'tileset.json'));
  for (const tile of tilesOf(root)) tile.parts = tile.file ? await readContent(tile.file) : {};
  return { folder, result, root, json: JSON.parse(readFileSync(path.join(folder, 'tileset.json'), 'utf8')) };
}

const gather = (tiles, part, what) => tiles.flatMap(({ parts }) => parts[part]?.[what] ?? []);

/** Skirts stand in the planes between tiles. */
const isSkirt = ({ a, b, c }) =>
  ['x', 'z'].some((axis) => a[axis] === b[axis] && b[axis] === c[axis] && a[axis] % 32 === 0);

function isWellFormed(baked) {
  test('every file belongs to one tile, and passes the validator', async () => {
    const { folder, root, result, json } = baked();
    expect(json).toMatchObject({ asset: { version: '1.1' }, root: { refine: 'REPLACE' } });
    const files = tilesOf(root).flatMap(({ file, external }) => file ?? external ?? []);
    expect(
      Object.keys(digestsOf(folder))
        .filter((name) => name.includes('.'))
        .sort(),
    ).toEqual(['tileset.json', ...files.map((file) => path.relative(folder, file))].sort());
    const glbs = files.filter((file) => file.endsWith('.glb')).map((file) => readFileSync(file));
    expect(result).toMatchObject({ tiles: glbs.length, bytes: Buffer.concat(glbs).length, resumed: 0 });
    for (const glb of glbs) {
      const { issues } = await validateBytes(new Uint8Array(glb));
      expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    }
  });

  test('volumes hold their content and children, and little else', () => {
    for (const { bounds, parts, children } of tilesOf(baked().root)) {
      const held = new Box3().setFromPoints(Object.values(parts).flatMap(({ points }) => points));
      for (const child of children) held.union(child.bounds);
      expect(bounds.clone().expandByScalar(1e-9).containsBox(held)).toBe(true);
      expect(held.expandByScalar(parts.plants || parts.buildings ? 4 : 0.01).containsBox(bounds)).toBe(true);
    }
  });

  test('errors fall at each level, to 0 at the leaves', () => {
    const { root, json } = baked();
    expect(json.geometricError).toBeGreaterThan(root.error);
    for (const { error, children, external } of tilesOf(root)) {
      const below = Math.max(...children.map((child) => child.error));
      if (external) expect(error).toBe(below);
      else if (children.length > 0) expect(error).toBeGreaterThan(below);
      else expect(error).toBe(0);
    }
  });
}

describe('rough hills with a lake and a pit', () => {
  const rough = field.fbm2({ wavelength: 40, octaves: 4 }).mul(9);
  const height = [heightOps.custom({ rise: rough.add(30) })];
  const world = openWorld({ ops: [ops.terrain({ height })], water: 29 }, { seed: 3 });
  world.edit({ op: 'dig', shape: 'capsule', from: [-20, 40, -4], to: [-20, 15, -4], radius: 1.2 });
  const box = { min: [-101.3, -500, -7.1], max: [30.2, 500, 6.6] };
  let baked = {};
  beforeAll(async () => {
    baked = await bake('hills', world, { box });
  });
  isWellFormed(() => baked);

  const surfaceOf = (tiles) => gather(tiles, 'ground', 'triangles').filter((triangle) => !isSkirt(triangle));
  const verticesOf = (triangles) => [...new Set(triangles.flatMap(({ a, b, c }) => [a, b, c]))];

  test('a tree of over three levels goes on in files of its own', () => {
    expect(tilesOf(baked.root).filter(({ external }) => external)).toHaveLength(4);
  });

  test('the leaves are the true ground and water, edits included, and end at the box', () => {
    const leaves = leavesOf(baked.root);
    const vertices = verticesOf(surfaceOf(leaves));
    expect(Math.max(...vertices.map(({ x, y, z }) => Math.abs(world.density(x, y, z))))).toBeLessThan(0.3);
    const { min, max } = new Box3().setFromPoints(vertices);
    expect([min.x, min.y, min.z, max.x, max.z]).toEqual(
      [-101.3, 13.8, -7.1, 30.2, 6.6].map((metres) => expect.closeTo(metres, 1)),
    );
    const shadow = surfaceOf(leaves).map((each) => each.getArea() * each.getNormal(new Vector3()).y);
    expect(shadow.reduce((sum, area) => sum + area)).toBeCloseTo(131.5 * 13.7, 1);
    expect(new Set(gather(leaves, 'water', 'points').map(({ y }) => y))).toEqual(new Set([29]));
  });

  test("an error bounds the distance between a tile's ground and its leaves', and is not far above it", () => {
    const nearest = new Vector3();
    const farthest = (vertices, triangles) =>
      vertices.reduce((record, vertex) => {
        let least = Infinity;
        for (const triangle of triangles) {
          // No triangle is wider than 4 m, and a distance of over 3 m would fail either way.
          if (
            Math.max(Math.abs(triangle.a.x - vertex.x), Math.abs(triangle.a.z - vertex.z)) >
            Math.min(least, 3) + 4
          )
            continue;
          least = Math.min(least, triangle.closestPointToPoint(vertex, nearest).distanceTo(vertex));
          if (least <= record) return record;
        }
        return least;
      }, 0);

    const ratios = tilesOf(baked.root)
      .filter(({ file, error }) => file && error > 0)
      .map((tile) => {
        const [own, finest] = [[tile], leavesOf(tile)].map(surfaceOf);
        return tile.error / Math.max(farthest(verticesOf(finest), own), farthest(verticesOf(own), finest));
      });
    expect(ratios.length).toBeGreaterThan(10);
    expect(Math.min(...ratios)).toBeGreaterThan(0.999);
    expect(Math.max(...ratios)).toBeLessThan(2);
  });

  test.skipIf(lacksChromium)(
    '3d-tiles-renderer draws it upright, and refines it as the eye nears',
    async () => {
      const size = { width: 160, height: 90 };
      const viewer = await viewTiles(baked.folder, size);
      try {
        const far = await viewer.look({ from: [-30, 900, 3000], to: [-30, 30, 0], errorTarget: 1 });
        expect(far.files).toHaveLength(4);
        expect(Math.min(...far.errors)).toBeGreaterThan(0);

        const pose = { from: [34, 44, 0], to: [10, 30, 0], errorTarget: 1 };
        const near = await viewer.look(pose);
        expect(near.errors).toContain(0);
        expect(Math.max(...near.errors)).toBeGreaterThan(0);

        const camera = new PerspectiveCamera(50, size.width / size.height);
        camera.position.set(...pose.from);
        camera.lookAt(...pose.to);
        camera.updateMatrixWorld();
        const isDrawnAt = (...point) => {
          const { x, y } = new Vector3(...point).project(camera);
          return (
            near.drawn[
              Math.floor((size.width * (x + 1)) / 2) + size.width * Math.floor((size.height * (y + 1)) / 2)
            ] === '1'
          );
        };
        for (let x = -40; x < 20; x += 0.25)
          expect(isDrawnAt(...world.groundBelow([x, 99, 1]).point)).toBe(true);
        expect(isDrawnAt(10, 30, 14)).toBe(false);
        expect(viewer.errors).toEqual([]);
      } finally {
        await viewer.close();
      }
    },
  );
});

describe('a hamlet among trees, over caves, compressed and placed on Earth', () => {
  const world = openWorld(
    {
      voxelSize: 1,
      ops: [ops.terrain({ height: [heightOps.landform({ mountains: 30 })] })],
      hamlets: { spacing: 600, chance: 1, houses: [2, 2], plans: ['cabin'] },
      plants: { species: [{ name: 'spruce', height: [14, 20], forest: 20, edge: 20, open: 20 }] },
      strata: { top: -20, layers: [{ name: 'warren', height: 32, ops: archetypes.tunnels() }] },
    },
    { seed: 7 },
  );
  const [house] = world.houses({ radius: 1500 });
  const [x, , z] = house.position;
  const box = { min: [x - 135, -60, z - 12], max: [x + 135, 100, z + 12] };
  const location = { longitude: -70.5, latitude: -33.25, height: 500 };
  let baked = {};
  beforeAll(async () => {
    baked = await bake('hamlet', world, { box, location, meshopt: true });
  });
  isWellFormed(() => baked);

  test('the leaves hold each house and plant once, and the caves', () => {
    const leaves = leavesOf(baked.root);
    expect(gather(leaves, 'buildings', 'things').filter((id) => id === house.id)).toHaveLength(1);
    const feet = (list) => list.map((foot) => foot.map((metres) => metres.toFixed(1)).join()).sort();
    const plants = world.plants.within(box);
    expect(plants.length).toBeGreaterThan(3);
    expect(feet(gather(leaves, 'plants', 'places').map((place) => place.toArray()))).toEqual(
      feet(plants.map(({ position }) => position)),
    );
    expect(gather(leaves, 'ground', 'points').filter(({ y }) => y < -22).length).toBeGreaterThan(500);
    expect(readFileSync(leaves[0].file, 'latin1')).toContain('EXT_meshopt_compression');
  });

  test('a tile that leaves out a house, a tree or a cave has at least its height as its error', () => {
    const lacking = (part) =>
      tilesOf(baked.root).filter(
        (tile) => !tile.external && !tile.parts[part] && tile.children.some((child) => child.parts[part]),
      );
    for (const [part, height] of [
      ['buildings', house.bounds.max[1] - house.bounds.min[1]],
      ['plants', 12],
    ]) {
      expect(lacking(part).length).toBeGreaterThan(0);
      for (const { error } of lacking(part)) expect(error).toBeGreaterThan(height);
    }
    const caves = lacking('ground').flatMap(({ error, children }) =>
      children.map(({ bounds }) => ({ error, height: bounds.max.y - bounds.min.y })),
    );
    expect(Math.max(...caves.map(({ height }) => height))).toBeGreaterThan(8);
    expect(caves.filter(({ error, height }) => error < height)).toEqual([]);
  });

  test('the middle of the box lies at the location, with X east and Y up', () => {
    const radians = [location.latitude, location.longitude].map((degrees) => (degrees * Math.PI) / 180);
    const expected = WGS84_ELLIPSOID.getEastNorthUpFrame(...radians, location.height, new Matrix4());
    const found = new Matrix4()
      .fromArray(baked.json.root.transform)
      .multiply(new Matrix4().makeTranslation(x, -z, 0));
    expect(found.elements).toEqual(expected.elements.map((each) => expect.closeTo(each, 4)));
  });

  test('`only` leaves the rest out', async () => {
    const { root } = await bake('houses', world, { box: house.bounds, only: ['buildings'] });
    expect(new Set(tilesOf(root).flatMap(({ parts }) => Object.keys(parts)))).toEqual(new Set(['buildings']));
  });
});

test('no ray slips between a tile and a neighbour of any level, and no skirt crosses a passage', async () => {
  // A gentle ridge and a steep one, both between the samples of the coarsest tiles.
  const ridge = (z, slope) => field.z.sub(z).abs().sub(6.1).mul(-slope);
  const rise = ridge(8, 1.2).max(ridge(24, 3)).max(0).add(40.2);
  const world = openWorld({ ops: [ops.terrain({ height: [heightOps.custom({ rise })] })] });
  const passages = [8, 20.2, 22.2, 24.2];
  for (const z of passages)
    world.edit({ op: 'dig', shape: 'capsule', from: [-3, 33, z], to: [3, 33, z], radius: 0.7 });
  // So tall a box has six levels.
  const { root } = await bake('border', world, { box: { min: [-1, -8000, 1], max: [1, 8000, 31] } });
  const [wests, easts] = ['max', 'min'].map((side) =>
    tilesOf(root)
      .filter(({ file, bounds }) => file && Math.abs(bounds[side].x) < 0.1)
      .map(({ parts }) => parts.ground.triangles),
  );
  expect([wests.length, easts.length]).toEqual([6, 6]);
  const hit = (triangles, from, along) => {
    const [ray, point] = [new Ray(new Vector3(...from), new Vector3(...along)), new Vector3()];
    return triangles
      .flatMap(({ a, b, c }) => ray.intersectTriangle(a, b, c, true, point)?.clone() ?? [])
      .sort((p, q) => p.distanceTo(ray.origin) - q.distanceTo(ray.origin))[0];
  };
  let widest = 0;
  for (let z = 1.3; z < 31; z += 1.7) {
    for (const [west, east] of wests.flatMap((west) => easts.map((east) => [west, east]))) {
      const [left, right] = [hit(west, [-1e-4, 99, z], [0, -1, 0]).y, hit(east, [1e-4, 99, z], [0, -1, 0]).y];
      if (Math.abs(left - right) < 0.05) continue;
      widest = Math.max(widest, Math.abs(left - right));
      const side = Math.sign(left - right);
      const overLower = Math.min(left, right) + 0.025;
      expect(hit(side > 0 ? west : east, [side * 1e-3, overLower, z], [-side, 0, 0])?.x).toBeCloseTo(0, 3);
    }
  }
  expect(widest).toBeGreaterThan(12);

  const skirts = wests.at(-1).filter(isSkirt);
  for (const z of passages) expect(hit(skirts, [1, 33, z], [-1, 0, 0])).toBeUndefined();
});

test('a passage that a coarser neighbour misses ends in a wall, and a thin spar in nothing', async () => {
  const world = openWorld({ density: field.y.sub(10.3) });
  const rod = (op, y, z) =>
    world.edit({ op, shape: 'capsule', from: [-3, y, z], to: [3, y, z], radius: 0.6 });
  // Each lies between the samples of level 1, and under its skirts. The second is cut by the border of two chunks.
  for (const z of [3.5, 15.5]) rod('dig', 2.5, z);
  rod('fill', 13.5, 3.5);
  const { root } = await bake('plugged', world, { box: { min: [-4, 0, 1], max: [4, 15, 19] } });
  const depthIn = (tiles, side, y, z) => {
    const ray = new Ray(new Vector3(side, y, z), new Vector3(-side, 0, 0));
    const hits = gather(tiles, 'ground', 'triangles').map(({ a, b, c }) =>
      ray.intersectTriangle(a, b, c, true, new Vector3()),
    );
    return Math.min(...hits.flatMap((hit) => hit?.distanceTo(ray.origin) ?? []));
  };
  for (const side of [-1, 1]) {
    const [near, far] = [side, -side].map((sign) =>
      root.children.find(({ bounds }) => sign * bounds.getCenter(new Vector3()).x > 0),
    );
    for (const z of [3.2, 3.5, 15.5, 15.8]) {
      expect(depthIn([...leavesOf(near), far], side, 2.6, z)).toBeCloseTo(1, 3);
      expect(depthIn(leavesOf(root), side, 2.6, z)).toBeGreaterThan(3.5);
    }
    expect(depthIn([far], side, 13.5, 3.5)).toBe(Infinity);
  }
});

test('a passage that coarse tiles miss counts by its width, and not by the mountain over it', async () => {
  const height = [heightOps.custom({ rise: field.fbm2({ wavelength: 99, octaves: 1 }).add(100) })];
  const world = openWorld({ ops: [ops.terrain({ height })] });
  world.edit({ op: 'dig', shape: 'capsule', from: [2, 1.5, 1.5], to: [9, 1.5, 1.5], radius: 0.6 });
  const { root } = await bake('buried', world, { box: { min: [0, 0, 0], max: [12, 110, 3] } });
  expect(tilesOf(root).map(({ parts }) => parts.ground.points.some(({ y }) => y < 3))).toEqual([false, true]);
  expect(root.error).toBeGreaterThan(1.2);
  expect(root.error).toBeLessThan(2);
});

test('with a focus, far leaves are coarse, and still cover the box', async () => {
  const world = openWorld({ density: field.y.sub(0.3) });
  const [x, length] = [1e7, 1000];
  const box = { min: [x, -10, 0], max: [x + length, 10, 2] };
  const { root } = await bake('focus', world, { box, focus: [x, 0, 0] });
  const leaves = leavesOf(root).sort((a, b) => a.bounds.min.x - b.bounds.min.x);
  expect([leaves[0].file, leaves.at(-1).file].map((file) => Number(file.split(path.sep).at(-3)))).toEqual([
    0, 4,
  ]);
  const shadow = gather(leaves, 'ground', 'triangles').map(
    (each) => each.getArea() * each.getNormal(new Vector3()).y,
  );
  expect(shadow.reduce((sum, area) => sum + area)).toBeCloseTo(2 * length, 0);
});

test('a crowded column is cut into a stack of tiles, with nothing lost', async () => {
  const world = openWorld({ density: field.fbm3({ wavelength: 2, octaves: 1 }) });
  const box = { min: [0, 0, 0], max: [16, 48, 16] };
  const folder = path.join(scratch, 'sponge');
  const { triangles } = await bakeTiles(world, folder, { box, workers: 0 });
  const leaves = leavesOf(readTileset(path.join(folder, 'tileset.json')));
  expect(leaves.length).toBeGreaterThan(1);
  const rims = leaves.flatMap(({ bounds }) => [bounds.min.y, bounds.max.y]);
  expect([rims[0], rims.at(-1)]).toEqual([expect.closeTo(0, 2), expect.closeTo(48, 2)]);
  const chunks = [0, 1, 2].map((y) => world.meshChunk({ x: 0, y, z: 0, level: 0 }).indices.length / 3);
  expect(triangles).toBeGreaterThan(chunks.reduce((sum, count) => sum + count));
});

import { spawnSync } from 'node:child_process';
import { chmod, lstat, mkdir, readdir, readFile, stat, symlink } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { defineWorld, field, heightOps, housePlan, op, openWorld, ops, pointOfHouse } from 'karst';
import { estimateGlb, exportGlb, exportHeightmap, importHeightmap, openSave } from 'karst/node';
import { Matrix4, Triangle, Vector3 } from 'three/webgpu';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { exportCommand } from '../dist/cli/commands/export.js';
import { CELLAR_FLOOR } from '../dist/world/houses/layout.js';
import { folderWith, karst } from './support/command.ts';
import { complaintsAbout, readGlb, surfacesOf, weldGround } from './support/exported.ts';
import { hills, plain } from './support/recipes.ts';

const boxOf = (...corners) => ({ min: corners.slice(0, 3), max: corners.slice(3) });
const around = ([x, y, z], reach) => boxOf(x - reach, y - reach, z - reach, x + reach, y + reach, z + reach);
const terrain = (landform) => ops.terrain({ height: [heightOps.landform({ mountains: 0, ...landform })] });
/** Painting the ground's pictures costs more than a small export. */
const BARE = { only: ['ground'], textures: false };

const WEED = { name: 'weed', height: [0.3, 0.5], forest: 4000, edge: 4000, open: 4000 };

async function exported(world, options) {
  const file = path.join(await folderWith(), 'out.glb');
  const result = await exportGlb(world, file, options);
  return { result, ...(await readGlb(file)) };
}

function expectClosed(glb, box) {
  const welded = weldGround(glb, box);
  expect(welded.triangles).toBeGreaterThan(500);
  expect(welded.cracks.slice(0, 3)).toEqual([]);
  expect(welded.strays.slice(0, 3)).toEqual([]);
  expect(welded.faults.repeatedEdges).toBeUndefined();
  return welded;
}

const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
const levelsOf = ({ parts }) => new Set(parts.ground.map((node) => Number(/\d+/.exec(node.getName()))));

describe('the ground', () => {
  test('is cut at the box, faces the air, and is measured from the origin given', async () => {
    const ball = openWorld({ density: field.sphere({ center: [0, 0, 0], radius: 10 }), voxelSize: 0.8 });
    const vast = around([0, 0, 0], 1e5);
    const whole = weldGround(await exported(ball, { ...BARE, box: vast }), vast);
    expect(whole.faults).toEqual({});
    expect(whole.volume / ((4000 * Math.PI) / 3)).toBeCloseTo(1, 2);

    // A zone of a sphere has the area of the cylinder around it.
    const glb = await exported(ball, {
      ...BARE,
      box: boxOf(-20, -3.3, -20, 20, 4.15, 20),
      origin: [0, 100, 0],
    });
    const { area } = expectClosed(glb, boxOf(-20, -103.3, -20, 20, -95.85, 20));
    expect(area / (20 * Math.PI * 7.45)).toBeCloseTo(1, 2);
  });

  test.each([
    { voxelSize: 0.5, far: 1e7, meshopt: true },
    { voxelSize: 0.75, far: -70, meshopt: false },
  ])('stays closed around a focus: %o', async ({ voxelSize, far, meshopt }) => {
    const density = field.fbm3({ wavelength: 14, octaves: 2 }).mul(9).add(field.y);
    const box = boxOf(far - 5.3, -2.7, far + 3.1, far + 300.7, 3.3, far + 12.9);
    const glb = await exported(openWorld({ density, voxelSize }), {
      ...BARE,
      box,
      focus: [far, 0, far],
      meshopt,
    });
    const { points } = expectClosed(glb, box);
    expect(levelsOf(glb).size).toBeGreaterThan(3);
    expect(Math.max(...glb.result.bounds.max)).toBeCloseTo(Math.max(...box.max), 3);
    expect(points.filter(([x]) => x > far + 200).length).toBeLessThan(
      points.filter(([x]) => x < far + 10).length,
    );
  });

  test('holds dark caves, and walls them and their routes off where cells grow too wide', async () => {
    const world = openWorld({
      voxelSize: 2,
      ops: [terrain({ base: 30, hills: 3, detail: 1 }), ops.paint({ material: 'limestone' })],
      strata: { top: -16, spacing: 700, layers: [{ name: 'void', height: 40, ops: [ops.air()] }] },
    });
    const [
      {
        position: [x, y, z],
      },
    ] = world.landmarks({ kind: 'mouth', radius: 2000 });
    const box = boxOf(x - 700, -70, z - 10, x + 60, 60, z + 10);
    const glb = await exported(world, { ...BARE, box, focus: [x - 690, y, z], caveDistance: 0 });
    expectClosed(glb, box);
    expect([...levelsOf(glb)].sort()).toEqual([0, 1, 2, 3]);

    const greens = { cave: [], outside: [] };
    for (const { origin, positions, colors } of surfacesOf(glb.parts.ground)) {
      for (let vertex = 0; vertex < positions.length / 3; vertex++)
        greens[origin[1] + positions[3 * vertex + 1] < -16 ? 'cave' : 'outside'].push(colors[4 * vertex + 1]);
    }
    const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
    expect(median(greens.cave)).toBeLessThan(0.5 * median(greens.outside));
  });

  test('stays closed under a crust', async () => {
    const cracks = field.fbm3({ wavelength: 12, octaves: 1 }).abs().sub(0.12).mul(6);
    const carve = op(({ density }) => ({ density: density.max(cracks.mul(-1)) }));
    const world = openWorld({ ops: [terrain({ base: 8, hills: 2, detail: 1 }), carve] });
    const box = boxOf(0, 2, 0, 100, 16, 5);
    expect(world.hasCrust).toBe(true);
    expectClosed(await exported(world, { ...BARE, box, focus: [0, 0, 0] }), box);
  });

  test('shows edits, in the same bytes with workers as without', async () => {
    const world = openWorld(plain);
    world.edit({ op: 'dig', shape: 'sphere', center: [15, 0, 7], radius: 5 });
    const options = { ...BARE, box: boxOf(0, -16, 0, 80, 0, 14) };
    const [inline, threaded] = [
      await exported(world, { ...options, workers: 0 }),
      await exported(world, { ...options, workers: 1 }),
    ];
    expect(inline.result.bounds.min[1]).toBeCloseTo(-5, 1);
    expect(threaded.bytes.equals(inline.bytes)).toBe(true);
  });

  test('shows none of the edits that are made while it is written', async () => {
    const world = openWorld({ ...plain, voxelSize: 2 });
    const box = boxOf(0, -9, 0, 80, 9, 8);
    const onProgress = () => world.edit({ op: 'dig', shape: 'sphere', center: [64, 0, 4], radius: 5 });
    const { result } = await exported(world, { ...BARE, box, onProgress });
    expect(result.bounds.min[1]).toBeCloseTo(0, 1);

    while (world.undo());
    const { range } = await exportHeightmap(world, path.join(await folderWith(), 'map.png'), {
      box,
      onProgress,
    });
    expect(range[0]).toBeGreaterThan(-2);
  });
});

describe('a hamlet by a wood', () => {
  const world = openWorld({
    voxelSize: 1,
    ops: [terrain({ base: 20, hills: 2, detail: 1 })],
    hamlets: { spacing: 300, houses: [4, 4], plans: ['cabin'] },
    plants: {
      species: [
        { name: 'spruce', height: [10, 14], forest: 250, edge: 250, open: 250 },
        { name: 'orchid', height: [0.3, 0.5], forest: 100, edge: 100, open: 100 },
      ],
    },
  });
  const [house] = world.houses({ near: world.spawn(), radius: 600 });
  const box = around(house.position, 16);

  test.each([
    {},
    { textures: false, instancing: false },
    { meshopt: true, focus: [0, 900, 0], origin: [1, 2, 3], detail: 2 },
  ])('is valid glTF with %o', async (options) => {
    const glb = await exported(world, { box, ...options });
    expect(await complaintsAbout(glb)).toEqual([]);
    expect(Object.keys(glb.parts)).toEqual(['ground', 'buildings', 'plants']);
    const required = glb.root.listExtensionsRequired().map(({ extensionName }) => extensionName);
    expect(required.includes('EXT_meshopt_compression')).toBe(Boolean(options.meshopt));
    expect(
      weldGround(
        glb,
        around(
          house.position.map((at, axis) => at - (options.origin?.[axis] ?? 0)),
          16,
        ),
      ).cracks,
    ).toEqual([]);
  });

  test('has its houses and plants where the world has them, but for those that are felled', async () => {
    world.edit({ op: 'fell', id: world.plants.within(box, 'tree')[0].id });
    const { parts, root } = await exported(world, { box, only: ['buildings', 'plants'] });

    const node = parts.buildings.find((each) => each.getName() === house.id);
    const { hinge } = housePlan('cabin').doors[0];
    expect(
      new Vector3(...node.listChildren()[0].getWorldTranslation()).distanceTo(
        new Vector3(...pointOfHouse(house, hinge)),
      ),
    ).toBeLessThan(1e-6);

    const instances = parts.plants.flatMap((group) => {
      const attribute = (name, at) =>
        group.getExtension('EXT_mesh_gpu_instancing').getAttribute(name).getElement(at, []);
      const count = group.getExtension('EXT_mesh_gpu_instancing').getAttribute('SCALE').getCount();
      return Array.from({ length: count }, (_, at) => ({
        species: group.getName(),
        foot: new Vector3(...attribute('TRANSLATION', at)).applyMatrix4(
          new Matrix4().fromArray(group.getWorldMatrix()),
        ),
        height: attribute('SCALE', at)[1],
        turn: Math.atan2(attribute('ROTATION', at)[1], attribute('ROTATION', at)[3]) / Math.PI,
      }));
    });
    const plants = world.plants.within(box);
    expect(new Set(plants.map(({ species }) => species)).size).toBe(2);
    expect(instances).toHaveLength(plants.length);
    for (const { species, position, height, turn } of plants) {
      expect(instances.find(({ foot }) => foot.distanceTo(new Vector3(...position)) < 1e-4)).toMatchObject({
        species,
        height,
        turn: expect.closeTo(turn, 5),
      });
    }
    const leaves = root.listMaterials().find((material) => material.getName() === 'spruce leaves');
    expect([leaves.getAlphaMode(), leaves.getBaseColorTexture().getMimeType()]).toEqual([
      'MASK',
      'image/png',
    ]);
  });

  test('has ferns that are lit from above on both faces', async () => {
    const { root } = await exported(world, { box, only: ['plants'], plants: ['herb'] });
    const [leaves] = root.listMeshes()[0].listPrimitives();
    const [{ positions, normals, indices }] = surfacesOf([root.listNodes().find((node) => node.getMesh())]);
    const rises = Array.from({ length: indices.length / 3 }, (_, at) => {
      const corners = [0, 1, 2].map((corner) =>
        new Vector3().fromArray(positions, 3 * indices[3 * at + corner]),
      );
      return new Triangle(...corners).getNormal(new Vector3()).y;
    });
    expect(leaves.getMaterial().getDoubleSided()).toBe(false);
    expect(meanOf(rises)).toBeCloseTo(0, 1);
    expect(meanOf(normals.filter((_, at) => at % 3 === 1))).toBeGreaterThan(0.5);
  });

  test('has its doors as they stand, and the holes that were dug in its cellars', async () => {
    const seen = async () => {
      const { parts } = await exported(world, {
        box: around(house.position, 1),
        only: ['buildings'],
        textures: false,
      });
      const stones = surfacesOf(parts.buildings).flatMap(({ positions, indices }) =>
        Array.from(indices, (vertex) => positions[3 * vertex + 1]).filter((y) => y < CELLAR_FLOOR + 0.05),
      );
      const door = parts.buildings[0].listChildren().find((node) => node.getName() === 'front door');
      return { stones: stones.join(), isOpen: door.getRotation()[3] < 0.99 };
    };
    const before = await seen();
    world.doors.setOpen(house, 'front', !before.isOpen);
    world.edit({ op: 'dig', shape: 'sphere', center: pointOfHouse(house, [0, CELLAR_FLOOR, 0]), radius: 4 });
    const after = await seen();
    expect(after.isOpen).toBe(!before.isOpen);
    expect(after.stones === before.stones).toBe(false);
  });
});

test('water is a translucent sheet at its level, also where there is no ground', async () => {
  const glb = await exported(openWorld({ ops: [terrain({ base: 0, hills: 2, detail: 1 })], water: 40 }), {
    box: boxOf(-50.5, 30, 0, 49.5, 90, 7),
  });
  expect(await complaintsAbout(glb)).toEqual([]);
  expect(Object.keys(glb.parts)).toEqual(['water']);
  expect(glb.result.bounds).toEqual(boxOf(-50.5, 40, 0, 49.5, 40, 7));
  expect(glb.root.listMaterials()[0].getAlphaMode()).toBe('BLEND');
});

describe('a heightmap', () => {
  const world = openWorld(hills);
  const pit = [-20, world.groundBelow([-20, 90, 10]).point[1], 10];
  world.edit({ op: 'dig', shape: 'sphere', center: pit, radius: 6 });
  world.edit({ op: 'fill', shape: 'box', center: [-6, 40, 4], size: [7, 1.2, 7] });
  const box = boxOf(-32, -60, -2, 0, 60, 22);

  test.each([
    [{}, { width: 65, height: 49, spacing: [0.5, 0.5] }],
    [
      { spacing: [4, 3], range: [-50, 50] },
      { width: 9, height: 9, spacing: [4, 3], range: [-50, 50] },
    ],
    [{ size: { width: 17, height: 5 } }, { width: 17, height: 5, spacing: [2, 6] }],
  ])('holds the top of the edited ground with %o', async (options, expected) => {
    const file = path.join(await folderWith(), 'map.png');
    expect(await exportHeightmap(world, file, { box, ...options })).toMatchObject({ clamped: 0 });
    const scale = JSON.parse(await readFile(`${file}.json`, 'utf8'));
    const { data, ...png } = decode(await readFile(file));
    expect(scale).toMatchObject({ origin: [-32, -2], ...expected });
    expect(png).toMatchObject({ width: scale.width, height: scale.height, depth: 16, channels: 1 });

    const [low, high] = scale.range;
    const points = Array.from(data, (value, at) => [
      -32 + (at % scale.width) * scale.spacing[0],
      low + (value / 65535) * (high - low),
      -2 + Math.floor(at / scale.width) * scale.spacing[1],
    ]);
    expect(points.filter((point) => Math.abs(world.density(...point)) > 0.1)).toEqual([]);
    const heightAt = (x, z) => points.find((point) => point[0] === x && point[2] === z)[1];
    expect(heightAt(-20, 10)).toBeCloseTo(pit[1] - 6, 1);
    expect(heightAt(-8, 4)).toBeCloseTo(40.6, 1);
  });

  test('comes back through an import', async () => {
    const file = path.join(await folderWith(), 'map.png');
    const land = openWorld(hills);
    const { spacing, range } = await exportHeightmap(land, file, {
      box: boxOf(100, -60, -90, 260, 60, 0),
      spacing: [8, 6],
    });
    const { ground } = openWorld((await importHeightmap(file, { spacing, range })).recipe);
    for (const [x, z] of [
      [0, 0],
      [160, 6],
      [24, 90],
    ])
      expect(ground.heightAt(x, z)).toBeCloseTo(land.groundBelow([100 + x, 60, z - 90]).point[1], 1);
  });

  test('counts the samples that its box cuts off', async () => {
    const file = path.join(await folderWith(), 'map.png');
    const result = await exportHeightmap(world, file, { box: boxOf(-32, 35, -2, 0, 60, 22), spacing: 4 });
    expect(result).toMatchObject({ range: [35, 41], clamped: 9 * 7 - 2 * 2 });
  });
});

describe('a refusal', () => {
  const world = openWorld(hills);

  test('rests on an estimate that is near the truth', async () => {
    const box = boxOf(-70, -100, 2, 70, 100, 22);
    for (const options of [
      { box, ...BARE },
      { box, focus: [0, 0, 0] },
    ]) {
      const { bytes, root } = await exported(world, options);
      const pictures = root.listTextures().reduce((sum, texture) => sum + texture.getImage().length, 0);
      expect(Math.abs(Math.log(estimateGlb(world, options).bytes / (bytes.length - pictures)))).toBeLessThan(
        0.2,
      );
    }
  });

  test.each([
    [
      'a thing that is alone in a vast box',
      { density: field.sphere({ radius: 3000 }) },
      1e5,
      /about \d\d GB/,
    ],
    [
      'the plants on a few wide chunks',
      { voxelSize: 64, ops: [terrain({ base: 20 })], plants: { species: [WEED] } },
      8000,
      /about [\d.]+ GB/,
    ],
  ])('comes before any work for %s', async (_, recipe, reach, message) => {
    const options = { box: around([0, 0, 0], reach), onProgress: () => expect.unreachable() };
    await expect(exported(openWorld(recipe), options)).rejects.toThrow(message);
  });

  test.each([
    [90, /about .* of memory to make, where there is 1 MB; use --format 3dtiles/],
    [20, /over .* of memory to make/],
  ])('comes when a box of reach %d would not fit in memory', async (reach, message) => {
    const memory = vi.spyOn(process, 'constrainedMemory').mockReturnValue(1e6);
    onTestFinished(() => memory.mockRestore());
    await expect(exported(world, { ...BARE, box: around([0, 0, 0], reach) })).rejects.toThrow(message);
  });

  const box = around([0, 0, 0], 30);
  test.each([
    [exportGlb, { box: around([0, 0, 0], 2e4) }, /about \d+ GB .* use --format 3dtiles/],
    [exportGlb, { box: around([0, 500, 0], 30) }, /holds no ground, water, buildings or plants/],
    [exportGlb, { box: boxOf(0, 0, 0, 0, 1, 1) }, /some width/],
    [exportGlb, { box, only: ['grund'] }, /"ground"/],
    [exportGlb, { box, detail: 2 }, /needs a focus/],
    [exportGlb, { box, signal: AbortSignal.abort() }, /aborted/],
    [exportHeightmap, { box: around([0, 0, 0], 2e4) }, /80001 by 80001 samples, about 13 GB/],
    [exportHeightmap, { box: around([0, 500, 0], 30) }, /holds no ground/],
    [exportHeightmap, { box: around([0, -500, 0], 30) }, /holds no ground/],
    [exportHeightmap, { box, spacing: 61 }, /must not exceed/],
    [exportHeightmap, { box, signal: AbortSignal.abort() }, /aborted/],
  ])('leaves the output as it was: %#', async (write, options, message) => {
    const folder = await folderWith({ out: 'before' });
    await expect(write(world, path.join(folder, 'out'), options)).rejects.toThrow(message);
    expect(await contentsOf(folder)).toEqual({ out: 'before' });
  });

  test('names a path that cannot be written, before any work', async () => {
    const folder = await folderWith();
    await mkdir(path.join(folder, 'map.png.json'));
    const options = { box, onProgress: () => expect.unreachable() };
    await expect(exportGlb(world, path.join(folder, 'no/out.glb'), options)).rejects.toThrow(
      /cannot write .*out.glb: no such file/,
    );
    await expect(exportHeightmap(world, path.join(folder, 'map.png'), options)).rejects.toThrow(
      /map.png.json: it is not a plain file/,
    );
  });
});

async function contentsOf(folder) {
  const read = async (name) => [name, await readFile(path.join(folder, name), 'utf8')];
  return Object.fromEntries(await Promise.all((await readdir(folder)).map(read)));
}

describe('replacing files', () => {
  const module = pathToFileURL('dist/node/files/replace-files.js');

  /** Replaces `a` and `b` in another process, which sends itself a signal when it is halfway through `b`. */
  function replaceIn(cwd, { signal, limit = 'unlimited' }) {
    const script = `
      const { replaceFiles } = await import('${module}');
      async function* slowly() {
        yield 'x'.repeat(100_000);
        if (!process.argv[1]) return;
        process.kill(process.pid, process.argv[1]);
        await new Promise((resolve) => setTimeout(resolve, 60_000));
      }
      await replaceFiles(new Map([['a', 'after'], ['b', slowly()]]));`;
    const command = `ulimit -f ${limit}; exec "$0" --input-type=module -e "$1" ${signal ?? ''}`;
    return spawnSync('sh', ['-c', command, process.execPath, script], { cwd, encoding: 'utf8' });
  }

  test.each(['SIGINT', 'SIGTERM'])(
    'leaves no trace after %s, which still ends the process',
    async (signal) => {
      const folder = await folderWith({ a: 'before', b: 'before' });
      expect(replaceIn(folder, { signal }).signal).toBe(signal);
      expect(await contentsOf(folder)).toEqual({ a: 'before', b: 'before' });
    },
  );

  test('leaves no trace when there is no room', async () => {
    const folder = await folderWith({ a: 'before', b: 'before' });
    expect(replaceIn(folder, { limit: 8 }).stderr).toContain('cannot write b: file too large');
    expect(await contentsOf(folder)).toEqual({ a: 'before', b: 'before' });
  });

  test('clears up after a process that was killed, follows links, and keeps permissions', async () => {
    const folder = await folderWith({ real: 'before', b: 'before' });
    await symlink('real', path.join(folder, 'a'));
    await chmod(path.join(folder, 'real'), 0o600);
    replaceIn(folder, { signal: 'SIGKILL' });
    expect(await contentsOf(folder)).toMatchObject({ a: 'before', b: 'before' });
    expect(await readdir(folder)).toHaveLength(5);

    replaceIn(folder, {});
    expect(await contentsOf(folder)).toEqual({ a: 'after', real: 'after', b: 'x'.repeat(100_000) });
    expect((await lstat(path.join(folder, 'a'))).isSymbolicLink()).toBe(true);
    expect((await stat(path.join(folder, 'real'))).mode & 0o777).toBe(0o600);
  });
});

describe('karst export', () => {
  test("writes a save's edits, in the format that the output's name gives", async () => {
    const cwd = await folderWith();
    const save = await openSave(path.join(cwd, 'dug.karst'), { recipe: defineWorld(plain) });
    save.world.edit({ op: 'dig', shape: 'sphere', center: [-8, 0, -8], radius: 4 });
    await save.close();

    const run = await karst(
      'export dug.karst --box -16,-9,-16,0,9,0 --focus=-1,0,-1 --only ground --no-textures -o a.GLB --json',
      { cwd },
    );
    const { bytes } = await readGlb(path.join(cwd, 'a.GLB'));
    expect(JSON.parse(run.stdout)).toMatchObject({
      format: 'glb',
      bytes: bytes.length,
      bounds: { min: [-16, expect.closeTo(-4, 1), -16] },
    });
    expect(run.stderr).toContain('Exporting: 100%');
  });

  /** In this process, since starting another costs more than these do. */
  const run = (line) => exportCommand.parseAsync(line.split(' '), { from: 'user' });

  test("passes on a heightmap's flags, and prints its scale", async () => {
    const folder = await folderWith({ 'plain.json': plain });
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    await run(
      `${folder}/plain.json --box=-16,-9,-16,0,9,0 --range -8,1 --size 3x3 -o ${folder}/a.png --json`,
    );
    expect(JSON.parse(log.mock.lastCall[0])).toMatchObject({
      format: 'png16',
      scaleFile: `${folder}/a.png.json`,
      range: [-8, 1],
      spacing: [8, 8],
    });
  });

  test.each([
    ['--format glb -o main.karst', 'must end in .glb'],
    ['--spacing 2 -o a.glb', '--spacing does not apply to --format glb'],
  ])('refuses %s', async (flags, message) => {
    await expect(run(`--box 0,900,0,1,901,1 ${flags}`)).rejects.toThrow(message);
  });
});

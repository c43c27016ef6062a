// One world everywhere. After a change that is meant to move ground, run `npm run generate`.
import { ChunkPool, heightOps, openWorld, ops, presets } from 'karst';
import schema from 'karst/recipe.schema.json' with { type: 'json' };
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CASES, SEEDS, seedCaseName } from './engines/cases.js';
import golden from './engines/digests.json' with { type: 'json' };
import { NODES } from './engines/nodes.js';
import { RECIPES } from './engines/ops.js';
import { bun, bundleCases, firefox, runInBun, runInChromium, runInFirefox } from './engines/runners.js';
import { lacksChromium } from './support/browser.ts';

/** CI skips nothing. */
const lacks = (program) => !program && !process.env.CI;

describe('the golden digests', () => {
  test('cover every type of node and every op', () => {
    const nodeTypes = schema.definitions.field.properties.nodes.items.oneOf.flatMap(
      ({ properties: { op } }) => op.enum ?? op.const,
    );
    expect([...Object.keys(NODES), 'input'].sort()).toEqual(nodeTypes.sort());
    for (const [name, graph] of Object.entries(NODES)) {
      expect(graph.toJSON().nodes.map(({ op }) => op)).toContain(name);
    }
    for (const [family, builders] of Object.entries({ op: ops, 'height op': heightOps })) {
      for (const name of Object.keys(builders)) {
        expect(JSON.stringify(RECIPES[`${family} ${name}`] ?? 'no case')).toContain(`"op":"${name}"`);
      }
    }
  });

  test('all differ, seeds included, but for the two spellings of one word', () => {
    const names = Object.keys(golden);
    const twins = names.filter((name) =>
      names.some((other) => other !== name && golden[other] === golden[name]),
    );
    expect(twins).toEqual(SEEDS.slice(-2).map(seedCaseName));
  });
});

describe('the digests are the same', { timeout: 240_000 }, () => {
  let bundle: string;
  beforeAll(async () => {
    bundle = await bundleCases();
  });

  test('in Node, in the opposite order', () => {
    expect(Object.fromEntries(CASES.toReversed().map(([name, digest]) => [name, digest()]))).toEqual(golden);
  });

  // Node has run all of them on V8, so this is every node, every seed, and the valley's surface and plants.
  test.skipIf(lacksChromium)('in Chromium (V8)', async () => {
    const pattern = '^(node |seed |plants$|preset valley$|preset valley, mouth$)';
    const expected = Object.entries(golden).filter(([name]) => name.match(pattern));
    expect(await runInChromium(bundle, pattern)).toEqual(Object.fromEntries(expected));
  });

  test.skipIf(lacks(bun))('in Bun (JavaScriptCore)', async () => {
    expect(await runInBun(bundle)).toEqual(golden);
  });

  test.skipIf(lacks(firefox))('in Firefox (SpiderMonkey)', async () => {
    expect(await runInFirefox(bundle)).toEqual(golden);
  });
});

describe("the valley's chunks are the same", () => {
  const open = (seed = 7) => openWorld(presets.valley, { seed });
  const bytesOf = (mesh) =>
    mesh &&
    Object.values(mesh).map((part) =>
      ArrayBuffer.isView(part)
        ? Buffer.from(part.buffer, part.byteOffset, part.byteLength).toString('hex')
        : part,
    );
  let requests: object[];
  let expected: unknown[];

  beforeAll(() => {
    const world = open();
    // The second place is a whole number of cache windows away, so each evicts the other's plans.
    const places = [0, 1_024_000].flatMap((x) =>
      world.landmarks({ kind: 'passage', near: [x, 0, 0] }).slice(0, world.strata.length),
    );
    requests = places.flatMap(({ position }) =>
      [0, 1].map((level) => {
        const [x, y, z] = position.map((metres) => Math.floor(metres / (16 << level)));
        return { x, y, z, level };
      }),
    );
    expected = requests.map((request) => bytesOf(world.meshChunk(request)));
    expect(expected.filter(Boolean).length).toBeGreaterThan(12);
  });

  test.each([0, 1, 3])('from %d workers', async (workers) => {
    const pool = new ChunkPool(open(), { workers });
    onTestFinished(() => pool.dispose());
    const meshes = await Promise.all(requests.map((request) => pool.submit(request).result));
    expect(meshes.map(bytesOf)).toEqual(expected);
  });

  test('in any order, and when asked for again', () => {
    const world = open();
    const indices = [...requests.keys()];
    for (const index of [...indices.toReversed(), ...indices.toSorted((a, b) => (a % 3) - (b % 3))]) {
      expect(bytesOf(world.meshChunk(requests[index]))).toEqual(expected[index]);
    }
  });

  test('while other worlds are open and at work', () => {
    const twins = [open(), open('7')];
    const others = [open(8), openWorld(presets.maze, { seed: 7 })];
    for (const [index, request] of requests.entries()) {
      for (const other of others) other.meshChunk(request);
      expect(bytesOf(twins[index % 2].meshChunk(request))).toEqual(expected[index]);
    }
  });
});

// The built package, with real worker threads.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ChunkPool, ChunkStream, field, KarstError, openWorld, type Vec3 } from 'karst';
import { expect, onTestFinished, test } from 'vitest';
import { countCracks } from './support/weld.ts';

const CENTRE: Vec3 = [1e7, 0, -1e7];
const above = (x: number, y: number, z: number): Vec3 => [CENTRE[0] + x, y, CENTRE[2] + z];

const roughness = field.fbm3({ wavelength: 24, octaves: 3 }).mul(9);
const island = openWorld(
  { density: field.sphere({ center: CENTRE, radius: 70 }).add(roughness) },
  { seed: 7 },
);
const CHUNK = { x: 625_000, y: 4, z: -625_000, level: 0 };

function disposedAfterTest<Resource extends { dispose(): void }>(resource: Resource): Resource {
  onTestFinished(() => resource.dispose());
  return resource;
}

test('any number of workers draws the same bytes, closed all the way', async () => {
  const digests = [];
  for (const workers of [0, 3]) {
    const stream = disposedAfterTest(new ChunkStream(island, { workers, viewDistance: 400, detail: 1 }));
    const seen = new Set([stream.drawn]);
    for (const eye of [above(0, 80, 0), above(40, 60, 0), above(-20, -75, 10)]) {
      stream.update(eye);
      for (; stream.progress < 1; seen.add(stream.drawn)) await new Promise((resolve) => setTimeout(resolve));
    }
    expect(seen.size).toBeGreaterThan(3);
    for (const drawn of seen) expect(countCracks([...drawn.values()].map(({ mesh }) => mesh))).toBe(0);

    const hash = createHash('sha256');
    for (const { id, mesh } of [...stream.drawn.values()].sort((a, b) => a.id.localeCompare(b.id))) {
      hash.update(id + mesh.origin);
      for (const part of Object.values(mesh)) if (ArrayBuffer.isView(part)) hash.update(part as Uint8Array);
    }
    digests.push(hash.digest('hex'));
  }
  expect(new Set(digests).size).toBe(1);
});

test('a refused request comes back as the same error, and the pool goes on', async () => {
  const pool = disposedAfterTest(new ChunkPool(island, { workers: 1 }));
  await expect(pool.submit({ ...CHUNK, x: Number.NaN }).result).rejects.toBeInstanceOf(KarstError);
  expect(await pool.submit(CHUNK).result).toEqual(island.meshChunk(CHUNK));
});

test('a worker that cannot open the world fails the stream', async () => {
  const broken = { ...island, meshChunk: () => null, recipe: { density: 'granite' } };
  const stream = disposedAfterTest(new ChunkStream(broken as never, { workers: 1, viewDistance: 1 }));
  stream.update(CENTRE);
  await expect(stream.ready()).rejects.toThrow(/worker failed.*density/);
  expect(() => stream.update(CENTRE)).toThrow(KarstError);
});

test.each([
  ['exits', 'process.exit(3)', /exited with code 3/],
  ['ends without a word', '', /exited with code 0/],
  ['throws', 'setTimeout(() => { throw new Error("boom"); })', /boom/],
  ['is missing', undefined, /Cannot find module/],
])('a worker that %s rejects its jobs', async (_, script, message) => {
  // The real host, beside another worker script.
  const folder = await mkdtemp(path.join(tmpdir(), 'karst-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const host = path.join(folder, 'host.mjs');
  await copyFile('dist/stream/host.node.js', host);
  if (script !== undefined) await writeFile(path.join(folder, 'worker.node.js'), script);
  const { startWorker } = await import(pathToFileURL(host).href);

  const pool = disposedAfterTest(new ChunkPool(island, { workers: 1, startWorker }));
  await expect(pool.submit(CHUNK).result).rejects.toThrow(message);
});

test('a script run with --input-type waits for its chunks, then exits without disposing', async () => {
  const script = `
    import { ChunkStream, field, openWorld } from 'karst';
    const stream = new ChunkStream(openWorld({ density: field.y.sub(5) }), { workers: 2, viewDistance: 1 });
    stream.update([8, 8, 8]);
    await stream.ready();
    console.log([...stream.drawn.keys()].join());`;
  const flags = ['--input-type=module', '--eval', script];
  const { stdout } = await promisify(execFile)(process.execPath, flags, { timeout: 30_000 });
  expect(stdout.trim().split(',')).toContain('0/0/0/0');
});

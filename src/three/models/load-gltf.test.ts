import { once } from 'node:events';
import { createServer } from 'node:http';
import { Box3, BoxGeometry } from 'three/webgpu';
import { afterAll, expect, test, vi } from 'vitest';
import { plantGlb } from '../../../test/support/plant-glb.ts';
import { KarstError } from '../../math/error.ts';
import { loadGltf } from './load-gltf.ts';

const palm = await plantGlb(new BoxGeometry(100, 400, 100), {});
const files = {
  '/palm.glb': palm,
  '/page.glb': '<!doctype html>',
  '/empty.glb': '',
  '/no-header.glb': palm.subarray(0, 10),
  '/no-json.glb': palm.subarray(0, 200),
  '/no-end.glb': palm.subarray(0, -40),
  '/old.gltf': JSON.stringify({ asset: { version: '1.0' } }),
  '/bare.gltf': JSON.stringify({
    asset: { version: '2.0' },
    textures: [{ source: 0 }],
    images: [{ uri: 'bark.png' }],
  }),
};
const server = createServer(({ url }, response) =>
  response.writeHead(url in files ? 200 : 404).end(files[url]),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const folder = `http://127.0.0.1:${server.address().port}/`;
afterAll(() => server.close().closeAllConnections());
// A browser's, which the loader reads to find `URL`.
vi.stubGlobal('self', globalThis);
vi.spyOn(console, 'error').mockImplementation(() => {});

test('a GLB is loaded', async () => {
  const { scene } = await loadGltf(new URL('palm.glb', folder));
  expect(new Box3().setFromObject(scene).max.y).toBeCloseTo(2);
});

test.each([
  ['nowhere.glb', 'the server answered 404'],
  ...['page', 'empty', 'no-header', 'no-json', 'no-end'].map((name) => [
    `${name}.glb`,
    'it is not a whole glTF file',
  ]),
  ['old.gltf', 'THREE.GLTFLoader: Unsupported asset'],
  ['bare.gltf', 'its texture bark.png is missing or broken'],
])('%s is refused by name', async (name, reason) => {
  const loading = loadGltf(folder + name);
  await expect(loading).rejects.toThrow(KarstError);
  await expect(loading).rejects.toThrow(`cannot load ${folder}${name}: ${reason}`);
});

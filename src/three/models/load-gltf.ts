import type { GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { LoaderUtils } from 'three/webgpu';
import { KarstError, messageOf } from '../../math/error.ts';

/**
 * Loads a `.glb` or `.gltf`, for a model, a plant or a building. `GLTFLoader` alone names no file when one is broken,
 * and carries on without a texture that it cannot read.
 *
 * @param loader One of your own, with decoders or plug-ins.
 */
export async function loadGltf(url: string | URL, loader?: GLTFLoader): Promise<GLTF> {
  const reader = loader ?? new (await import('three/addons/loaders/GLTFLoader.js')).GLTFLoader();
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const gltf = await reader.parseAsync(
      await response.arrayBuffer(),
      LoaderUtils.extractUrlBase(String(url)),
    );
    await checkTextures(gltf);
    return gltf;
  } catch (cause) {
    // The parser reads whatever lacks a GLB's signature as JSON, and trusts a GLB's lengths.
    const isMalformed = cause instanceof SyntaxError || cause instanceof RangeError;
    const reason = isMalformed ? 'it is not a whole glTF file' : messageOf(cause);
    throw new KarstError(`cannot load ${url}: ${reason}`, { cause });
  }
}

async function checkTextures({ parser }: GLTF): Promise<void> {
  const lost = (await parser.getDependencies('texture')).indexOf(null);
  if (lost < 0) return;
  const { uri, name = lost } = parser.json.images[parser.json.textures[lost].source] ?? {};
  throw new Error(`its texture ${uri && !uri.startsWith('data:') ? uri : name} is missing or broken`);
}

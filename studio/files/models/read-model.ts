// Reads a glTF from the files that came with it, and from nowhere else.
import { loadGltf } from 'karst/three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { WebGPURenderer } from 'three/webgpu';
import type { Batch } from '../drops.ts';

/** Its errors give a reason alone, for the caller to name the file. */
export async function readModel(path: string, batch: Batch, renderer: WebGPURenderer): Promise<GLTF> {
  /** The name of each file, by the address under which the loader reads it. */
  const names = new Map<string, string>();
  const addressOf = (file: File): string => {
    const url = URL.createObjectURL(file);
    names.set(url, file.name);
    return url;
  };
  /** Runs before the loader asks for anything, and leaves it no address but those of the batch. */
  const confine = ({ json }: GLTFParser): null => {
    for (const part of [...(json.buffers ?? []), ...(json.images ?? [])])
      if (part.uri !== undefined && !/^data:/i.test(part.uri))
        part.uri = addressOf(sideFile(String(part.uri), path, batch));
    return null;
  };

  // Each fetches its decoder from the studio's own site, if the model needs it.
  const [draco, ktx2] = [new DRACOLoader(), new KTX2Loader().detectSupport(renderer)];
  const loader = new GLTFLoader()
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2)
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => ({ name: 'confine', beforeRoot: () => confine(parser) }));
  const url = addressOf(batch.get(path) as File);
  try {
    return await loadGltf(url, loader);
  } catch (cause) {
    const reason = (cause as Error).message.replace(`cannot load ${url}: `, '').replace(/^THREE\.\w+: /, '');
    throw new Error(
      [...names].reduce((text, [each, name]) => text.replaceAll(each, () => name), reason),
      { cause },
    );
  } finally {
    for (const each of names.keys()) URL.revokeObjectURL(each);
    draco.dispose();
    ktx2.dispose();
  }
}

/** By its path from the model, or else by its name alone, since a file picker leaves folders out. */
function sideFile(uri: string, modelPath: string, batch: Batch): File {
  const [wanted, paths] = [stepsOf(`${modelPath}/../${unescaped(uri)}`), [...batch.keys()]];
  const named = paths.filter((path) => stepsOf(path).at(-1) === wanted.at(-1));
  const found = named.length === 1 ? named[0] : named.find((path) => stepsOf(path).join() === wanted.join());
  if (found) return batch.get(found) as File;
  throw new Error(`it needs ${uri.slice(0, 200)}; open the two together, or drop the folder that holds them`);
}

/** The folders and the name in a path, in one spelling. Windows ignores case, and macOS splits accents off. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const step of path.normalize().toLowerCase().split(/[/\\]/)) {
    if (step === '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps;
}

/** Exporters should escape a name, and some leave "100%.png" as it is. */
function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

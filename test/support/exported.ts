// Reads a GLB back as any other program would.
import { readFile } from 'node:fs/promises';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { validateBytes } from 'gltf-validator';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { weld } from './weld.ts';

export async function readGlb(file) {
  await MeshoptDecoder.ready;
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  const bytes = await readFile(file);
  const root = (await io.readBinary(bytes)).getRoot();
  const parts = Object.fromEntries(
    root
      .getDefaultScene()
      .listChildren()
      .map((part) => [part.getName(), part.listChildren()]),
  );
  return { bytes, root, parts };
}

/** The errors and warnings of Khronos's validator. */
export async function complaintsAbout({ bytes }) {
  const { messages } = (await validateBytes(bytes, { maxIssues: 0 })).issues;
  return messages.filter(({ severity }) => severity < 2);
}

/** Each primitive of some nodes, which must be neither turned nor scaled, as a `Surface` with its colours. */
export function surfacesOf(nodes) {
  return nodes.flatMap((node) =>
    node
      .getMesh()
      .listPrimitives()
      .map((primitive) => ({
        origin: node.getWorldTranslation(),
        positions: primitive.getAttribute('POSITION').getArray(),
        normals: primitive.getAttribute('NORMAL').getArray(),
        colors: primitive.getAttribute('COLOR_0').getArray(),
        indices: primitive.getIndices().getArray(),
      })),
  );
}

/** Welds the ground by equal positions. `cracks` are the open edges that do not lie in a face of the box. */
export function weldGround({ parts }, { min, max }) {
  const welded = weld(surfacesOf(parts.ground));
  const liesInFace = (ends) =>
    [0, 1, 2].some((axis) =>
      [min, max].some((face) => ends.every((end) => Math.abs(end[axis] - face[axis]) < 1e-3)),
    );
  return {
    ...welded,
    cracks: welded.openEdges.filter((ends) => !liesInFace(ends)),
    strays: welded.points.filter((point) =>
      point.some((at, axis) => at < min[axis] - 1e-3 || at > max[axis] + 1e-3),
    ),
  };
}

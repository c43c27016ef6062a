// `compileAsync` cannot stand in for this: in three.js r188 it ignores a render object function, and builds an
// override material after it has lost the shape that it was lent. Only a real pass gives the very programs of play.
import type { Object3D, WebGPURenderer } from 'three/webgpu';

interface RenderObject {
  readonly object: Object3D;
  readonly pipeline: object;
}

/** What both of three.js's back ends have. Given a list for its promise, a pipeline compiles in the background. */
interface Backend {
  createRenderPipeline(renderObject: RenderObject, promises: Promise<void>[] | null): void;
  destroyPipeline(pipeline: object): void;
  draw(renderObject: RenderObject, info: unknown): void;
}

const compilingOn = new WeakMap<Backend, Map<object, Promise<unknown>>>();

/**
 * Calls `render` with some objects visible, and takes them through all of a draw but its triangles. Resolves when the
 * driver has compiled their pipelines. Until then, three.js skips the draws that need those.
 */
export function rehearse(
  renderer: WebGPURenderer,
  objects: readonly Object3D[],
  render: () => void,
): Promise<unknown> {
  const backend = renderer.backend as unknown as Backend;
  const { createRenderPipeline, draw } = backend;
  const compiling = pipelinesCompilingOn(backend);
  const hidden = objects.filter(({ visible }) => !visible);
  // Other objects are left alone, since a render may nest one that happens only once, as for an environment map.
  backend.draw = (renderObject, info) => {
    if (!objects.includes(renderObject.object)) draw.call(backend, renderObject, info);
  };
  backend.createRenderPipeline = (renderObject, given) => {
    const promises = objects.includes(renderObject.object) ? [] : given;
    createRenderPipeline.call(backend, renderObject, promises);
    if (promises === given) return;
    const { pipeline } = renderObject;
    compiling.set(
      pipeline,
      Promise.all(promises ?? []).then(() => compiling.delete(pipeline)),
    );
  };
  for (const object of hidden) object.visible = true;
  try {
    render();
  } finally {
    for (const object of hidden) object.visible = false;
    Object.assign(backend, { createRenderPipeline, draw });
  }
  // Another view may have begun a pipeline that these objects share.
  return Promise.all(compiling.values());
}

function pipelinesCompilingOn(backend: Backend): Map<object, Promise<unknown>> {
  const known = compilingOn.get(backend);
  if (known) return known;
  const compiling = new Map<object, Promise<unknown>>();
  compilingOn.set(backend, compiling);
  // On WebGL 2, three.js r188 would poll for ever for a program that was deleted while it compiled.
  const destroy = backend.destroyPipeline.bind(backend);
  backend.destroyPipeline = (pipeline) => {
    const compiled = compiling.get(pipeline);
    if (compiled) compiled.then(() => destroy(pipeline));
    else destroy(pipeline);
  };
  return compiling;
}

// Dawn keeps a shader's syntax tree, about 1 MB of it, for as long as a script holds the module, and three.js r188
// holds every one. A pipeline that has been made needs neither.
import type { WebGPURenderer } from 'three/webgpu';

/** Part of the WebGPU back end. `createProgram` sets a program's `module`, which only the making of a pipeline reads. */
interface Backend {
  readonly device?: GPUDevice;
  get(program: object): { module?: object };
  createProgram(program: object): void;
}

const taught = new WeakSet<Backend>();

/** Has an initialised renderer let its shader modules be collected. One that a later pipeline needs is made again. */
export function holdShaderModulesWeakly(renderer: WebGPURenderer): void {
  const backend = renderer.backend as unknown as Backend;
  if (!backend.device || taught.has(backend)) return;
  taught.add(backend);
  const create = backend.createProgram.bind(backend);
  backend.createProgram = (program) => {
    let held: WeakRef<object>;
    Object.defineProperty(backend.get(program), 'module', {
      configurable: true,
      set(module: object) {
        held = new WeakRef(module);
      },
      get() {
        if (!held.deref()) create(program);
        return held.deref();
      },
    });
    create(program);
  };
}

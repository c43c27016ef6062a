// three.js r188 uploads the whole of an attribute when it makes its buffer. For a pool, that is mostly zeros, which
// stall a frame and take as much again in staging memory.
import type { BufferAttribute, WebGPURenderer } from 'three/webgpu';

type Create = (attribute: BufferAttribute) => void;

/** Part of the WebGPU back end. It makes no buffer for an attribute that has one. */
interface Backend {
  readonly device?: GPUDevice;
  get(attribute: BufferAttribute): { buffer?: GPUBuffer };
  createAttribute: Create;
  createIndexAttribute: Create;
}

const itemsInUse = new WeakMap<BufferAttribute, () => number>();
const taught = new WeakSet<Backend>();

/** Says that an attribute holds nothing of use after its first `count()` items, each of which is whole 32-bit words. */
export function noteEmptyRoom(attribute: BufferAttribute, count: () => number): void {
  itemsInUse.set(attribute, count);
}

/** Has an initialised renderer leave that room out when it first uploads such an attribute. WebGL 2 sends it all. */
export function skipEmptyRoom(renderer: WebGPURenderer): void {
  const backend = renderer.backend as unknown as Backend;
  const { device } = backend;
  if (!device || taught.has(backend)) return;
  taught.add(backend);
  const sparing =
    (create: Create, use: GPUBufferUsageFlags): Create =>
    (attribute) => {
      const count = itemsInUse.get(attribute);
      if (count) {
        const { array, itemSize } = attribute;
        const usage = use | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
        const buffer = device.createBuffer({ size: array.byteLength, usage });
        device.queue.writeBuffer(buffer, 0, array as Float32Array<ArrayBuffer>, 0, count() * itemSize);
        backend.get(attribute).buffer = buffer;
      }
      create.call(backend, attribute);
    };
  backend.createAttribute = sparing(backend.createAttribute, GPUBufferUsage.VERTEX);
  backend.createIndexAttribute = sparing(backend.createIndexAttribute, GPUBufferUsage.INDEX);
}

import { BufferAttribute, InstancedBufferGeometry } from 'three/webgpu';

/** Triangles of a plant that is 1 tall, with its foot at the origin. */
export interface Shape {
  readonly position: Float32Array;
  /** Where each vertex has moved to by the time that the plant is far enough to lose its detail. */
  readonly coarse: Float32Array;
  readonly normal: Float32Array;
  readonly uv: Float32Array;
  /** Four to a vertex: its sheet, the share of the sky that it sees, its thinness as a leaf, and a factor on its colour. */
  readonly look: Float32Array;
  /** Linear, if its vertices have colours. */
  readonly color?: Float32Array;
  readonly indices: Uint32Array;
  /** The first this many indices are the plant without its detail. */
  readonly coarseCount: number;
}

const SIZES = { position: 3, coarse: 3, normal: 3, uv: 2, look: 4, color: 3 } as const;

/** Each geometry has GPU buffers of its own, so that any can be disposed alone. */
export function geometryOf(shape: Shape, isCoarse: boolean): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  for (const [name, size] of Object.entries(SIZES)) {
    const values = shape[name as keyof typeof SIZES];
    if (values) geometry.setAttribute(name, new BufferAttribute(values, size));
  }
  return geometry.setIndex(
    new BufferAttribute(shape.indices.slice(0, isCoarse ? shape.coarseCount : undefined), 1),
  );
}

/** How far it reaches from its own axis. */
export function radiusOf({ position, coarse }: Shape): number {
  let squared = 0;
  for (const points of [position, coarse]) {
    for (let at = 0; at < points.length; at += 3)
      squared = Math.max(squared, points[at] ** 2 + points[at + 2] ** 2);
  }
  return Math.sqrt(squared);
}

export function thinnessOf({ look }: Shape): number {
  let most = 0;
  for (let at = 2; at < look.length; at += 4) most = Math.max(most, look[at]);
  return most;
}

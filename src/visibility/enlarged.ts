/** A copy of a buffer with twice the room that is needed, so that it seldom has to grow again. */
export function enlarged<Buffer extends Float32Array | Float64Array>(buffer: Buffer, needed: number): Buffer {
  const larger = new (buffer.constructor as new (length: number) => Buffer)(2 * needed);
  larger.set(buffer);
  return larger;
}

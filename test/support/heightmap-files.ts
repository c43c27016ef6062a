// Heightmaps as files, written with none of the code that reads them.
import { deflateSync } from 'node:zlib';

/** Row after row. */
export const gridOf = ([columns, rows], valueAt) =>
  Array.from({ length: columns * rows }, (_, at) => valueAt(at % columns, Math.floor(at / columns)));

/** `type` is as in DataView's methods, such as "Int16". */
export function bytesOf(values, type, isLittle = true) {
  const width = Number(/\d+/.exec(type)) / 8;
  const view = new DataView(new ArrayBuffer(width * values.length));
  for (const [at, value] of values.entries()) view[`set${type}`](width * at, value, isLittle);
  return Buffer.from(view.buffer);
}

const TIFF_TYPES = { Uint8: 2, Uint16: 3, Uint32: 4, Float64: 12 };
const TILE = 16;

/**
 * A TIFF of one band: a plain strip, or deflated tiles, less those that are all NaN. `scale` is a pixel's size, `north` the top's coordinate, and
 * `keys` the GeoTIFF keys by number.
 */
export function tiffOf(
  values,
  [columns, rows],
  { type, isTiled, scale, north = 0, keys = {}, noData, metadata },
) {
  const tileAt = (x, z) =>
    gridOf([TILE, TILE], (dx, dz) => values[(TILE * z + dz) * columns + TILE * x + dx] ?? 0);
  const blocks = isTiled
    ? gridOf(
        [columns, rows].map((count) => Math.ceil(count / TILE)),
        (x, z) =>
          tileAt(x, z).every(Number.isNaN) ? Buffer.alloc(0) : deflateSync(bytesOf(tileAt(x, z), type)),
      )
    : [bytesOf(values, type)];
  const text = (words) => ['Uint8', [...Buffer.from(`${words}\0`)]];
  const keyList = Object.entries(keys).flatMap(([key, value]) => [Number(key), 0, 1, value]);
  const headerWith = (start) => {
    const offsets = blocks.map((_, index) => start + Buffer.concat(blocks.slice(0, index)).length);
    const [starts, counts] = [offsets, blocks.map(({ length }) => length)].map((list) => ['Uint32', list]);
    const tags = Object.entries({
      256: ['Uint32', [columns]],
      257: ['Uint32', [rows]],
      258: ['Uint16', [Number(/\d+/.exec(type))]],
      259: ['Uint16', [isTiled ? 8 : 1]],
      262: ['Uint16', [1]],
      277: ['Uint16', [1]],
      ...(isTiled
        ? { 322: ['Uint16', [TILE]], 323: ['Uint16', [TILE]], 324: starts, 325: counts }
        : { 273: starts, 278: ['Uint32', [rows]], 279: counts }),
      339: ['Uint16', [{ U: 1, I: 2, F: 3 }[type[0]]]],
      ...(scale && {
        33550: ['Float64', [...scale, 0]],
        33922: ['Float64', [0, 0, 0, 10, north, 0]],
        34735: ['Uint16', [1, 1, 0, keyList.length / 4, ...keyList]],
      }),
      ...(metadata && { 42112: text(`<GDALMetadata>${metadata}</GDALMetadata>`) }),
      ...(noData !== undefined && { 42113: text(noData) }),
    });
    const long = [];
    const entries = tags.map(([tag, [kind, list]]) => {
      const data = bytesOf(list, kind);
      const offset = 14 + 12 * tags.length + Buffer.concat(long).length;
      const field = data.length <= 4 ? Buffer.concat([data], 4) : bytesOf([offset], 'Uint32');
      if (data.length > 4) long.push(data);
      return Buffer.concat([
        bytesOf([tag, TIFF_TYPES[kind]], 'Uint16'),
        bytesOf([list.length], 'Uint32'),
        field,
      ]);
    });
    const opening = bytesOf([0x4949, 42, 8, 0, tags.length], 'Uint16');
    return Buffer.concat([opening, ...entries, Buffer.alloc(4), ...long]);
  };
  return Buffer.concat([headerWith(headerWith(0).length), ...blocks]);
}

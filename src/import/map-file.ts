/** A heightmap's file, wherever it is kept. It is read in parts, so that one too large is refused unread. */
export interface MapFile {
  /** Without its folder. */
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  /** Fills a buffer from a place in the file. What lies past the file's end is left as it was. */
  readInto(bytes: Uint8Array, offset: number): Promise<void>;
  /** What the JSON file beside it holds, whose name is its own and `.json`. It may reject. */
  sidecar(): Promise<unknown>;
}

/** Past the end of the file, they are zeros. */
export async function bytesOf(
  file: MapFile,
  offset = 0,
  length = file.size,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  await file.readInto(bytes, offset);
  return bytes;
}

/** The starts of formats that are often found under a heightmap's name, one character to a byte. */
const SIGNATURES = {
  PNG: '\x89PNG\r\n',
  JPEG: '\xff\xd8\xff',
  GIF: 'GIF8',
  TIFF: 'II*\0\b',
  ZIP: 'PK\x03\x04',
  gzip: '\x1f\x8b\b',
};

/** The format that a file's first bytes announce, if it is a well-known one. */
export function formatOf(start: Uint8Array): keyof typeof SIGNATURES | undefined {
  const text = String.fromCharCode(...start.subarray(0, 8));
  const formats = Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[];
  return formats.find((format) => text.startsWith(SIGNATURES[format]));
}

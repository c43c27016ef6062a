// CRC-32, as zlib has it. Browsers offer none, and their digests can be neither continued nor had at once.

const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let bits = byte;
  for (let bit = 0; bit < 8; bit++) bits = (bits >>> 1) ^ (bits & 1 ? 0xedb88320 : 0);
  return bits;
});

const encoder = new TextEncoder();
/** Spares each edit a buffer of its own. */
const scratch = new Uint8Array(1024);

/** Of a text's UTF-8. `before` is that of the text that it follows. */
export function checksumOf(text: string, before = 0): number {
  // In one piece, since Chromium copies all of a text however little of it there is room for.
  const bytes = 3 * text.length <= scratch.length ? scratch : new Uint8Array(3 * text.length);
  const { written } = encoder.encodeInto(text, bytes);
  let bits = ~before;
  for (let at = 0; at < written; at++) bits = (bits >>> 8) ^ TABLE[(bits ^ bytes[at]) & 255];
  return ~bits >>> 0;
}

/** `before`, and then the checksum up to the end of each of the texts that follow. */
export function runningChecksums(before: number, texts: readonly string[]): number[] {
  const checksums = [before];
  for (const text of texts) checksums.push(checksumOf(text, checksums[checksums.length - 1]));
  return checksums;
}

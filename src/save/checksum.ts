// CRC-32, as zlib has it. Browsers offer none, and their digests can be neither continued nor had at once.

const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let bits = byte;
  for (let bit = 0; bit < 8; bit++) bits = (bits >>> 1) ^ (bits & 1 ? 0xedb88320 : 0);
  return bits;
});

const encoder = new TextEncoder();
const bytes = new Uint8Array(4096);

/** Of a text's UTF-8. `before` is that of the text that it follows. */
export function checksumOf(text: string, before = 0): number {
  let bits = ~before;
  for (let rest = text; rest !== ''; ) {
    const { read, written } = encoder.encodeInto(rest, bytes);
    for (let at = 0; at < written; at++) bits = (bits >>> 8) ^ TABLE[(bits ^ bytes[at]) & 255];
    rest = rest.slice(read);
  }
  return ~bits >>> 0;
}

/** `before`, and then the checksum up to the end of each of the texts that follow. */
export function runningChecksums(before: number, texts: readonly string[]): number[] {
  const checksums = [before];
  for (const text of texts) checksums.push(checksumOf(text, checksums[checksums.length - 1]));
  return checksums;
}

// Text files, as people save them.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { ParseError } from 'jsonc-parser';
import { KarstError } from '../math/error.ts';

/** Decodes as a browser does: UTF-8, or the UTF-16 that a byte order mark announces. */
export const decodeText = (bytes: ArrayBuffer | Uint8Array): string => legacyHookDecode(bytes);

/** JSON as people write it, with comments and trailing commas. An error gives its place, and quotes nothing. */
export async function parseJson(text: string): Promise<unknown> {
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const [{ error, offset }] = errors;
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const problem = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new KarstError(
    `it is not valid JSON: ${problem} at line ${lines.length}, column ${lines[lines.length - 1].length + 1}`,
  );
}

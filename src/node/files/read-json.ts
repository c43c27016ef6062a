import { readFile } from 'node:fs/promises';
import { decodeText, parseJson } from '../../import/text.ts';
import { KarstError } from '../../math/error.ts';
import { reasonFor } from './reason.ts';

export async function readJson(file: string): Promise<unknown> {
  try {
    return await parseJson(decodeText(await readFile(file)));
  } catch (cause) {
    throw new KarstError(`cannot read ${file}: ${reasonFor(cause)}`, { cause });
  }
}

import { existsSync } from 'node:fs';
import { appendFile, rm, writeFile } from 'node:fs/promises';
import { KarstError } from '../index.ts';
import { reasonFor } from '../node/files/reason.ts';

/** Proves that a file can be written, leaving it as it was, and returns the function that writes it. */
export async function prepareOutput(file: string): Promise<(bytes: Uint8Array) => Promise<void>> {
  const fail = (cause: unknown): never => {
    throw new KarstError(`cannot write ${file}: ${reasonFor(cause)}`, { cause });
  };
  const existed = existsSync(file);
  await appendFile(file, '').catch(fail);
  if (!existed) await rm(file);
  return (bytes) => writeFile(file, bytes).catch(fail);
}

export function preparePng(file: string): ReturnType<typeof prepareOutput> {
  if (!/\.png$/i.test(file)) throw new KarstError(`the picture is a PNG, so ${file} must end in .png`);
  return prepareOutput(file);
}

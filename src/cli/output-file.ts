import { KarstError } from '../index.ts';
import { checkReplaceable } from '../node/files/replace-files.ts';

/** Refuses a picture's file before any work is spent on it. The ending also keeps a slip from replacing a recipe. */
export async function checkPngOutput(file: string): Promise<void> {
  if (!/\.png$/i.test(file)) throw new KarstError(`the picture is a PNG, so ${file} must end in .png`);
  await checkReplaceable(file);
}

import { getSystemErrorMap } from 'node:util';

/** Why something failed, in one line: "no such file or directory", say. */
export function reasonFor(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno, code } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a folder';
  const system = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  const [message] = error.message.split('\nRequire stack:');
  return system ?? message.replace(/\s+/g, ' ').trim();
}

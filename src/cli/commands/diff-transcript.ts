import { readFile } from 'node:fs/promises';
import { KarstError } from '../../index.ts';
import { reasonFor } from '../../node/files/reason.ts';
import { diffTranscripts } from '../../visibility/index.ts';
import { type CommandFlags, command, report } from '../world-command.ts';

export const diffTranscriptCommand = command('diff-transcript')
  .description('give the first difference in each frame of two transcripts; exits with 1 if there is any')
  .argument('<first>', 'a file from render --transcript')
  .argument('<second>', 'another')

  .action(async (first: string, second: string, flags: CommandFlags) => {
    const differences = diffTranscripts(await read(first), await read(second));
    const lines = differences.flatMap(({ frame, index, entries: [a, b] }) => [
      `frame ${frame}, turn ${index}`,
      `< ${a ?? '(ended)'}`,
      `> ${b ?? '(ended)'}`,
    ]);
    report(flags, { differences }, lines.join('\n') || 'The transcripts agree');
    if (differences.length > 0) process.exitCode = 1;
  });

function read(file: string): Promise<string> {
  return readFile(file, 'utf8').catch((cause) => {
    throw new KarstError(`cannot read ${file}: ${reasonFor(cause)}`, { cause });
  });
}

#!/usr/bin/env node
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { KarstError, presets } from '../index.ts';
import { suggest } from '../math/suggest.ts';
import { reasonFor } from '../node/files/reason.ts';
import { assetsCommand } from './commands/assets.ts';
import { bakeWorkerCommand } from './commands/bake-worker.ts';
import { diffTranscriptCommand } from './commands/diff-transcript.ts';
import { exportCommand } from './commands/export.ts';
import { findCommand } from './commands/find.ts';
import { hashCommand } from './commands/hash.ts';
import { importCommand } from './commands/import.ts';
import { mapCommand } from './commands/map.ts';
import { renderCommand } from './commands/render.ts';
import { serveCommand } from './commands/serve.ts';
import { viewCommand } from './commands/view.ts';
import { namesAFile } from './world-command.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');

const EXAMPLES = `
Examples:
  karst                                    the studio, on the valley
  karst view world.ts --seed 7             the same, on a recipe of your own
  karst render town --shot hamlet -o a.png
  karst help render                        a command's options`;

const program = new Command('karst')
  .description(description)
  .version(version)
  .helpCommand(true)
  .addHelpText('after', EXAMPLES)
  .exitOverride()
  .configureOutput({ outputError() {} });
for (const command of [
  viewCommand,
  serveCommand,
  renderCommand,
  mapCommand,
  findCommand,
  hashCommand,
  exportCommand,
  bakeWorkerCommand,
  importCommand,
  assetsCommand,
  diffTranscriptCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program), { isDefault: command === viewCommand });
}

/** `view` is the default, so it would otherwise take a misspelt or misplaced command for a world. */
function checkCommand([first, ...rest]: readonly string[]): void {
  const commands = program.commands.map((command) => command.name());
  const unknown = (kind: string, word: string, known: string[]): KarstError =>
    new KarstError(`there is no ${kind} ${JSON.stringify(word)}; ${suggest(word, known)}`);
  if (first === undefined || commands.includes(first)) return;
  if (first === 'help') {
    const [topic] = rest;
    if (topic && !topic.startsWith('-') && !commands.includes(topic))
      throw unknown('command', topic, commands);
  } else if (first.startsWith('-')) {
    const [world] = viewCommand.parseOptions([first, ...rest]).operands;
    if (commands.includes(world))
      throw new KarstError(`the command comes before its options: karst ${world} ${first} …`);
  } else if (!Object.hasOwn(presets, first) && !namesAFile(first)) {
    throw unknown('command or preset', first, ['help', ...commands, ...Object.keys(presets)]);
  }
}

try {
  checkCommand(process.argv.slice(2));
  await program.parseAsync();
} catch (error) {
  // Commander also throws once it has printed help or the version.
  if (error instanceof CommanderError && /help|version/.test(error.code)) {
    process.exitCode = error.exitCode;
  } else {
    const text = process.env.KARST_DEBUG
      ? inspect(error)
      : `karst: ${reasonFor(error).replace(/^error: /, '')}`;
    // A misplaced or misspelt `--queue` is quoted, and its URL may hold a password.
    console.error(text.replace(/(rediss?:\/+)\S*@/g, '$1'));
    process.exitCode = 1;
  }
}

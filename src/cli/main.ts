#!/usr/bin/env node
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { KarstError, presets } from '../index.ts';
import { suggest } from '../math/suggest.ts';
import { reasonFor } from '../node/files/reason.ts';
import { assetsCommand } from './assets.ts';
import { bakeWorkerCommand } from './bake-worker.ts';
import { diffTranscriptCommand } from './diff-transcript.ts';
import { exportCommand } from './export.ts';
import { findCommand } from './find.ts';
import { hashCommand } from './hash.ts';
import { importCommand } from './import.ts';
import { mapCommand } from './map.ts';
import { renderCommand } from './render.ts';
import { serveCommand } from './serve.ts';
import { viewCommand } from './view.ts';
import { namesAFile } from './world-command.ts';

const { version, description } = createRequire(import.meta.url)('../../package.json');

const program = new Command('karst')
  .description(description)
  .version(version)
  .helpCommand(true)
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

/** `view` is the default, so it would otherwise take a misspelt command for a world. */
function checkFirstWord(word: string | undefined): void {
  const known = ['help', ...program.commands.map((command) => command.name()), ...Object.keys(presets)];
  if (!word || word.startsWith('-') || known.includes(word) || namesAFile(word)) return;
  throw new KarstError(`there is no command or preset ${JSON.stringify(word)}; ${suggest(word, known)}`);
}

try {
  checkFirstWord(process.argv[2]);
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

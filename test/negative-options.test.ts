// Options that take coordinates are found by their placeholders, so a new one is tried with no change here.
import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { karst } from './support/command.ts';

const files = readdirSync('src/cli/commands');
const modules = await Promise.all(
  files.map((name) => import(/* @vite-ignore */ `../dist/cli/commands/${name.replace(/\.ts$/, '.js')}`)),
);
const commands = modules.flatMap(Object.values).filter((each) => each instanceof Command);

const IS_SIGNED = /^([xyz]\d?|low|high|lon\w*|lat\w*|seed)$/;
const cases = commands.flatMap((command) =>
  command.options.flatMap((option) => {
    const parts =
      /<(.*)>/
        .exec(option.flags)?.[1]
        .split(/[[\],]+/)
        .filter(Boolean) ?? [];
    const values = parts.map((_, index) => -64.5 + index);
    return IS_SIGNED.test(parts[0]) && option.long !== '--spacing'
      ? { command, option, values, name: `${command.name()} ${option.long}` }
      : [];
  }),
);

const leavesOf = (value) =>
  typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [Number(value)];

test('the table has the options that it should', () => {
  const known = [
    'hash --box',
    'render --from',
    'map --slice',
    'find --near',
    'view --seed',
    'import --range',
    'export --focus',
  ];
  expect(cases.map(({ name }) => name)).toEqual(expect.arrayContaining(known));
});

test.each(cases)(
  '$name takes negative numbers, after a space or an equals sign',
  ({ command, option, values }) => {
    for (const words of [[option.long, values.join()], [`${option.long}=${values}`]]) {
      command.setOptionValue(option.attributeName(), undefined);
      expect(command.parseOptions([...words, 'world'])).toEqual({ operands: ['world'], unknown: [] });
      // A place gains a height of zero.
      expect(leavesOf(command.getOptionValue(option.attributeName())).filter(Boolean)).toEqual(values);
    }
  },
);

test('they reach the command through the whole program', async () => {
  const { stdout } = await karst('find surface --near -900,-.5,-1e3 --seed=-3 --radius 0 --json');
  expect(JSON.parse(stdout)).toMatchObject({ seed: '-3', near: [-900, -0.5, -1000] });
});

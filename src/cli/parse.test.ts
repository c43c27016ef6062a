import { Command } from 'commander';
import { expect, test } from 'vitest';
import { namesFrom } from './parse.ts';

test('a list of names that is given twice keeps both', () => {
  const command = new Command().option('--off <a,b>', '', namesFrom(['grass', 'trees', 'water']));
  command.parse(['--off', 'grass, trees', '--off', 'water,trees'], { from: 'user' });
  expect(command.opts().off).toEqual(['grass', 'trees', 'water']);
});

test('a misspelt name in a list is the one that the message names', () => {
  expect(() => namesFrom(['shadows', 'trees'])('trees,shadow')).toThrow(
    /no "shadow".*did you mean "shadows"/,
  );
});

// A process that writes a save. It runs each line of its input as a command, and answers with a line of JSON.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { openSave } from '../../dist/node/index.js';

const say = (value) => writeSync(1, `${JSON.stringify(value)}\n`);
let save;

/** Each dig's X is its number. */
function digMore(count) {
  for (let i = 0; i < count; i++) {
    save.world.edit({ op: 'dig', shape: 'sphere', center: [save.world.editCount, 0, 0], radius: 1 });
  }
}

const commands = {
  async open(file, options) {
    save = await openSave(file, { ...options, onError: ({ code }) => say(`unasked ${code}`) });
  },
  dig: digMore,
  digAndExit(count) {
    digMore(count);
    process.exit();
  },
  flush: () => save.flush(),
  close: () => save.close(),
  async digForever() {
    for (;;) {
      digMore(25);
      await save.flush();
      say(save.world.editCount);
    }
  },
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...args] = JSON.parse(line);
  try {
    await commands[name](...args);
    say('done');
  } catch (error) {
    say(error.code ?? error.message);
  }
}

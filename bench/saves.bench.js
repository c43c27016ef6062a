import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { exportSave, field } from 'karst';
import { openSave } from 'karst/node';
import { median } from './support/measure.js';

const EDITS = 100_000;
/** The nth of an even spread of digs over 4 km². */
const dig = (n) => ({
  op: 'dig',
  shape: 'sphere',
  center: [2000 * ((n * 0.7548776662) % 1), 0, 2000 * ((n * 0.569840291) % 1)],
  radius: 1,
});

async function medianMs(count, job) {
  const times = [];
  for (let n = 0; n < count; n++) {
    const start = performance.now();
    await job(n);
    times.push(performance.now() - start);
  }
  return median(times);
}

export default async function bench() {
  const folder = mkdtempSync(path.join(tmpdir(), 'karst-'));
  const file = path.join(folder, 'bench.karst');
  const save = await openSave(file, { recipe: { density: field.y } });
  const flushOne = (n) => save.world.edit(dig(n)) && save.flush();
  const small = await medianMs(41, flushOne);
  while (save.world.editCount < EDITS) save.world.edit(dig(save.world.editCount));
  await save.flush();
  const large = await medianMs(41, flushOne);
  await save.close();
  const open = await medianMs(3, async () => (await openSave(file)).close());
  const write = await medianMs(3, () => exportSave(save.world));
  const { size } = statSync(file);
  rmSync(folder, { recursive: true });

  const row = (measure, result) => ({ measure, result: +result.toPrecision(2) });
  return [
    row('a dig and its flush, in a new save (ms)', small),
    row('the same, with 100,000 edits stored (ms)', large),
    row('opening those (ms)', open),
    row('exporting them (ms)', write),
    row('their file (MB)', size / 1e6),
  ];
}

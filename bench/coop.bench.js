// 32 players on loopback, against a host in a process of its own that writes a real save.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { hashWorld, joinWorld } from 'karst';
import { loadWorld } from 'karst/node';
import { WebSocket } from 'ws';
import { percentile } from './support/measure.js';

const [PLAYERS, EDITS_PER_SECOND, SECONDS] = [32, 10, 10];
const BIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Players walk, dig and fill in one patch of 32 m, so that their edits clash and their order matters. */
async function play(client, player, [x, y, z], onEdit) {
  const start = performance.now() + (player / PLAYERS / EDITS_PER_SECOND) * 1000;
  for (let step = 0; step < EDITS_PER_SECOND * SECONDS; step++) {
    await sleep(Math.max(start + (step * 1000) / EDITS_PER_SECOND - performance.now(), 0));
    const n = step * PLAYERS + player;
    const center = [x + 32 * ((n * 0.7548776662) % 1), y, z + 32 * ((n * 0.569840291) % 1)];
    client.setPresence({ position: center });
    onEdit(client, { op: n % 3 ? 'dig' : 'fill', shape: 'sphere', center, radius: 1 });
  }
  await client.settled();
}

async function measure(socketUrl, file) {
  const clients = [];
  while (clients.length < PLAYERS) clients.push(await joinWorld(new WebSocket(socketUrl)));
  const [x, y, z] = clients[0].world.spawn();
  const corner = [Math.floor(x / 16) * 16, y, Math.floor(z / 16) * 16];

  const [toConfirm, toShow, underWay] = [[], [], new Map()];
  for (const { world } of clients) {
    world.onEdit(({ edit }) => {
      const trip = underWay.get(edit.center[0]);
      if (trip?.seenBy.add(world).size !== PLAYERS) return;
      toShow.push(performance.now() - trip.start);
      underWay.delete(edit.center[0]);
    });
  }
  const onEdit = (client, edit) => {
    const start = performance.now();
    underWay.set(edit.center[0], { start, seenBy: new Set() });
    client.edit(edit).then(({ ok }) => ok && toConfirm.push(performance.now() - start));
  };
  await Promise.all(clients.map((client, player) => play(client, player, corner, onEdit)));
  await sleep(500);
  for (const client of clients) client.close();

  const box = { min: [corner[0], y - 1, corner[2]], max: [corner[0] + 32, y + 1, corner[2] + 32] };
  const worlds = [await loadWorld(file), ...clients.map(({ world }) => world)];
  return { toConfirm, toShow, digests: new Set(worlds.map((world) => hashWorld(world, box))).size };
}

export default async function bench() {
  const folder = mkdtempSync(path.join(tmpdir(), 'karst-'));
  const args = [BIN, 'serve', 'surface', '--port', '0', '--json'];
  const host = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const { socketUrl, save } = JSON.parse((await once(createInterface(host.stdout), 'line'))[0]);
    const { toConfirm, toShow, digests } = await measure(socketUrl, save);
    const spread = (measure, samples) =>
      Object.entries({ median: 0.5, p95: 0.95, worst: 1 }).map(([name, share]) => ({
        measure: `${measure}, ${name} (ms)`,
        result: +percentile(samples, share).toFixed(1),
        target: '',
      }));
    return [
      { measure: `digests among ${PLAYERS} clients and the save`, result: digests, target: 1 },
      { measure: 'edits confirmed', result: toConfirm.length, target: PLAYERS * EDITS_PER_SECOND * SECONDS },
      ...spread('an edit, to its confirmation', toConfirm),
      ...spread('an edit, to the last client', toShow),
    ];
  } finally {
    host.kill();
    await once(host, 'exit');
    rmSync(folder, { recursive: true });
  }
}

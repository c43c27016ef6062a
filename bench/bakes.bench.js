import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { lacksRedis, startRedis } from '../test/support/redis.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Metres along the square that a queue bakes. */
const QUEUE_SIDE = 768;

/** One bake, in a process of its own so that its memory is its own. */
const BAKE = `
  import { heightOps, openWorld, ops } from 'karst';
  import { bakeTiles } from 'karst/node';
  const [folder, options] = JSON.parse(process.argv[1]);
  const height = [heightOps.landform({ mountains: 60 })];
  const world = openWorld({ ops: [ops.terrain({ height })] }, { seed: 7 });
  const [start, before] = [performance.now(), process.cpuUsage()];
  const { tiles, bytes } = await bakeTiles(world, folder, options);
  const { user, system } = process.cpuUsage(before);
  const [seconds, cpu] = [(performance.now() - start) / 1e3, (user + system) / 1e6];
  console.log(JSON.stringify({ tiles, bytes, seconds, cpu, memory: process.resourceUsage().maxRSS / 1024 }));`;

async function bake(scratch, [width, depth], options) {
  const folder = await mkdtemp(path.join(scratch, 'tiles-'));
  const box = { min: [0, -64, 0], max: [width, 192, depth] };
  const args = ['--input-type=module', '--eval', BAKE, JSON.stringify([folder, { box, ...options }])];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout);
}

/** The same bake on two workers, each of one thread, and then on one of them. Another box warms them up. */
async function bakeOnQueue(scratch, launcherOf = () => []) {
  const redis = await startRedis();
  const args = ['dist/cli/main.js', 'bake-worker', '--queue', redis.url, '--workers', '1'];
  const workers = [0, 1].map((core) => {
    const [program, ...rest] = [...launcherOf(core), process.execPath, ...args];
    return spawn(program, rest, { cwd: ROOT });
  });
  const bakeSquare = (side) => bake(scratch, [side, side], { queue: redis.url });
  try {
    // The compiler is busy for a worker's first ten seconds, and only a lone worker has a core to spare for it.
    await bakeSquare(QUEUE_SIDE - 64);
    const two = await bakeSquare(QUEUE_SIDE);
    workers[1].kill();
    await once(workers[1], 'exit');
    return [await bakeSquare(QUEUE_SIDE), two];
  } finally {
    for (const worker of workers) worker.kill('SIGKILL');
    await redis.stop();
  }
}

const row = (work, { tiles, bytes, seconds, cpu, memory }, ratio = '', target = '') => ({
  work,
  tiles,
  'MB written': Math.round(bytes / 1e6),
  seconds: +seconds.toFixed(1),
  'own CPU seconds': +cpu.toFixed(1),
  'own peak MB': Math.round(memory),
  ratio,
  target,
});

export default async function bench() {
  const scratch = await mkdtemp(path.join(tmpdir(), 'karst-'));

  try {
    const small = await bake(scratch, [256, 256]);
    const large = await bake(scratch, [1280, 512]);
    const growth = (name) => `${(large[name] / small[name]).toFixed(2)}× ${name}`;
    const rows = [
      row('256 m square, on all cores', small),
      row('10× the area', large, `${growth('seconds')}, ${growth('memory')}`, 'at most 11×, 1.3×'),
    ];
    if (lacksRedis) return [...rows, { work: 'a queue: skipped, for want of redis-server' }];
    const compare = (workers, [one, two]) => [
      row(`${QUEUE_SIDE} m square, on one ${workers}`, one),
      row('on two', two, `${(one.seconds / two.seconds).toFixed(2)}× as fast`, 'at least 1.7×'),
    ];
    rows.push(...compare('worker', await bakeOnQueue(scratch)));
    if (process.platform !== 'linux') return rows;
    // A lone worker also collects garbage on the other core, which a machine of its own would not give it.
    const pinned = await bakeOnQueue(scratch, (core) => ['taskset', '--cpu-list', String(core)]);
    return [...rows, ...compare('worker held to a core', pinned)];
  } finally {
    await rm(scratch, { recursive: true });
  }
}

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

/** CI skips nothing. */
export const lacksRedis = Boolean(spawnSync('redis-server', ['--version']).error) && !process.env.CI;

/** Starts a server that saves nothing, on a free port of the loopback address. */
export async function startRedis(password = 'open-sesame') {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const settings = { bind: '127.0.0.1', port, save: '', requirepass: password };
  const server = spawn(
    'redis-server',
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
  );
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  const stop = () => server.kill('SIGKILL') && exited;
  for await (const line of createInterface(server.stdout)) {
    if (line.includes('Ready to accept'))
      return { url: `redis://:${password}@127.0.0.1:${port}`, password, port, server, stop };
  }
  throw new Error('redis-server ended before it was ready');
}

import { MOST_THREADS } from '../../node/bake/threads.ts';
import { startBakeWorker } from '../../node/index.ts';
import * as parse from '../parse.ts';
import { command, report } from '../world-command.ts';

export const bakeWorkerCommand = command('bake-worker')
  .description('bake 3D Tiles for each `karst export --queue` on a queue, until it is stopped')
  .requiredOption('--queue <url>', 'the Redis server, such as redis://host:6379')
  .option(
    '--workers <count>',
    'threads that bake (default: one for each core)',
    parse.integerFrom(1, MOST_THREADS),
  )

  .action(async ({ queue, workers, json }: { queue: string; workers?: number; json?: boolean }) => {
    const worker = await startBakeWorker({ queue, workers, onNotice: console.error });
    console.error(`Taking jobs from ${worker.queue}, ${worker.workers} at a time.`);
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.once(signal, () => void worker.close().catch(() => {}));
    await worker.closed;
    report({ json }, { queue: worker.queue, jobs: worker.jobs }, `Did ${worker.jobs} jobs.`);
  });

import { proxy, wrap } from 'comlink';
import { Task } from '../ui/task.ts';

/** What a worker exposes. It may tell the share of its work that is done. */
export type Job<Order, Result> = (order: Order, tell: (share: number) => void) => Promise<Result>;

/** Has a worker do its one job, under a card that shows its progress, and ends it. Cancelling gives undefined. */
export async function runJob<Order, Result>(
  worker: Worker,
  order: Order,
  text: string,
): Promise<Result | undefined> {
  const job = wrap<Job<unknown, unknown>>(worker) as Job<Order, Result>;
  let task: Task | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const fail = ({ message = 'its worker did not load' }): void =>
        reject(new Error(`${text} failed: ${message}`));
      task = new Task(text, () => resolve(undefined));
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event);
      };
      job(
        order,
        proxy((share: number) => task?.update(text, share)),
      ).then(resolve, fail);
    });
  } finally {
    worker.terminate();
    task?.end();
  }
}

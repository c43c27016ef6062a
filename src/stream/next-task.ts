const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** Runs `task` soon, after messages that have already arrived. Browsers would slow a timer down. */
export function nextTask(task: () => void): void {
  if (typeof globalThis.setImmediate === 'function') {
    globalThis.setImmediate(task);
    return;
  }
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  waiting.push(task);
  channel.port2.postMessage(null);
}

/** Lets other tasks, such as a frame, run first. */
export const pause = (): Promise<void> => new Promise(nextTask);

// Shows long work on stderr: in place on a terminal, and line by line in a log.

/** Returns a function that shows a share, 0 to 1. A log gets a line for each quarter. */
export function showProgress(label: string): (share: number) => void {
  const { stderr } = process;
  const step = stderr.isTTY ? 1 : 25;
  let shown = -1;
  return (share) => {
    const percent = Math.floor((share * 100) / step) * step;
    if (percent <= shown) return;
    shown = percent;
    stderr.write(`${label}: ${percent}%${stderr.isTTY && percent < 100 ? '\r' : '\n'}`);
  };
}

/** A log gets a line for each tenth of the work, and at least one in this many milliseconds. */
const LOG_MS = 30_000;
const TERMINAL_MS = 250;

/** Callbacks for work that may take hours, and can say how long it has left. */
export function showTimeLeft(label: string): {
  onProgress(share: number, secondsLeft?: number): void;
  onNotice(message: string): void;
} {
  const { stderr } = process;
  const clear = stderr.isTTY ? '\x1b[K' : '';
  let shown = { tenth: -1, at: -Infinity };
  return {
    onProgress(share, secondsLeft) {
      const now = { tenth: Math.floor(10 * share), at: performance.now() };
      if (now.tenth === shown.tenth && now.at - shown.at < (stderr.isTTY ? TERMINAL_MS : LOG_MS)) return;
      shown = now;
      const left = share < 1 && secondsLeft !== undefined ? `, ${describeTime(secondsLeft)} left` : '';
      stderr.write(
        `${label}: ${Math.floor(100 * share)}%${left}${clear}${stderr.isTTY && share < 1 ? '\r' : '\n'}`,
      );
    },
    onNotice: (message) => void stderr.write(`${message}${clear}\n`),
  };
}

function describeTime(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

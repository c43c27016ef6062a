const tasks = new Set<() => void>();

function runAll(): void {
  for (const task of [...tasks].reverse()) task();
}

/** Runs `task` as this thread exits, ahead of those given earlier. Returns the function that cancels it. */
export function atExit(task: () => void): () => void {
  if (tasks.size === 0) process.on('exit', runAll);
  tasks.add(task);
  return () => {
    tasks.delete(task);
    if (tasks.size === 0) process.off('exit', runAll);
  };
}

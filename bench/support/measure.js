import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** The value below which `share` of the samples lie. */
export function percentile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

export const median = (samples) => percentile(samples, 0.5);

/** Processor time on all threads, in milliseconds. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Milliseconds that one call of `job` takes. */
export function time(job) {
  const start = performance.now();
  job();
  return performance.now() - start;
}

/**
 * Median milliseconds for one call of each named job, after a warm-up. The jobs take turns, so that a change
 * in the machine's load falls on all alike, and a turn repeats its job for `turnMs`, so that a short job is
 * not charged for the caches that a long one emptied. Each call gets a new number below `rounds`, to vary its input.
 */
export function race(jobs, { rounds = 101, warmUpMs = 300, turnMs = 3 } = {}) {
  const entries = Object.entries(jobs).map(([name, job]) => ({ name, job, calls: 0, samples: [] }));
  const takeTurn = (entry, ms) => {
    let [spent, count] = [0, 0];
    for (; spent < ms; count++) spent += time(() => entry.job(entry.calls++ % rounds));
    return spent / count;
  };
  for (const entry of entries) takeTurn(entry, warmUpMs);
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries) entry.samples.push(takeTurn(entry, turnMs));
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, percentile(samples, 0.5)]));
}

/** Runs a script of this folder and parses what it prints. A process never gives all its memory back, so each is new. */
export function figuresFrom(script, words, env = {}) {
  const file = fileURLToPath(new URL(script, import.meta.url));
  const options = { stdio: ['ignore', 'pipe', 'ignore'], env: { ...process.env, ...env } };
  return JSON.parse(execFileSync(process.execPath, [file, ...words], options));
}

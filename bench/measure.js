/** The value below which `share` of the samples lie. */
export function percentile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

/** Milliseconds that one call of `job` takes. */
export function time(job) {
  const start = performance.now();
  job();
  return performance.now() - start;
}

/**
 * Median milliseconds for each named job, after a warm-up. The jobs take turns, so that a change in the
 * machine's load falls on all alike. Each is passed the round's number, to vary its input.
 */
export function race(jobs, { rounds = 101, warmUpMs = 300 } = {}) {
  const entries = Object.entries(jobs).map(([name, job]) => ({ name, job, samples: [] }));
  for (const { job } of entries) {
    for (let round = 0, spent = 0; spent < warmUpMs; round++) spent += time(() => job(round % rounds));
  }
  for (let round = 0; round < rounds; round++) {
    for (const { job, samples } of entries) samples.push(time(() => job(round)));
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, percentile(samples, 0.5)]));
}

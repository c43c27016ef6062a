// What each of `karst render --off` saves, or costs: the median frame without it, beside the frame with everything.
import { SWITCHES } from '../dist/cli/commands/render.js';
import { off, rounded, timeFrames } from './support/frames.js';

export default async function bench() {
  const results = await timeFrames({
    nothing: {},
    ...Object.fromEntries(SWITCHES.map((name) => [name, off(name)])),
  });
  return Object.entries(results).map(([name, { frameMs, processMs }]) => ({
    off: name,
    'frame, ms': rounded(frameMs),
    'saved, ms': rounded(results.nothing.frameMs - frameMs),
    'process CPU, ms': rounded(processMs),
  }));
}

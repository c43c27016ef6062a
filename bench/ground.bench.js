// The ground's cost is what a frame takes with it, less what it takes without. Nothing else is in the picture.
import { off, rounded, timeFrames } from './support/frames.js';

const BARE = off('grass', 'trees', 'water', 'ssao', 'bloom', 'exposure');
const VARIANTS = {
  default: {},
  plain: off('tiers', 'sunPass', 'weightSkip'),
  'sunPass off': off('sunPass'),
  'tiers off': off('tiers'),
  'tier near': { tier: 'near' },
  'tier far': { tier: 'far' },
  'no ground': off('ground'),
};

function difference(a, b) {
  let [squares, most] = [0, 0];
  for (let i = 0; i < a.data.length; i++) {
    squares += (a.data[i] - b.data[i]) ** 2;
    most = Math.max(most, Math.abs(a.data[i] - b.data[i]));
  }
  return {
    'dB from plain': rounded(10 * Math.log10((255 ** 2 * 0.75 * a.data.length) / squares)),
    'most off': most,
  };
}

export default async function bench() {
  const variants = Object.entries(VARIANTS).map(([name, settings]) => [name, { ...BARE, ...settings }]);
  const { 'no ground': empty, ...results } = await timeFrames(Object.fromEntries(variants));
  const cost = (result, measure) => result[measure] - empty[measure];
  return Object.entries(results).map(([name, result]) => ({
    name,
    'ground, ms': rounded(cost(result, 'frameMs')),
    'of plain': rounded(cost(result, 'frameMs') / cost(results.plain, 'frameMs')),
    'process CPU, ms': rounded(cost(result, 'processMs')),
    'of plain CPU': rounded(cost(result, 'processMs') / cost(results.plain, 'processMs')),
    ...difference(result.picture, results.plain.picture),
  }));
}

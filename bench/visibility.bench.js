import { createCellGraph, floodPortals } from 'karst/visibility';
import { exitsOf, posesIn, rayChains, realLevel } from '../test/support/portal-rays.js';
import { median, percentile, race, time } from './support/measure.js';
import { unitOfWork } from './support/simplex.js';

export default function bench() {
  if (!realLevel) return [{ skipped: 'set KARST_TEST_ASSETS to a folder with levels/lqdm13.json' }];
  const [graph, exits] = [createCellGraph(realLevel), exitsOf(realLevel)];
  const poses = posesIn(exits);
  const { unit } = race(
    { unit: unitOfWork, flood: (round) => floodPortals(graph, poses[round]) },
    { rounds: 21 },
  );
  const units = poses.map(
    (pose) =>
      percentile(
        [0, 1, 2].map(() => time(() => floodPortals(graph, pose))),
        0.5,
      ) / unit,
  );
  const ratios = poses.map(
    (pose) => floodPortals(graph, pose).cells.length / new Set(rayChains(exits, pose, 96, 54).flat()).size,
  );
  return [
    {
      measure: `median of ${poses.length} floods, in units`,
      value: +median(units).toFixed(3),
      target: 0.05,
    },
    { measure: 'worst flood, in units', value: +Math.max(...units).toFixed(3), target: 1 },
    {
      measure: 'cells ÷ cells that rays reach',
      value: +(ratios.reduce((a, b) => a + b) / ratios.length).toFixed(2),
      target: 1.3,
    },
  ];
}

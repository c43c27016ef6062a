// Exports of the valley on one thread, and how near the estimate comes to each.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openWorld, presets } from 'karst';
import { estimateGlb, exportGlb, exportHeightmap } from 'karst/node';

export default async function bench() {
  const spawn = openWorld(presets.valley).spawn();
  const [x, , z] = spawn.map(Math.round);
  const boxOf = (reach, bottom) => ({
    min: [x - reach, bottom, z - reach],
    max: [x + reach, 1200, z + reach],
  });
  const ground = { only: ['ground', 'water'], textures: false, workers: 0 };
  const cases = {
    'GLB, 128 m, all parts': [exportGlb, { box: boxOf(64, 0), workers: 0 }],
    'again, with meshopt and its models at hand': [
      exportGlb,
      { box: boxOf(64, 0), workers: 0, meshopt: true },
    ],
    'plain ground, 128 m, one stratum': [exportGlb, { ...ground, box: boxOf(64, -64) }],
    'plain ground, 4 km, focus': [exportGlb, { ...ground, box: boxOf(2000, 0), focus: spawn }],
    'heightmap, 513² at 0.5 m': [exportHeightmap, { box: boxOf(128, 0) }],
  };

  const folder = await mkdtemp(path.join(tmpdir(), 'karst-'));
  const rows = [];
  for (const [name, [write, options]] of Object.entries(cases)) {
    const world = openWorld(presets.valley);
    const start = performance.now();
    const { bytes, triangles } = await write(world, path.join(folder, 'out'), options);
    const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
    const estimate = options.only && {
      'estimate / truth': Number((estimateGlb(world, options).bytes / bytes).toFixed(2)),
    };
    rows.push({ name, seconds, MB: Number((bytes / 1e6).toFixed(1)), triangles, ...estimate });
  }
  await rm(folder, { recursive: true });
  return rows;
}

import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { heightOps, openWorld, ops } from 'karst';
import { importHeightmap } from 'karst/node';
import { cpuMs } from './support/measure.js';

const SIDE = 4097;
const SPACING = 8;

/** Milliseconds of processor time, and the job's result. */
async function cost(job) {
  const start = cpuMs();
  const result = await job();
  return [Math.round(cpuMs() - start), result];
}

function meshSquare(world, [x, , z]) {
  for (let column = 0; column < 100; column++) {
    const [cx, cz] = [Math.floor(x / 16) + (column % 10), Math.floor(z / 16) + Math.floor(column / 10)];
    const cy = Math.floor(world.ground.heightAt(16 * cx, 16 * cz) / 16);
    for (let y = cy - 2; y <= cy + 4; y++) world.meshChunk({ x: cx, y, z: cz, level: 0 });
  }
}

export default async function bench() {
  const height = [heightOps.landform({ base: 100, mountains: 1500, wavelength: 4000 }), heightOps.erosion()];
  const grid = { origin: [0, 0, 0], step: SPACING, size: [SIDE, 1, SIDE] };
  const { ground } = openWorld({ ops: [ops.terrain({ height })] });
  const levels = new Uint16Array(ground.sampleGrid(grid).map((metres) => 32 * metres));
  const folder = await mkdtemp(path.join(tmpdir(), 'karst-'));
  try {
    const file = path.join(folder, 'map.r16');
    await writeFile(file, levels);
    const [importMs, { recipe }] = await cost(() =>
      importHeightmap(file, { spacing: SPACING, range: [0, 2048] }),
    );
    const text = JSON.stringify(recipe);
    // Moving the map keeps it from being found already unpacked.
    const [openMs, world] = await cost(() =>
      openWorld(JSON.parse(text.replace('"origin":[0,0]', '"origin":[1,0]'))),
    );
    const [spawnMs, spawn] = await cost(() => world.spawn());
    const [boundsMs] = await cost(() => world.ground.bounds(-1e9, -1e9, 1e9, 1e9));
    const [meshMs] = await cost(() => meshSquare(world, spawn));
    return [
      { work: `import ${SIDE}² samples`, ms: importMs },
      { work: `parse and open its recipe of ${(text.length / 1e6).toFixed(1)} MB`, ms: openMs },
      { work: 'find the spawn', ms: spawnMs },
      { work: 'bound all of it, as a view does once', ms: boundsMs },
      { work: 'mesh 700 chunks around its surface', ms: meshMs },
    ];
  } finally {
    await rm(folder, { recursive: true });
  }
}

// Meshes the same 35³ samples (32³ cells and a halo) with Karst and its peers. Sampling is not timed.
import isosurface from 'isosurface';
import { createNoise2D, createNoise3D } from 'simplex-noise';
import { MeshBasicMaterial } from 'three';
import { MarchingCubes } from 'three/addons/objects/MarchingCubes.js';
import { NEIGHBOURS } from '../dist/mesh/chunk.js';
import { extractSurface } from '../dist/mesh/surface.js';
import { race } from './support/measure.js';

const SIDE = 35;
/** Rounds take turns among this many chunks, so that the processor cannot learn one's branches. */
const CHUNKS = 8;
const FINER_SIDE = 1 << NEIGHBOURS.findIndex((offset) => offset.join() === '0,0,1');

let state = 1;
function random() {
  state = (state * 48271) % 0x7fffffff;
  return state / 0x7fffffff;
}
const [noise2, noise3] = [createNoise2D(random), createNoise3D(random)];

const FIELDS = {
  terrain: (x, y, z) => y - 16 + 7 * noise2(x / 60, z / 60) + 1.5 * noise2(x / 14, z / 14),
  caves: (x, y, z) => noise3(x / 24, y / 24, z / 24) + 0.25 * noise3(x / 9, y / 9, z / 9),
};

/** A source that computes each grid once, and afterwards only copies it. */
function replay(density) {
  const grids = new Map();
  const sample = ({ origin, step, size: [nx, ny, nz] }) =>
    Float32Array.from({ length: nx * ny * nz }, (_, i) => {
      const at = [i % nx, Math.floor(i / nx) % ny, Math.floor(i / (nx * ny))];
      return density(...at.map((index, axis) => origin[axis] + index * step));
    });
  return {
    sampleGrid(grid, out) {
      if (!grids.has(grid.step)) grids.set(grid.step, sample(grid));
      out.set(grids.get(grid.step));
      return out;
    },
  };
}

export default function bench() {
  return Object.entries(FIELDS).map(([name, density]) => {
    const key = { x: 0, y: 0, z: 0, level: 1 };
    const grid = { origin: [-1, -1, -1], step: 1, size: [SIDE, SIDE, SIDE] };
    const sources = Array.from({ length: CHUNKS }, (_, i) => replay((x, y, z) => density(x + 100 * i, y, z)));
    const samples = sources.map((source) => source.sampleGrid(grid, new Float32Array(SIDE ** 3)));
    const addOn = new MarchingCubes(SIDE, new MeshBasicMaterial(), false, false, 50_000);
    addOn.isolation = 0;

    const ms = race({
      karst: (round) => extractSurface(sources[round % CHUNKS], key, 0.5),
      seam: (round) => extractSurface(sources[round % CHUNKS], { ...key, finer: FINER_SIDE }, 0.5),
      addOn(round) {
        addOn.field.set(samples[round % CHUNKS]);
        addOn.update();
      },
      isosurface(round) {
        const values = samples[round % CHUNKS];
        isosurface.marchingCubes([33, 33, 33], (x, y, z) => values[x + 1 + SIDE * (y + 1 + SIDE * (z + 1))]);
      },
    });
    const indices = sources.reduce((sum, source) => sum + extractSurface(source, key, 0.5).indices.length, 0);
    return {
      field: name,
      triangles: Math.round(indices / 3 / CHUNKS),
      'Karst, ms': +ms.karst.toFixed(3),
      'with a seam, ms': +ms.seam.toFixed(3),
      '× isosurface (target 5)': +(ms.isosurface / ms.karst).toFixed(1),
      '× MarchingCubes (target 1)': +(ms.addOn / ms.karst).toFixed(2),
    };
  });
}

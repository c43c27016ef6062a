import { compileField, field } from 'karst';
import { race } from './support/measure.js';
import { simplexFbm, simplexWarpedFbm } from './support/simplex.js';

const SIDE = 32;

export default function bench() {
  const out = new Float32Array(SIDE * SIDE * SIDE);
  const gridAt = (round, step) => ({
    origin: [round * 37, round * 11, -round * 53],
    step,
    size: [SIDE, SIDE, SIDE],
  });
  const noise = field.fbm3({ wavelength: 90, octaves: 4 });
  const push = (salt) => field.fbm3({ wavelength: 90, octaves: 1, salt }).mul(20);
  const warped = noise.warp({ x: push('x'), y: push('y'), z: push('z') });

  const row = (work, graph, peer, step, target) => {
    const compiled = compileField(graph);
    const ms = race({
      karst: (round) => compiled.sampleGrid(gridAt(round, step), out),
      peer: (round) => peer(gridAt(round, step), out),
    });
    const ratio = `${(ms.peer / ms.karst).toFixed(1)}×`;
    return { work, 'karst ms': +ms.karst.toFixed(3), 'simplex-noise ms': +ms.peer.toFixed(2), ratio, target };
  };
  return [
    row('3D fBm, 4 octaves, 32³ at 0.5 m', noise, simplexFbm, 0.5, '70×'),
    row('3D fBm, 4 octaves, 32³ at 1 m', noise, simplexFbm, 1, '70×'),
    row('the same, warped in 3D (7 noise calls)', warped, simplexWarpedFbm, 1, '2.5×'),
  ];
}

// A small graph for each type of node. The type `input` has no meaning alone; the custom ops cover it.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { compileField, field } from 'karst';

const { x, y, z } = field;
const [a, b] = [x.mul(0.37).add(y), z.mul(0.61).sub(y)];
const noise = { wavelength: 5.3, stretch: 0.7, salt: 'node' };
const list = (distance, options) => field.list({ table: 'items', reach: 4, distance, ...options });
const ball = (item) => field.length(item.x, item.y, item.z).sub(2);

export const NODES = {
  constant: field.constant(0.1),
  coordinate: x.sub(1e8),
  add: a.add(b),
  sub: a.sub(b),
  mul: a.mul(b),
  div: a.div(b.floor()),
  min: a.min(b),
  max: a.max(b),
  abs: a.abs(),
  sqrt: a.sqrt(),
  floor: a.floor(),
  fract: a.fract(),
  ease: a.smoothstep(-3, 2),
  smoothMin: a.smoothMin(b, 2.5),
  smoothMax: a.smoothMax(b, 2.5),
  mix: a.mix(b, y.mul(0.3)),
  noise2: field.fbm2(noise),
  noise3: field.fbm3(noise),
  cellular2: field.cellular2(noise),
  cellular3: field.cellular3(noise),
  stripes2: field.stripes2(noise, { x: field.fbm2(noise), z: 1.5, lead: 0.25 }),
  warp: field.fbm3(noise).warp({ x: y, y: field.fbm3({ wavelength: 9 }), z: 0.3 }),
  list: list(ball, { blend: 1.5 }).add(list(ball, { dimensions: 2 })),
  itemOffset: list((item) => item.x.add(item.y.mul(0.5)).sub(item.z.mul(0.25))),
  itemValue: list((item) => ball(item).sub(item.value(1))),
  raster: field.raster('heights'),
};

const tables = {
  items: [
    { id: 2, center: [1, 0.5, -1], extent: [3, 3, 3], values: [0, 0.7] },
    { id: 1, center: [-2, -1, 1.5], extent: [3, 1, 3], values: [0, -0.4] },
  ],
  heights: { origin: [-3, -2], spacing: [2.5, 3], size: [3, 3], values: [1, 4, -2, 0.5, 9, 3, -7, 2, 2] },
};

const ORIGINS = [
  [-4.1, -3.9, -4.3],
  [1e8 + 0.3, -3.9, -7e8],
];

export function digestOfNode(graph, seed) {
  const compiled = compileField(graph, { seed, tables });
  const hash = sha256.create();
  for (const origin of ORIGINS) {
    hash.update(new Uint8Array(compiled.sampleGrid({ origin, step: 0.7, size: [13, 12, 11] }).buffer));
  }
  return bytesToHex(hash.digest());
}

// Decides what stands on each site, from the site's two numbers and the fields there.

import type { CompiledField } from '../../field/compile.ts';
import { stir, toUnit } from '../../math/hash.ts';
import { lerp } from '../../math/space.ts';
import { lengthOf } from '../../math/vectors.ts';
import { LAYERS, layerOf, type PlantLayer, quarterOf } from './layers.ts';
import { readAt } from './real-ground.ts';
import type { Species } from './recipe.ts';

/** A rectangle of blocks in one level of a layer. */
export interface Plot {
  readonly layer: PlantLayer;
  readonly level: number;
  readonly first: readonly [x: number, z: number];
  readonly size: readonly [x: number, z: number];
}

/** The sites of a plot that have a plant on the height stack. The arrays also hold those that have none. */
export interface Sowing {
  readonly sown: number[];
  /** x, y, z, x, y, z… */
  readonly points: Float64Array;
  readonly hashes: Int32Array;
  readonly species: Uint8Array;
  readonly heights: Float32Array;
}

/** What a plant's hash is stirred with, for each of its draws. */
export const DRAW = { species: 1, height: 2, turn: 3, rank: 4 };

/** Plants keep off their sites' borders, and so apart. Their places are whole 256ths of a site. */
const JITTER = { margin: 32, span: 192 };
/** Metres over which a slope is measured. */
const SLOPE_RUN = 1;

/** @param fields Has the stack's `height`, `vigour`, and the shares: `species 0`, `species 1`…. */
export function sow(plot: Plot, salt: number, kinds: readonly Species[], fields: CompiledField): Sowing {
  const { points, hashes } = sitesOf(plot, salt);
  const count = hashes.length;
  const altitudes = new Float32Array(count);
  fields.samplePoints(points, { height: altitudes });
  for (let site = 0; site < count; site++) points[3 * site + 1] = altitudes[site];

  const members = kinds.flatMap((kind, index) => (layerOf(kind) === plot.layer ? index : []));
  const shares = members.map(() => new Float32Array(count));
  const vigour = new Float32Array(count);
  fields.samplePoints(points, {
    vigour,
    ...Object.fromEntries(members.map((index, at) => [`species ${index}`, shares[at]])),
  });

  const [species, heights] = [new Uint8Array(count), new Float32Array(count)];
  const taken: number[] = [];
  for (let site = 0; site < count; site++) {
    let left = toUnit(stir(hashes[site], DRAW.species));
    let at = 0;
    while (at < members.length && left >= shares[at][site]) left -= shares[at++][site];
    if (at === members.length) continue;
    const [low, high] = kinds[members[at]].height;
    const luck = toUnit(stir(hashes[site], DRAW.height));
    // Small things outnumber large ones, except where trees race for the light.
    heights[site] = lerp(low, high, plot.layer === 'tree' ? luck * vigour[site] : luck * luck);
    species[site] = members[at];
    taken.push(site);
  }

  const [east] = readAt(fields, ['height'], points, taken, [SLOPE_RUN, 0, 0]);
  const [south] = readAt(fields, ['height'], points, taken, [0, 0, SLOPE_RUN]);
  const sown = taken.filter((site, at) => {
    const slope = lengthOf(east[at] - altitudes[site], south[at] - altitudes[site]) / SLOPE_RUN;
    const [least, most] = kinds[species[site]].slope;
    return slope >= least && slope <= most;
  });
  return { sown, points, hashes, species, heights };
}

/** The sites whose level is the plot's. */
function sitesOf({ layer, level, first, size }: Plot, salt: number): Pick<Sowing, 'points' | 'hashes'> {
  const { spacing, levels } = LAYERS[layer];
  const points = new Float64Array(3 * size[0] * size[1]);
  const hashes = new Int32Array(size[0] * size[1]);
  const placeOf = (site: number, bits: number): number =>
    (site + (JITTER.margin + ((bits & 0xffff) % JITTER.span)) / 256) * spacing;
  let count = 0;
  for (let blockZ = first[1]; blockZ < first[1] + size[1]; blockZ++) {
    for (let blockX = first[0]; blockX < first[0] + size[0]; blockX++) {
      const quarter = (blockX & 1) + 2 * (blockZ & 1);
      if (level + 1 < levels && quarterOf(salt, level + 1, blockX >> 1, blockZ >> 1) === quarter) continue;
      let [x, z] = [blockX, blockZ];
      for (let within = level; within > 0; within--) {
        const drawn = quarterOf(salt, within, x, z);
        [x, z] = [2 * x + (drawn & 1), 2 * z + (drawn >> 1)];
      }
      const hash = stir(stir(salt, x), z);
      points[3 * count] = placeOf(x, hash);
      points[3 * count + 2] = placeOf(z, hash >>> 16);
      hashes[count++] = hash;
    }
  }
  return { points: points.subarray(0, 3 * count), hashes: hashes.subarray(0, count) };
}

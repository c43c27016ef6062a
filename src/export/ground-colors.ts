// The colour of the ground at each vertex. It follows the rules that the view's shader applies at each pixel, as far
// as vertices can show them: slopes shed their cover, scree and silt settle, and the land is mottled.
import { MathUtils } from 'three/webgpu';
import { clamp, lerp } from '../math/space.ts';
import { REPOSE, SHEDDING } from '../three/materials/blend.ts';
import { layersOf } from '../three/materials/catalogue.ts';
import { MOTTLE_METRES } from '../three/materials/land.ts';
import { LAND_RANGE, landMaps } from '../three/materials/land-maps.ts';
import { texelAt } from '../three/materials/sheet.ts';
import { FOREST } from '../three/plants/canopy.ts';
import { MATERIALS } from '../world/materials.ts';

const { smoothstep, RAD2DEG } = MathUtils;

export const GROUND_LAYERS = layersOf({});

const ROCK = MATERIALS.indexOf('rock');
const PLACED = GROUND_LAYERS.flatMap(({ where }, layer) => {
  if (!where) return [];
  const { on, slope = [0, 180], share = 1 } = where;
  const threshold = Math.log((1 - share) / share) / 1.8;
  return { layer, under: on.map((name) => MATERIALS.indexOf(name)), steepest: slope[1], threshold };
}).reverse();

const MOTTLE_SIDE = 256;
/** A plain viewer lights a cave as it does a meadow, so its colours keep only this share. */
const IN_THE_DARK = 0.35;

export interface GroundVertices {
  /** In world metres. */
  readonly points: readonly number[];
  readonly normals: Float32Array;
  /** The weights of `MATERIALS`. They and `daylight` run from 0 to 255. */
  readonly materials: Float32Array;
  readonly daylight: Float32Array;
  /** How far forest closes over each, where the ground must stand in for its trees. */
  readonly canopies: Float32Array | undefined;
}

export interface GroundColors {
  /** Linear albedo, three numbers a vertex. */
  readonly colors: Float32Array;
  /** Each vertex's heaviest of `GROUND_LAYERS`. */
  readonly layers: Uint8Array;
}

export function colorGround({
  points,
  normals,
  materials,
  daylight,
  canopies,
}: GroundVertices): GroundColors {
  const colors = new Float32Array(points.length);
  const layers = new Uint8Array(daylight.length);
  const weights = new Float32Array(GROUND_LAYERS.length);
  const { mottle } = landMaps(MOTTLE_SIDE);
  for (let vertex = 0; vertex < layers.length; vertex++) {
    // The mottling is laid on at a slant, so that cliffs are not streaked.
    const u = points[3 * vertex] + 0.6 * points[3 * vertex + 1];
    const v = points[3 * vertex + 2] - 0.5 * points[3 * vertex + 1];
    const dryness = 0.8 * read(mottle, u, v, 'broad', 2) + 0.45 * read(mottle, u, v, 'fine', 2);
    const paleness = 0.5 * read(mottle, u, v, 'broad', 3) + 0.6 * read(mottle, u, v, 'fine', 3);
    const up = normals[3 * vertex + 1];

    weights.fill(0);
    for (let layer = 0; layer < MATERIALS.length; layer++)
      weights[layer] = materials[MATERIALS.length * vertex + layer] / 255;
    weather(weights, RAD2DEG * Math.acos(clamp(up, -1, 1)) - 2 * paleness, dryness);

    let [red, green, blue, heaviest] = [0, 0, 0, 0];
    for (let layer = 0; layer < weights.length; layer++) {
      const weight = weights[layer];
      if (weight <= 0) continue;
      if (weight > weights[heaviest]) heaviest = layer;
      const { color, dry, pale } = GROUND_LAYERS[layer];
      red += weight * color.r * Math.exp(dry[0] * dryness + pale[0] * paleness);
      green += weight * color.g * Math.exp(dry[1] * dryness + pale[1] * paleness);
      blue += weight * color.b * Math.exp(dry[2] * dryness + pale[2] * paleness);
    }
    const wooded = canopies ? smoothstep(canopies[vertex], 0.15, 0.6) * smoothstep(up, 0.68, 0.78) : 0;
    const light = lerp(IN_THE_DARK, 1, daylight[vertex] / 255);
    colors[3 * vertex] = light * lerp(red, FOREST[0], wooded);
    colors[3 * vertex + 1] = light * lerp(green, FOREST[1], wooded);
    colors[3 * vertex + 2] = light * lerp(blue, FOREST[2], wooded);
    layers[vertex] = heaviest;
  }
  return { colors, layers };
}

/** Moves weight from cover that slides off to rock, and from there to what settles in patches. */
function weather(weights: Float32Array, degrees: number, patchiness: number): void {
  for (let cover = 0; cover < REPOSE.length; cover++) {
    const shed = weights[cover] * clamp((degrees - REPOSE[cover]) / SHEDDING + 0.5, 0, 1);
    weights[cover] -= shed;
    weights[ROCK] += shed;
  }
  for (const { layer, under, steepest, threshold } of PLACED) {
    const share = clamp((steepest - degrees) / 5 + 0.5, 0, 1) * smoothstep(patchiness - threshold, -0.9, 0.9);
    for (const each of under) {
      const taken = weights[each] * share;
      weights[each] -= taken;
      weights[layer] += taken;
    }
  }
}

/** One channel of the mottling at a place, in deviations from its mean. */
function read(
  texels: Uint8ClampedArray,
  u: number,
  v: number,
  scale: keyof typeof MOTTLE_METRES,
  channel: number,
): number {
  const x = (u * MOTTLE_SIDE) / MOTTLE_METRES[scale];
  const y = (v * MOTTLE_SIDE) / MOTTLE_METRES[scale];
  const left = Math.floor(x);
  const top = Math.floor(y);
  const along = (row: number): number =>
    lerp(
      texels[4 * texelAt(left, row, MOTTLE_SIDE) + channel],
      texels[4 * texelAt(left + 1, row, MOTTLE_SIDE) + channel],
      x - left,
    );
  return (lerp(along(top), along(top + 1), y - top) / 127.5 - 1) * LAND_RANGE.value;
}

// The look of land from afar, which all tiers share: mottled meadows, and crags on steep ground.
import { mix, select, smoothstep, texture, vec2, vec3, vec4 } from 'three/tsl';
import type { Node, Texture } from 'three/webgpu';
import { LAND_RANGE } from './land-maps.ts';
import { eachWeighed, originWithin, type Pixel } from './pixel.ts';

type Float = Node<'float'>;
type Triple = Node<'vec3'>;

/** Metres after which all of this repeats. Every tile fits it a whole number of times. */
const PERIOD = 30_720;
export const MOTTLE_METRES = { broad: PERIOD / 19, fine: PERIOD / 401 };
const CRAG_METRES = { broad: PERIOD / 32, fine: PERIOD / 268 };

const origin = originWithin(PERIOD);
const RANGES = vec4(LAND_RANGE.slope, LAND_RANGE.slope, LAND_RANGE.value, LAND_RANGE.value);
const unpack = (texel: Node<'vec4'>): Node<'vec4'> => texel.mul(2).sub(1).mul(RANGES);

/** How a place differs from the mean. Values have a deviation of about 1. */
export interface Tone {
  readonly dry: Float;
  readonly pale: Float;
}

export interface Mottle extends Tone {
  /** The raw readings: a tilt along X and Z, dryness and paleness. */
  readonly broad: Node<'vec4'>;
  readonly fine: Node<'vec4'>;
}

export interface Crags {
  /** To be added to the normal. */
  readonly tilt: Triple;
  /** Above zero on a rib, and below it in a gully. */
  readonly prominence: Float;
  readonly pale: Float;
  /** Above zero on ledges and in gullies. Unlike the rest, it is the same from any distance. */
  readonly shelter: Float;
}

export function landColor(mean: Triple, dry: Triple, pale: Triple, tone: Tone): Triple {
  return mean.mul(dry.mul(tone.dry).add(pale.mul(tone.pale)).exp());
}

/** Bends straight lines, so that the eye finds no rows of tiles. */
function bent(local: Triple): Triple {
  const place = local.add(origin).toVar();
  const waves = place.zxx.add(place.yzz.mul(vec3(1, 2, -1 / 2)));
  return place.add(
    waves
      .mul(vec3(118, 46, 166).mul((2 * Math.PI) / PERIOD))
      .sin()
      .mul(vec3(9, 8, 9)),
  );
}

export function mottleAt(map: Texture, local: Triple): Mottle {
  const place = bent(local).xz.toVar();
  const broad = unpack(texture(map, place.div(MOTTLE_METRES.broad))).toVar();
  const fine = unpack(texture(map, place.div(MOTTLE_METRES.fine))).toVar();
  const dryness = broad.z.mul(0.8).add(fine.z.mul(0.45)).toVar();
  return {
    broad,
    fine,
    // Plants grow in patches with edges, so dryness is pressed towards its ends.
    dry: dryness.div(dryness.mul(dryness).add(0.8).sqrt()).mul(1.4),
    pale: broad.w.mul(0.5).add(fine.w.mul(0.85)),
  };
}

/**
 * Projects the crags from the side, so that their ledges are level and their ribs run downhill. Of four upright
 * planes, it blends the two that the ground faces most: one along an axis, and one diagonal.
 */
export function cragsAt(
  map: Texture,
  { local, across, down, normal, distance }: Pixel,
  skips: boolean,
): Crags {
  const place = bent(local).toVar();
  const facing = normal.xz.abs().toVar();
  // Some faces are shattered, and some are slabs.
  const ruggedness = place
    .dot(vec3(41, 67, -29).mul((2 * Math.PI) / PERIOD))
    .add(normal.x.mul(2))
    .sin()
    .mul(0.22)
    .add(0.85);
  const steepness = smoothstep(0.36, 0.68, facing.length()).mul(ruggedness);
  const diagonality = smoothstep(0.3, 0.53, facing.x.min(facing.y).div(facing.x.max(facing.y).add(1e-6)));
  // Two unrelated patterns keep their contrast when the squares of their weights sum to 1.
  const weights = vec2(diagonality.oneMinus(), diagonality).normalize().mul(steepness).toVar();
  const alongAxis = select(facing.x.greaterThan(facing.y), vec3(0, 0, 1), vec3(1, 0, 0)).toVar();
  const diagonal = vec3(0.75, 0, select(normal.x.mul(normal.z).greaterThan(0), -0.75, 0.75)).toVar();

  // From close by, the texels of a scale would be smudges, so it gives way to the next.
  const shown = vec2(distance)
    .div(vec2(400, 40))
    .saturate()
    .sqrt()
    .mul(vec2(0.8, 0.5))
    .add(vec2(0.08, 0.25))
    .toVar();

  const tilt = vec3(0).toVar();
  const values = vec3(0).toVar();
  eachWeighed(vec3(weights, -1), skips, (which, weight) => {
    const right = mix(alongAxis, diagonal, which.y).toVar();
    const [at, dx, dy] = [place, across, down].map((each) => vec2(each.dot(right), each.y.negate()).toVar());
    const [broad, fine] = [CRAG_METRES.broad, CRAG_METRES.fine].map((metres) =>
      unpack(texture(map, at.div(metres)).grad(dx.div(metres), dy.div(metres)))
        .mul(weight)
        .toVar(),
    );
    const reading = broad.mul(shown.x).add(fine.mul(shown.y)).toVar();
    tilt.addAssign(right.mul(reading.x).sub(vec3(0, reading.y, 0)));
    values.addAssign(vec3(reading.zw, broad.add(fine.mul(0.65)).yz.dot(vec2(-1.1, -0.62))));
  });
  return { tilt, prominence: values.x, pale: values.y, shelter: values.z };
}

// What the ground is made of at each pixel. From afar, each material is its mean colour, toned by the land. Near
// by, its set adds detail that averages zero, so the tiers agree.

import {
  attribute,
  float,
  mix,
  normalGeometry,
  positionLocal,
  positionView,
  property,
  select,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { TIER_FADE, type Tier } from '../../stream/far/tiers.ts';
import { underCanopy } from '../plants/canopy.ts';
import { type Pair, pairAt } from './blend.ts';
import { detailAt } from './detail.ts';
import type { GroundLook } from './ground-look.ts';
import { type Crags, cragsAt, landColor, type Mottle, mottleAt } from './land.ts';
import { eachWeighed, type Pixel } from './pixel.ts';

type Float = Node<'float'>;
type Triple = Node<'vec3'>;

/** What a mesh says of one pixel of its ground. The weights are those of `MATERIALS`, four and four. */
export interface GroundInputs {
  readonly normal: Triple;
  readonly cover: Node<'vec4'>;
  readonly stone: Node<'vec4'>;
  readonly daylight: Float;
  /** How far forest closes over it, 0 to 1. Only far ground knows. */
  readonly canopy?: Float;
}

/** The attributes of a `GeometryPool`. */
const POOLED_INPUTS: GroundInputs = {
  normal: normalGeometry,
  cover: attribute<'vec4'>('cover', 'vec4'),
  stone: attribute<'vec4'>('stone', 'vec4'),
  daylight: attribute<'float'>('daylight', 'float'),
};

/** The shading inputs of one pixel of ground. Colours are linear. */
export interface GroundSurface {
  /** Writes the code that works out the rest. Call it first in the fragment stage. */
  shade(): void;
  readonly albedo: Triple;
  readonly normalWorld: Triple;
  readonly roughness: Float;
  readonly glow: Triple;
  /** 1 outdoors, 0 deep in a cave. */
  readonly daylight: Float;
}

/** One material at one pixel. */
interface Coat {
  /** Albedo, then glow as a factor on it. */
  readonly color: Node<'vec4'>;
  /** What to add to the normal, then roughness. */
  readonly tilt: Node<'vec4'>;
}

/** Describes the ground. The object must be neither turned nor scaled. */
export function groundSurface(look: GroundLook, tier: Tier, inputs = POOLED_INPUTS): GroundSurface {
  const [albedo, normalWorld, glow] = [0, 1, 2].map(() => property('vec3'));
  const roughness = property('float');

  function shade(): void {
    const local = positionLocal.toVar();
    const normal = inputs.normal.normalize().toVar();
    const distance = positionView.length().toVar();
    const pixel = { local, distance, across: local.dFdx().toVar(), down: local.dFdy().toVar(), normal };
    const mottle = mottleAt(look.mottle, local);
    const crags = cragsAt(look.crags, pixel, look.weightSkip);
    const pair = pairAt(look.layers, { normal, cover: inputs.cover, stone: inputs.stone, mottle, crags });

    // At the feet, mottling would be smudges over the set's own detail.
    const strength = distance.div(60).saturate().sqrt().mul(0.75).add(0.25).toVar();
    const coats = [pair.first, pair.second].map((layer) => farCoat(look, layer, mottle, crags, strength));
    const share =
      tier === 'far' ? pair.share : addDetail(look, pair, coats, pixel, nearnessIn(tier, distance));
    const color = mix(coats[0].color, coats[1].color, share).max(0).toVar();
    const tilt = mix(coats[0].tilt, coats[1].tilt, share).toVar();

    albedo.assign(color.rgb.min(0.95));
    if (inputs.canopy) albedo.assign(underCanopy(albedo, inputs.canopy, normal, mottle));
    normalWorld.assign(normal.add(tilt.xyz.sub(normal.mul(tilt.xyz.dot(normal)))).normalize());
    roughness.assign(tilt.w.saturate());
    glow.assign(color.rgb.mul(color.a));
  }
  return { shade, albedo, normalWorld, roughness, glow, daylight: inputs.daylight.saturate() };
}

function nearnessIn(tier: 'near' | 'both', distance: Float): Float {
  if (tier === 'near') return float(1);
  return smoothstep(TIER_FADE.from, TIER_FADE.to, distance).oneMinus().toVar();
}

function farCoat(look: GroundLook, layer: Node<'int'>, mottle: Mottle, crags: Crags, strength: Float): Coat {
  const [color, dry, pale] = (['color', 'dry', 'pale'] as const).map((row) => look.read(layer, row).toVar());
  const relief = color.w;
  const tone = {
    dry: mottle.dry.add(crags.prominence.mul(relief.mul(0.5))),
    pale: mix(
      mottle.pale.mul(strength),
      crags.pale.mul(1.3).add(crags.prominence.mul(0.5)),
      relief.mul(0.75),
    ),
  };
  const hummocks = mottle.broad.xy.mul(0.5).add(mottle.fine.xy.mul(strength.mul(0.38)));
  const tilt = crags.tilt.mul(relief.mul(0.92)).add(vec3(hummocks.x, 0, hummocks.y));
  return {
    color: vec4(landColor(color.rgb, dry.rgb, pale.rgb, tone), pale.w).toVar(),
    tilt: vec4(tilt, dry.w).toVar(),
  };
}

/** Adds their detail to both coats, and returns the second's share, which is more where it stands higher. */
function addDetail(look: GroundLook, pair: Pair, coats: Coat[], pixel: Pixel, nearness: Float): Float {
  const lead = float(0).toVar();
  eachWeighed(vec3(nearness, pair.share.mul(nearness), -1), look.weightSkip, (which) => {
    const detail = detailAt(look, select(which.x.equal(1), pair.first, pair.second).toVar(), pixel);
    const color = vec4(detail.color.rgb, detail.glow).toVar();
    const tilt = detail.tilt.toVar();
    [which.x, which.y].forEach((isOwn, index) => {
      coats[index].color.mulAssign(color.mul(isOwn.mul(nearness)).add(1));
      coats[index].tilt.addAssign(tilt.mul(isOwn.mul(nearness)));
    });
    lead.addAssign(detail.color.w.mul(which.y.sub(which.x)));
  });
  const doubt = pair.share.mul(pair.share.oneMinus()).mul(4);
  const raised = pair.share.sub(0.5).add(lead.mul(doubt).mul(nearness).mul(0.9));
  return raised.mul(nearness.mul(1.5).add(1)).add(0.5).saturate().toVar();
}

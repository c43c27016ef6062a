// What the ground is made of at each pixel: colour, bump and glow, from material weights, slope and noise.
import {
  attribute,
  color,
  mix,
  normalGeometry,
  normalViewGeometry,
  positionView,
  positionViewDirection,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type Layer, sampleLayer } from './noise-layer.ts';
import type { NoiseVolumes } from './noise-volumes.ts';

type Float = Node<'float'>;
type Triple = Node<'vec3'>;

/** What a mesh says of one pixel of its ground. The weights are those of `MATERIALS`, four and four. */
export interface GroundInputs {
  readonly normal: Triple;
  readonly cover: Node<'vec4'>;
  readonly stone: Node<'vec4'>;
  readonly daylight: Float;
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
  readonly albedo: Triple;
  readonly normalWorld: Triple;
  readonly glow: Triple;
  /** 1 outdoors, 0 deep in a cave. */
  readonly daylight: Float;
}

/** Metres of ground across this pixel. Unlike a position's derivative, it is smooth from face to face. */
const pixelMetres = positionView
  .length()
  .mul(positionViewDirection.dFdy().length())
  .div(normalViewGeometry.dot(positionViewDirection).abs().max(0.04).sqrt())
  .toVar();

/** Smooth noise at every scale from a hillside to a blade of grass. */
type Mottling = Record<'region' | 'field' | 'patch' | 'tuft' | 'clump' | 'grain', Layer>;

function sampleMottling({ mottle }: NoiseVolumes): Mottling {
  return {
    region: sampleLayer(mottle, pixelMetres, { size: 170 }),
    field: sampleLayer(mottle, pixelMetres, { size: 31 }),
    patch: sampleLayer(mottle, pixelMetres, { size: 6.1 }),
    tuft: sampleLayer(mottle, pixelMetres, { size: 1.13 }),
    clump: sampleLayer(mottle, pixelMetres, { size: 0.23 }),
    grain: sampleLayer(mottle, pixelMetres, { size: 0.047 }),
  };
}

/** Sums nodes, each times its factor. */
function blend<Type extends Float | Triple>(...terms: [Type, number | Float][]): Type {
  return terms
    .map(([node, factor]) => (node as Triple).mul(factor))
    .reduce((sum, term) => sum.add(term)) as Type;
}

interface Look {
  albedo: Triple;
  slope: Triple;
}

function coverLook(weights: Node<'vec4'>, { region, field, patch, tuft, clump, grain }: Mottling): Look {
  const dryness = blend<Float>(
    [region.w, 0.8],
    [field.w, 0.6],
    [patch.w, 0.45],
    [tuft.w, 0.35],
    [clump.x, 0.4],
  );
  const meadow = mix(color(0x44592b), color(0x667a3c), smoothstep(-0.8, 0.25, dryness));
  const grass = mix(meadow, color(0x8f8c54), smoothstep(0.15, 1.1, dryness));
  const soil = mix(color(0x5a4834), color(0x7d6a50), smoothstep(-0.7, 0.7, dryness));
  const speckle = blend<Float>(
    [field.y, 0.2],
    [patch.x, 0.26],
    [tuft.z, 0.3],
    [clump.w, 0.5],
    [grain.w, 0.75],
  );

  const roughness = weights.dot(vec4(1, 0.85, 0.3, 0.1));
  return {
    albedo: blend<Triple>(
      [grass, weights.x],
      [soil, weights.y],
      [color(0xbdaa80).rgb, weights.z],
      [color(0xe9edf3).rgb, weights.w],
    ).mul(speckle.mul(roughness).exp()),
    slope: blend<Triple>(
      [field.xyz, 0.12],
      [patch.xyz, 0.14],
      [tuft.xyz, 0.2],
      [clump.xyz, roughness.mul(0.3)],
    ),
  };
}

function stoneLook(weights: Node<'vec4'>, shown: Float, mottling: Mottling, volumes: NoiseVolumes): Look {
  const { region, field, patch, tuft, clump, grain } = mottling;
  const sampleBlocks = (size: number, aspect: number, bend: Triple): Layer =>
    sampleLayer(volumes.blocks, pixelMetres, { size, aspect, bend, weight: shown });
  const crags = sampleBlocks(29, 1.7, blend<Triple>([field.xyz, 0.2], [patch.xyz, 0.05]));
  const ledges = sampleBlocks(4.7, 0.42, blend<Triple>([patch.xyz, 0.14], [tuft.xyz, 0.06]));
  const chips = sampleBlocks(0.83, 0.5, blend<Triple>([tuft.xyz, 0.18], [clump.xyz, 0.07]));
  const flakes = sampleBlocks(0.17, 0.6, clump.xyz.mul(0.2));
  const strata = sampleLayer(volumes.mottle, pixelMetres, {
    size: 210,
    aspect: 0.05,
    bend: field.xyz.mul(0.02),
    weight: shown,
  });
  const beds = sampleLayer(volumes.mottle, pixelMetres, { size: 23, aspect: 0.03, weight: shown });

  const warmth = smoothstep(-0.6, 0.6, blend<Float>([strata.x, 0.8], [region.z, 0.7], [patch.w, 0.4]));
  const stone = blend<Triple>(
    [mix(color(0x7c7b76), color(0x8e8678), warmth), weights.x],
    [mix(color(0xa8a292), color(0xb5a387), warmth), weights.y],
    [mix(color(0x5c5f67), color(0x6b645f), warmth), weights.z],
    [mix(color(0x5a68b4), color(0x7a5fb8), warmth), weights.w],
  );
  const facets = blend<Triple>(
    [crags.xyz, 0.3],
    [ledges.xyz, 0.36],
    [chips.xyz, 0.3],
    [flakes.xyz, 0.17],
  ).toVar();
  const grit = blend<Triple>(
    [field.xyz, 0.2],
    [patch.xyz, 0.12],
    [tuft.xyz, 0.12],
    [clump.xyz, 0.12],
    [grain.xyz, 0.12],
  );

  // Cracks open only in places; a full net of them would look like paving.
  const crackIn = (blocks: Layer, gate: Float): Float => blocks.w.min(0).mul(smoothstep(-0.15, 0.35, gate));
  const shade = blend<Float>(
    [strata.w, 0.3],
    [beds.w, 0.2],
    // Faces that look up are bleached and overhangs are stained, which keeps relief visible in shade.
    [facets.y, 0.4],
    [field.x, 0.2],
    [patch.z, 0.2],
    [tuft.w, 0.14],
    [clump.w, 0.14],
    [grain.w, 0.22],
    [crackIn(crags, field.y), 0.35],
    [crackIn(ledges, patch.y), 0.6],
    [crackIn(chips, tuft.y), 0.8],
  );
  return { albedo: stone.mul(shade.exp()), slope: facets.add(grit).add(vec3(0, beds.y.mul(0.3), 0)) };
}

/** Describes the ground. The object must be neither turned nor scaled. */
export function groundSurface(volumes: NoiseVolumes, inputs = POOLED_INPUTS): GroundSurface {
  const { cover, stone } = inputs;
  const normal = inputs.normal.normalize().toVar();
  const mottling = sampleMottling(volumes);
  const { field, patch, tuft, clump } = mottling;

  // Cover gives way to rock at about 45 degrees. Noise frays that edge, and the edge between materials.
  const fray = blend<Float>([field.w, 0.7], [patch.w, 0.7], [tuft.w, 0.55], [clump.w, 0.45]).toVar();
  const coverShare = cover.dot(vec4(1));
  const holds = smoothstep(0.68, 0.73, normal.y.add(fray.mul(0.1)));
  const covered = smoothstep(0.4, 0.6, coverShare.add(fray.mul(0.22)))
    .mul(holds)
    .toVar();

  const sharpened = cover.mul(vec4(0, fray, fray.negate(), fray.mul(1.5)).exp()).pow(vec4(3));
  const coverWeights = normalised(sharpened.add(vec4(0, 1e-6, 0, 0))).toVar();
  const stoneWeights = normalised(stone.add(vec4(coverShare, 0, 0, 0))).toVar();
  const soft = coverLook(coverWeights, mottling);
  const hard = stoneLook(stoneWeights, covered.oneMinus(), mottling, volumes);

  const slope = mix(hard.slope, soft.slope, covered).toVar();
  const sparkle = smoothstep(0, 0.6, slope.x.add(slope.z)).mul(0.9).add(0.15);
  return {
    albedo: mix(hard.albedo, soft.albedo, covered),
    normalWorld: normal.add(slope.sub(normal.mul(slope.dot(normal)))).normalize(),
    glow: hard.albedo.mul(stone.w).mul(sparkle),
    daylight: inputs.daylight.saturate(),
  };
}

function normalised(weights: Node<'vec4'>): Node<'vec4'> {
  return weights.div(weights.dot(vec4(1)));
}

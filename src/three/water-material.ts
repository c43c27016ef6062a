import {
  attribute,
  cameraViewMatrix,
  color,
  Fn,
  mix,
  positionView,
  reflect,
  select,
  smoothstep,
  vec3,
  vec4,
} from 'three/tsl';
import { DoubleSide, type Node, type NodeBuilder, NodeMaterial } from 'three/webgpu';
import { fillLight, lampDirection, lampLight } from './cave-light.ts';
import { exactPositionView, seenThroughAir } from './chunk-material.ts';
import type { Murk } from './murk.ts';
import { sampleLayer } from './noise-layer.ts';
import type { NoiseVolumes } from './noise-volumes.ts';
import type { Sky } from './sky.ts';

/** The share of light that water reflects head on. */
const REFLECTANCE = 0.02;
/** The cosine of the critical angle. Seen from below at a shallower one, the surface is a mirror. */
const SNELL_WINDOW = 0.66;
/** Metres of water that hide 63% of the bed. */
const CLARITY = 2.4;
/** The water fades in over this many metres of depth, which hides the line where it meets the ground. */
const SHORE_DEPTH = 0.14;

/** Still water, blended over its bed. It mirrors the sky, the sun and the lamp, but not the land. */
export class WaterMaterial extends NodeMaterial {
  readonly #murk: Murk;
  readonly #daylight = attribute<'float'>('daylight', 'float').saturate();

  constructor(volumes: NoiseVolumes, sky: Sky, murk: Murk) {
    super();
    this.#murk = murk;
    this.colorNode = Fn(() => shade(volumes, sky, this.#daylight))();
    this.setValues({
      name: 'karst water',
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
  }

  override setupPositionView(): Node {
    return exactPositionView();
  }

  override setupFog(builder: NodeBuilder, lit: Node<'vec4'>): Node {
    return seenThroughAir(lit, (clear) => super.setupFog(builder, clear), this.#daylight, this.#murk);
  }
}

const toWorld = (direction: Node<'vec3'>): Node<'vec3'> => vec4(direction, 0).mul(cameraViewMatrix).xyz;

/** Ripples, which breezes roughen in patches. Caves are calmer. */
function rippledNormal({ mottle }: NoiseVolumes, rise: Node<'float'>, daylight: Node<'float'>): Node<'vec3'> {
  const view = positionView.normalize();
  const pixelMetres = positionView
    .length()
    .mul(view.dFdy().length())
    .div(rise.abs().max(0.01).sqrt())
    .toVar();
  const [breeze, swell, waves, ripples] = [47, 7.3, 1.7, 0.41].map((size) =>
    sampleLayer(mottle, pixelMetres, { size }),
  );
  const roughness = smoothstep(-0.4, 0.5, breeze.w).mul(daylight).mul(0.8).add(0.6);
  const slope = swell.xyz
    .mul(0.035)
    .add(waves.xyz.mul(0.06))
    .add(ripples.xyz.mul(0.06))
    .mul(roughness)
    .add(breeze.xyz.mul(0.015));
  return vec3(slope.x, 1, slope.z).normalize();
}

function shade(volumes: NoiseVolumes, sky: Sky, daylight: Node<'float'>): Node<'vec4'> {
  const depth = attribute<'float'>('depth', 'float').max(0).toVar();
  const ray = toWorld(positionView.normalize()).toVar();
  const normal = rippledNormal(volumes, ray.y, daylight).toVar();
  const facing = ray.dot(normal).abs().toVar();
  const mirrored = reflect(ray, normal).toVar();
  const darkness = daylight.oneMinus().pow2().toVar();

  const caveLight = lampLight.mul(0.55).add(fillLight(normal)).toVar();
  const light = sky.lightOnLevelGround.mul(daylight).add(caveLight.mul(darkness));
  const body = mix(color(0x3f6b58), color(0x123c4c), smoothstep(0, 5, depth))
    .mul(light)
    .toVar();

  // A cave's walls are not mirrored, so a glow that varies with the ripples stands in for them.
  const walls = caveLight.mul(smoothstep(0, 0.5, mirrored.y).mul(-0.3).add(0.4));
  const glint = lampLight.mul(mirrored.dot(toWorld(lampDirection)).max(0).pow(120).mul(12));
  const reflection = sky.reflection(mirrored).mul(daylight).add(walls.add(glint).mul(darkness));
  // Schlick's approximation, held short of 1, since ripples too small to see tilt towards the eye.
  const fresnel = facing.oneMinus().pow(5).mul(0.8).add(REFLECTANCE).toVar();

  // Refraction bends a ray down, so even a grazing one soon meets the bed.
  const murkiness = depth
    .div(facing.mul(0.5).add(0.5))
    .div(-CLARITY)
    .exp()
    .oneMinus()
    .mul(fresnel.oneMinus())
    .toVar();
  const opacity = fresnel.add(murkiness).toVar();
  const fromAbove = vec4(reflection.mul(fresnel).add(body.mul(murkiness)).div(opacity), opacity);
  const mirror = smoothstep(SNELL_WINDOW - 0.06, SNELL_WINDOW + 0.06, facing).oneMinus();
  const fromBelow = vec4(body.mul(normal.x.add(normal.z).mul(9).exp().mul(1.8)), mirror.mul(0.8).add(0.15));
  return select(ray.y.greaterThan(0), fromBelow, fromAbove).mul(
    vec4(1, 1, 1, smoothstep(0, SHORE_DEPTH, depth)),
  );
}

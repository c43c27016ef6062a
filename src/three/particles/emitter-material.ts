import {
  highpModelViewMatrix,
  mix,
  modelScale,
  smoothstep,
  texture,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import { type Node, type Object3D, type Texture, Vector4 } from 'three/webgpu';
import type { Sky } from '../light/sky.ts';
import { corner, dice, ParticleMaterial, slot } from './particle-material.ts';
import { type Plume, SLOWEST, WIND } from './plumes.ts';

/** Particles are numbered from zero again after this many, so that a float32 can count them. */
export const BIRTHS = 4096;

/** What the material reads of the object that it draws. */
export interface EmitterState {
  readonly plume: Plume;
  /** How many particles have been born, and the share of the next, up to `BIRTHS`. */
  readonly births: number;
  /** How much of the sky's light reaches it, 0 to 1. */
  readonly daylight: number;
}

/** What lights a plume where the sky does not. */
const GLOOM = vec3(0.05, 0.045, 0.04);

function perEmitter(read: (into: Vector4, plume: Plume, state: EmitterState) => Vector4): Node<'vec4'> {
  const value = new Vector4();
  return uniform(value).onObjectUpdate(({ object }) => {
    const state = object as Object3D & EmitterState;
    return read(value, state.plume, state);
  });
}

export function createEmitterMaterial(waves: Texture, sky: Sky): ParticleMaterial {
  const state = perEmitter((v, plume, { births, daylight }) =>
    v.set(births, plume.particles, daylight, plume.glow),
  );
  const flight = perEmitter((v, { rise, fall, drift, stretch }) => v.set(rise, fall, drift, stretch));
  const widths = perEmitter((v, { spread, radius }) => v.set(spread[0], spread[1], radius[0], radius[1]));
  const paint = perEmitter((v, { albedo, opacity }) => v.set(albedo[0], albedo[1], albedo[2], opacity));
  const [births, particles, daylight, glow] = [state.x, state.y, state.z, state.w];

  // Particles move down the slots as they age, so the young are always drawn over the old.
  const id = births.floor().add(slot).mod(BIRTHS).toVar();
  const age = particles.sub(slot).sub(births.fract().oneMinus()).div(particles).toVar();
  const [aim, look] = [dice(id, 0), dice(id, 1)];

  const heading = aim.x.mul(2 * Math.PI).add(age.mul(look.z.sub(0.5)));
  const outward = aim.y.sqrt().mul(mix(widths.x, widths.y, age));
  const height = mix(SLOWEST, 1, aim.z).mul(flight.x).sub(flight.y.mul(age)).mul(age);
  const middle = vec3(heading.cos().mul(outward), height, heading.sin().mul(outward)).add(
    vec3(...WIND).mul(flight.z.mul(age.pow(1.5))),
  );
  const radius = mix(widths.z, widths.w, age).mul(modelScale.x).toVar();
  const middleView = highpModelViewMatrix.mul(vec4(middle, 1)).xyz.toVar();
  // Stretched along the world's up, so that a flame seen from above is round.
  const up = highpModelViewMatrix.mul(vec4(0, 1, 0, 0)).xyz.normalize().xy;
  const offset = corner.add(up.mul(corner.dot(up).mul(flight.w.sub(1))));
  const positionView = middleView.add(vec3(offset.mul(radius), 0));

  // A puff that the eye is about to enter would fill the screen and then vanish at once.
  const nearFade = smoothstep(0.5, 2, middleView.z.negate().div(radius));
  const opacity = smoothstep(0, 0.06, age).mul(age.oneMinus().pow(1.5)).mul(nearFade).mul(paint.w);
  const billowAt = corner
    .mul(0.11)
    .add(look.xy)
    .sub(vec2(0, age.mul(0.12)));
  const billow = texture(waves, billowAt.toVarying()).z.toVar();
  const body = corner.dot(corner).oneMinus().max(0).toVar();
  const density = body.mul(smoothstep(0.25, 1.25, billow.add(body.mul(0.5)))).toVar();

  const light = mix(GLOOM, sky.lightOnLevelGround, daylight).mul(
    billow.mul(0.4).add(corner.y.mul(0.15)).add(0.7),
  );
  const heat = age.oneMinus().toVarying().mul(density.mul(0.7).add(0.3)).toVar();
  const flame = vec3(heat, heat.pow2().mul(0.45), heat.pow4().mul(0.12)).mul(glow);
  const color = vec4(paint.rgb.mul(light).add(flame), density.mul(opacity.toVarying()));
  return new ParticleMaterial('karst emitter', positionView, color);
}

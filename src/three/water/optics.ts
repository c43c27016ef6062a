// What water does to light, from above its surface and from below.
import { renderGroup, smoothstep, uniform, vec2, vec3 } from 'three/tsl';
import { type Node, Vector2, Vector3 } from 'three/webgpu';
import { CLOCK_PERIOD, type Clock } from '../frame/clock.ts';

export const REFRACTIVE_INDEX = 1.333;
/** The share of each of red, green and blue that a metre of water takes. */
const ABSORPTION = vec3(0.36, 0.125, 0.115);
/** The share of the light on it that bottomless water sends back. */
export const DEEP_ALBEDO = vec3(0.008, 0.036, 0.042);

/** The share of light that gets through some metres of water. */
export const transmittance = (metres: Node<'float'>): Node<'vec3'> => ABSORPTION.mul(metres).negate().exp();

/** The share that the surface mirrors, by Schlick. `cosine` is that of the angle in the air. */
export const reflectance = (cosine: Node<'float'>): Node<'float'> =>
  cosine.oneMinus().max(0).pow(5).mul(0.98).add(0.02);

/** Caustics repeat after this many metres. */
const CAUSTIC_TILE = 32;

const place = new Vector3();
const eyeInTile = uniform(new Vector2())
  .setGroup(renderGroup)
  .onRenderUpdate(({ camera }, { value }) => {
    const { x, z } = camera ? place.setFromMatrixPosition(camera.matrixWorld) : place;
    return value.set(x % CAUSTIC_TILE, z % CAUSTIC_TILE);
  });

/**
 * The net of light that ripples throw on a bed, around zero. It is all arithmetic, so that every material that can
 * be seen under water need not bind a texture for it.
 *
 * @param fromEye The point on the bed.
 * @param depth Its metres under the surface.
 */
export function caustics(clock: Clock, fromEye: Node<'vec3'>, depth: Node<'float'>): Node<'float'> {
  const at = fromEye.xz
    .add(eyeInTile)
    .mul((2 * Math.PI) / CAUSTIC_TILE)
    .toVar();
  const time = clock.node.mul((2 * Math.PI) / CLOCK_PERIOD).toVar();
  const wave = (x: number, z: number, cycles: number): Node<'float'> =>
    at.dot(vec2(x, z)).add(time.mul(cycles));
  const bends = vec3(wave(17, -23, 510), wave(-29, -8, 430), wave(7, 19, -370))
    .sin()
    .mul(1.3);
  const nets = [
    vec3(wave(71, 19, 700), wave(-25, 63, 810), wave(-49, -57, 620)).add(bends),
    vec3(wave(97, -61, 930), wave(13, 119, 880), wave(-107, -38, 1010)).add(bends.yzx),
  ].map((crests) => crests.sin().dot(vec3(0.45)).abs().oneMinus().max(0).pow3());
  // Brightest where the two nets cross.
  const net = nets[0].mul(nets[1].add(0.25)).sub(0.2).mul(1.1);
  const focus = smoothstep(0, 0.5, depth).mul(depth.mul(-0.2).exp());
  return net.mul(focus).mul(smoothstep(3, 20, fromEye.length()).oneMinus());
}

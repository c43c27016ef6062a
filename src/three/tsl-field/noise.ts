// The noises in TSL. `field/noise.ts` says what each one means. Here a cell's four corners are hashed at once.
import { bitXor, Fn, float, int, ivec4, mix, shiftRight, uint, uvec4, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { AXIS_KEYS, AXIS_SHIFTS } from '../../field/lattice.ts';
import type { NoiseOp } from '../../field/node.ts';
import { GRADIENT_SCALE } from '../../field/noise.ts';
import { MIX_1, MIX_2 } from '../../math/hash.ts';
import type { Axis } from '../../math/space.ts';
import type { Float } from './arithmetic.ts';

type Key = Node<'uint'>;
type Keys = Node<'uvec4'>;
type Triple = Node<'vec3'>;
type Quad = Node<'vec4'>;

/** A lattice point's key is linear in its cell, so one cell's key and a step give any other's. */
export interface NoiseInputs {
  /** The key of some cell, which the CPU found exactly. */
  readonly key: Key;
  readonly salt: Key;
  /** Cells from that cell's corner. */
  readonly position: Triple;
  /** For stripes: cycles a cell along X and Z, and the lead. */
  readonly steering: Triple;
}

export const keyOf = (x: number, y: number, z: number): number =>
  (Math.imul(x, AXIS_KEYS[0]) + Math.imul(y, AXIS_KEYS[1]) + Math.imul(z, AXIS_KEYS[2])) >>> 0;

// The types of three.js r188 have no bit operations on vectors.
type BitOperation = (a: Keys, b: Keys) => Keys;
const xor = bitXor as unknown as BitOperation;
const shiftedRight = shiftRight as unknown as BitOperation;

function stirred(keys: Keys, shift: number, multiplier: number): Keys {
  const bits = keys.toVar();
  return xor(bits, shiftedRight(bits, uvec4(shift))).mul(uint(multiplier >>> 0));
}

/** Four lattice points, as steps from a cell's corner. */
type Steps = readonly (readonly [x: number, y: number, z: number])[];

const cornersAt = (y: number): Steps => [0, 1].flatMap((z) => [0, 1].map((x) => [x, y, z] as const));

/** The cell that a position is in. It gives what four of the points around it send there. */
function cellAt({ key, salt, position }: NoiseInputs, axes: readonly Axis[]) {
  const corner = position.floor().toVar();
  const fraction = position.sub(corner).toVar();
  const along = (vector: Triple, axis: Axis): Float => [vector.x, vector.y, vector.z][axis];
  const own = axes
    .reduce((sum, axis) => sum.add(uint(int(along(corner, axis))).mul(uint(AXIS_KEYS[axis]))), key)
    .toVar();

  function visit(steps: Steps): { random(axis: Axis): Quad; offset(axis: Axis): Quad } {
    const [a, b, c, d] = steps.map((step) => uint(keyOf(...step)));
    const salted = xor(uvec4(own).add(uvec4(a, b, c, d)), uvec4(salt));
    const bits = stirred(stirred(salted, 16, MIX_1), 15, MIX_2).toVar();
    return {
      random: (axis) => vec4(ivec4(bits.mul(uint(2 ** AXIS_SHIFTS[axis])))).mul(GRADIENT_SCALE),
      offset: (axis) =>
        vec4(along(fraction, axis)).sub(vec4(steps[0][axis], steps[1][axis], steps[2][axis], steps[3][axis])),
    };
  }

  const fade = fraction
    .mul(fraction)
    .mul(fraction)
    .mul(fraction.mul(fraction.mul(6).sub(15)).add(10))
    .toVar();
  function blend(corners: Quad): Float {
    const values = corners.toVar();
    const rows = mix(values.xz, values.yw, fade.x).toVar();
    return mix(rows.x, rows.y, fade.z);
  }
  return { visit, fade, blend };
}

const FLAT: readonly Axis[] = [0, 2];
const SOLID: readonly Axis[] = [0, 1, 2];

const sum = (terms: readonly Quad[]): Quad => terms.reduce((total, term) => total.add(term));

function gradient(inputs: NoiseInputs, axes: readonly Axis[]): Float {
  const { visit, fade, blend } = cellAt(inputs, axes);
  const level = (y: number): Float => {
    const { random, offset } = visit(cornersAt(y));
    return blend(sum(axes.map((axis) => random(axis).mul(offset(axis)))));
  };
  return axes === FLAT ? level(0) : mix(level(0), level(1), fade.y);
}

function cellular(inputs: NoiseInputs, axes: readonly Axis[]): Float {
  const { visit } = cellAt(inputs, axes);
  const sides = [-1, 0, 1];
  const around = (axes === FLAT ? [0] : sides).flatMap((y) =>
    sides.flatMap((z) => sides.map((x) => [x, y, z] as const)),
  );
  const nearest = vec4(1).toVar();
  for (let first = 0; first < around.length; first += 4) {
    const { random, offset } = visit([0, 1, 2, 3].map((lane) => around[(first + lane) % around.length]));
    const gaps = axes.map((axis) => random(axis).mul(0.5).add(0.5).sub(offset(axis)).toVar());
    nearest.assign(nearest.min(sum(gaps.map((gap) => gap.mul(gap)))));
  }
  return nearest.x.min(nearest.y).min(nearest.z.min(nearest.w)).sqrt();
}

function stripes(inputs: NoiseInputs): Float {
  const { visit, blend } = cellAt(inputs, FLAT);
  const { random, offset } = visit(cornersAt(0));
  const { x: perX, y: perZ, z: lead } = inputs.steering;
  const cycles = random(0).mul(0.5).add(lead).add(offset(0).mul(perX)).add(offset(2).mul(perZ));
  const triangle = cycles.fract().sub(0.5).abs().mul(4).sub(1).toVar();
  return blend(triangle.mul(float(1.5).sub(triangle.mul(triangle).mul(0.5))));
}

/** Each noise is one function of the shader, however often a graph calls it. */
function shaderFunction(op: NoiseOp, body: (inputs: NoiseInputs) => Float): (inputs: NoiseInputs) => Float {
  const compiled = Fn(([key, salt, position, steering]: [Key, Key, Triple, Triple]) =>
    body({ key, salt, position, steering }),
  ).setLayout({
    name: `karst_${op}`,
    type: 'float',
    inputs: [
      { name: 'key', type: 'uint' },
      { name: 'salt', type: 'uint' },
      { name: 'position', type: 'vec3' },
      { name: 'steering', type: 'vec3' },
    ],
  });
  return ({ key, salt, position, steering }) => compiled(key, salt, position, steering);
}

export const NOISES: Record<NoiseOp, (inputs: NoiseInputs) => Float> = {
  noise2: shaderFunction('noise2', (inputs) => gradient(inputs, FLAT)),
  noise3: shaderFunction('noise3', (inputs) => gradient(inputs, SOLID)),
  cellular2: shaderFunction('cellular2', (inputs) => cellular(inputs, FLAT)),
  cellular3: shaderFunction('cellular3', (inputs) => cellular(inputs, SOLID)),
  stripes2: shaderFunction('stripes2', stripes),
};

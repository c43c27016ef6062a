// The WebAssembly instructions that fields use, as functions from operands to code. Every one is exactly
// specified: there is no relaxed SIMD and no fused multiply-add.
import { type Code, signed, unsigned } from './encoder.ts';

type Unary = (a: Code) => Code;
type Binary = (a: Code, b: Code) => Code;
type Load = (address: Code, offset?: number) => Code;

const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
const unary =
  (opcode: Code): Unary =>
  (a) => [a, opcode];
const binary =
  (opcode: Code): Binary =>
  (a, b) => [a, b, opcode];
const load =
  (opcode: Code): Load =>
  (address, offset = 0) => [address, opcode, 0, unsigned(offset)];

const view = new DataView(new ArrayBuffer(8));

/**
 * A vector whose lanes, each `bytes` wide, are all written by `write`. It is loaded from memory, because V8
 * rebuilds a `v128.const` with three instructions wherever it is used, even in a loop.
 */
function filled(bytes: number, write: (at: number) => void): Code {
  for (let at = 0; at < view.byteLength; at += bytes) write(at);
  return [0x41, 0, simd(0x00), 0, { low: view.getInt32(0, true), high: view.getInt32(4, true) }];
}

export const i32 = {
  const: (value: number): Code => [0x41, signed(value)],
  load: load(0x28),
  loadByte: load(0x2d),
  store: (address: Code, offset: number, value: Code): Code => [address, value, 0x36, 0, unsigned(offset)],
  add: binary(0x6a),
  sub: binary(0x6b),
  mul: binary(0x6c),
  or: binary(0x72),
  xor: binary(0x73),
  shiftLeft: (a: Code, bits: number): Code => [a, 0x41, signed(bits), 0x74],
};

export const v128 = {
  load: load(simd(0x00)),
  splat32: load(simd(0x09)),
  splat64: load(simd(0x0a)),
  store: (address: Code, offset: number, value: Code): Code => [
    address,
    value,
    simd(0x0b),
    0,
    unsigned(offset),
  ],
  /** Replaces one 32-bit lane of `vector` from memory. */
  loadLane: (address: Code, vector: Code, lane: number): Code => [address, vector, simd(0x56), 0, 0, lane],
  /** Picks four 32-bit lanes from the eight of `a` and `b`. */
  pick: (a: Code, b: Code, lanes: readonly number[]): Code => [
    [a, b, simd(0x0d)],
    lanes.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  ],
  and: binary(simd(0x4e)),
  or: binary(simd(0x50)),
  xor: binary(simd(0x51)),
  anyTrue: unary(simd(0x53)),
};

export const i32x4 = {
  const: (value: number): Code => filled(4, (at) => view.setInt32(at, value, true)),
  lane: (vector: Code, lane: number): Code => [vector, simd(0x1b), lane],
  /** An i32 with a bit for each lane that is negative. */
  signs: unary(simd(0xa4)),
  shiftLeft: (a: Code, bits: number): Code => (bits === 0 ? a : [a, i32.const(bits), simd(0xab)]),
  shiftRight: (a: Code, bits: number): Code => [a, i32.const(bits), simd(0xad)],
  add: binary(simd(0xae)),
  sub: binary(simd(0xb1)),
  mul: binary(simd(0xb5)),
  min: binary(simd(0xb6)),
  max: binary(simd(0xb8)),
};

/** `min` and `max` are the pseudo-minimum and -maximum: one instruction each, and exact where there is no NaN. */
export const f32x4 = {
  const: (value: number): Code => filled(4, (at) => view.setFloat32(at, value, true)),
  fromInt: unary(simd(0xfa)),
  /** Narrows two pairs of doubles. */
  fromDoubles: (low: Code, high: Code): Code =>
    v128.pick([low, simd(0x5e)], [high, simd(0x5e)], [0, 1, 4, 5]),
  notEqual: binary(simd(0x42)),
  less: binary(simd(0x43)),
  floor: unary(simd(0x68)),
  abs: unary(simd(0xe0)),
  sqrt: unary(simd(0xe3)),
  add: binary(simd(0xe4)),
  sub: binary(simd(0xe5)),
  mul: binary(simd(0xe6)),
  div: binary(simd(0xe7)),
  min: binary(simd(0xea)),
  max: binary(simd(0xeb)),
};

export const f64x2 = {
  const: (value: number): Code => filled(8, (at) => view.setFloat64(at, value, true)),
  floor: unary(simd(0x75)),
  add: binary(simd(0xf0)),
  sub: binary(simd(0xf1)),
  mul: binary(simd(0xf2)),
  min: binary(simd(0xf6)),
  max: binary(simd(0xf7)),
};

// Parsers for option values. Commander adds the option's name and the offending text to each message.

import { InvalidArgumentError } from 'commander';
import type { Range } from '../math/schema.ts';
import { type Box, type Vec3, WORLD_LIMIT } from '../math/space.ts';
import { suggest } from '../math/suggest.ts';

/** `Number` alone would read an empty string as zero. */
const toNumber = (text: string): number => (text.trim() === '' ? Number.NaN : Number(text));

export function numberFrom(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = toNumber(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
  };
}

export function integerFrom(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = toNumber(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

function coordinates(text: string, form: string): number[] {
  const values = text.split(',').map(toNumber);
  const inWorld = values.every((value) => Math.abs(value) <= WORLD_LIMIT);
  if (inWorld && values.length === form.split(',').length) return values;
  throw new InvalidArgumentError(`Give ${form} in metres, each within ${WORLD_LIMIT} of zero.`);
}

export function point(text: string): Vec3 {
  const [x, y, z] = coordinates(text, 'x,y,z');
  return [x, y, z];
}

/** A point whose height does not matter, and so may be left out. */
export function place(text: string): Vec3 {
  if (text.split(',').length === 3) return point(text);
  const [x, z] = coordinates(text, 'x,z');
  return [x, 0, z];
}

export function box(text: string): Box {
  const [x0, y0, z0, x1, y1, z1] = coordinates(text, 'x0,y0,z0,x1,y1,z1');
  if (x0 < x1 && y0 < y1 && z0 < z1) return { min: [x0, y0, z0], max: [x1, y1, z1] };
  throw new InvalidArgumentError('The first corner must be below the second on every axis.');
}

export function range(text: string): Range {
  const [low, high] = coordinates(text, 'low,high');
  if (low < high) return [low, high];
  throw new InvalidArgumentError('The first height must be below the second.');
}

/** Metres along X and along Z, or one number for both. */
export function spacingFrom(min: number, max: number): (text: string) => [x: number, z: number] {
  return (text) => {
    const [x, z = x, ...others] = text.split(',').map(toNumber);
    if (others.length === 0 && [x, z].every((metres) => metres >= min && metres <= max)) return [x, z];
    throw new InvalidArgumentError(`Give x,z or one number for both, each from ${min} to ${max} metres.`);
  };
}

export interface Size {
  width: number;
  height: number;
}

export function sizeUpTo(maxSide: number): (text: string) => Size {
  return (text) => {
    const [width, height] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
    if ([width, height].every((side) => side >= 1 && side <= maxSide)) return { width, height };
    throw new InvalidArgumentError(`Give WIDTHxHEIGHT, each 1 to ${maxSide} pixels, such as 640x360.`);
  };
}

/** Some of these names, with commas between them. A flag that is given again adds to its list. */
export function namesFrom<Name extends string>(
  names: readonly Name[],
): (text: string, earlier?: Name[]) => Name[] {
  return (text, earlier = []) => {
    const given = text.split(',').map((name) => name.trim()) as Name[];
    const stray = given.find((name) => !names.includes(name));
    if (stray === undefined) return [...new Set([...earlier, ...given])];
    throw new InvalidArgumentError(`There is no ${JSON.stringify(stray)}; ${suggest(stray, names)}`);
  };
}

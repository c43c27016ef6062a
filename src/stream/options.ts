import { KarstError, show } from '../math/error.ts';

/** Returns `value` if it is a number from `min` to `max`, and throws otherwise. */
export function checkRange(name: string, value: number, min: number, max: number, whole = false): number {
  if (typeof value === 'number' && value >= min && value <= max && (!whole || Number.isInteger(value))) {
    return value;
  }
  throw new KarstError(
    `${name} is ${show(value)}; it must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}`,
  );
}

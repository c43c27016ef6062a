import { KarstError } from '../math/error.ts';

/** Returns `value` if it is a number from `min` to `max`, and throws otherwise. */
export function checkRange(name: string, value: number, min: number, max: number, whole = false): number {
  if (typeof value === 'number' && value >= min && value <= max && (!whole || Number.isInteger(value))) {
    return value;
  }
  const shown = typeof value === 'string' ? `"${value}"` : String(value);
  throw new KarstError(
    `${name} is ${shown}, but must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}`,
  );
}

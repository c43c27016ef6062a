import { KarstError, show } from './error.ts';
import { suggest } from './suggest.ts';

/** Returns `value` if it is a number from `min` to `max`, and throws otherwise. */
export function checkRange(name: string, value: number, min: number, max: number, whole = false): number {
  if (typeof value === 'number' && value >= min && value <= max && (!whole || Number.isInteger(value))) {
    return value;
  }
  throw new KarstError(
    `${name} is ${show(value)}; it must be a ${whole ? 'whole ' : ''}number from ${min} to ${max}`,
  );
}

export function checkSwitch(name: string, value: boolean): boolean {
  if (typeof value === 'boolean') return value;
  throw new KarstError(`${name} is ${show(value)}; it must be true or false`);
}

/** A misspelt option would otherwise be passed over in silence. */
export function checkKeys(options: object, known: readonly string[], name = 'options'): void {
  if (typeof options !== 'object' || !options)
    throw new KarstError(`${name} is ${show(options)}; it must be an object`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new KarstError(`there is no option ${show(unknown)}; ${suggest(unknown, known)}`);
}

export function checkWorld(world: { meshChunk: unknown }): void {
  if (typeof world?.meshChunk === 'function') return;
  throw new KarstError(
    `world is ${show(world)}; it must be what openWorld(recipe) returns, not a recipe or a promise`,
  );
}

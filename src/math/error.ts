/** A mistake that the caller can mend. Its message is one line, fit to show to a user. */
export class KarstError extends Error {
  /** That of its class: `'KarstError'`, `'SaveError'` or `'CoopError'`. */
  override readonly name: string = 'KarstError';
}

/** Quotes a value in a message: short, on one line, and true to NaN and infinity, which JSON calls null. */
export function show(value: unknown, depth = 0): string {
  if (value === undefined) return 'missing';
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (!Array.isArray(value)) return 'an object';
  if (value.length > 6 || depth > 0) return `a list of ${value.length}`;
  return `[${value.map((item) => show(item, depth + 1)).join(', ')}]`;
}

/** The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** A mistake that the caller can mend. Its message is one line, fit to show to a user. */
export class KarstError extends Error {
  override readonly name = 'KarstError';
}

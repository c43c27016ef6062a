import { KarstError } from '../math/error.ts';

/** What went wrong with a save. `docs/saves.md` explains each. */
export type SaveErrorCode =
  | 'SAVE_MISSING'
  | 'SAVE_EXISTS'
  | 'SAVE_EMPTY'
  | 'SAVE_TRUNCATED'
  | 'SAVE_FOREIGN'
  | 'SAVE_DAMAGED'
  | 'SAVE_NEWER'
  | 'SAVE_OLDER'
  | 'SAVE_OTHER_SEED'
  | 'SAVE_LOCKED'
  | 'SAVE_DISK_FULL'
  | 'SAVE_CLOSED'
  | 'SAVE_IO';

/** A save that could not be opened or written. What it held before is still there. */
export class SaveError extends KarstError {
  /** Always `'SaveError'`. */
  override readonly name = 'SaveError';
  /** The cause, for a program to read. */
  readonly code: SaveErrorCode;

  /** @internal */
  constructor(code: SaveErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Runs `read`, and takes whatever else it throws as a sign of damage. */
export function orDamaged<T>(label: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof SaveError) throw cause;
    const reason = cause instanceof KarstError ? cause.message : 'part of it cannot be read';
    throw new SaveError('SAVE_DAMAGED', `${label} is damaged: ${reason}`, { cause });
  }
}

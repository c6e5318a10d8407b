/** What went wrong, for programs to act on. */
export type ErrorCode =
  /** An option or argument is wrong. */
  | 'usage'
  /** A file is damaged, empty, or not of the kind expected. */
  | 'input'
  /** The input is past a stated limit. */
  | 'limit'
  /** The system refused a read or a write. */
  | 'file'
  /** The result would replace someone's work. */
  | 'exists'
  /** A download or a request failed. */
  | 'network'
  /** A model can't be loaded or run. */
  | 'model';

/** A failure that the user can act on. Its message names the file, the cause and the next step. */
export class SegueError extends Error {
  override readonly name = 'SegueError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

import { SegueError } from '../../core/errors.ts';

/** Why a request failed, where it will fail the same way next time. */
export class PermanentError extends Error {}

/** Whether `error` is a download's failure that may pass by itself. */
export function isPassing(error: unknown): boolean {
  return error instanceof SegueError && error.code === 'network' && !(error.cause instanceof PermanentError);
}

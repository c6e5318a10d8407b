import { SegueError } from '../../core/errors.ts';

/** Why a request failed, where it will fail the same way next time. */
export class PermanentError extends Error {}

/** Whether a file on the web is missing or unusable, rather than this machine or the line at fault. */
export function isFaultOfSource(error: unknown): error is SegueError {
  if (!(error instanceof SegueError)) return false;
  return error.code === 'input' || error.code === 'limit' || error.cause instanceof PermanentError;
}

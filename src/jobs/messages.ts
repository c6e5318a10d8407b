import { type ErrorCode, messageOf, SegueError } from '../core/errors.ts';
import type { Progress } from '../core/task.ts';
import type { SegueOptions } from '../pipeline/options.ts';
import type { Job, Outcome } from './job.ts';

/** An error as plain data. It has a code if it was a `SegueError`. */
export interface Failure {
  code?: ErrorCode;
  message: string;
}

export type ToChild = { type: 'run'; job: Job; options: SegueOptions } | { type: 'cancel' };

export type FromChild =
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; outcome: Outcome }
  | { type: 'failed'; failure: Failure };

export function toFailure(error: unknown): Failure {
  return { code: error instanceof SegueError ? error.code : undefined, message: messageOf(error) };
}

export function fromFailure({ code, message }: Failure): Error {
  return code ? new SegueError(code, message) : new Error(message);
}

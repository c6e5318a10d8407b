import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, messageOf, SegueError } from '../core/errors.ts';
import type { Problem } from './schemas.ts';

/** A request that the server turns down, for a reason that belongs to HTTP. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;

  constructor(status: ContentfulStatusCode, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  usage: 400,
  exists: 409,
  limit: 413,
  input: 422,
  file: 500,
  model: 500,
  network: 502,
};

function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof SegueError) return new Refusal(STATUSES[error.code], error.code, error.message);
  if (error instanceof HTTPException) return new Refusal(error.status, 'usage', error.message);
  return new Refusal(500, 'internal', messageOf(error));
}

export function toProblem(error: unknown): Problem {
  const { code, message } = toRefusal(error);
  return { code, message };
}

/** Every failure leaves the server in the same shape. */
export function answerFailure(error: unknown, context: Context): Response {
  const { status } = toRefusal(error);
  if (status === 429) context.header('Retry-After', '5');
  if (status === 401) context.header('WWW-Authenticate', 'Bearer');
  return context.json({ error: toProblem(error) }, status);
}

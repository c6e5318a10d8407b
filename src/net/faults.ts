import type { IncomingHttpHeaders } from 'node:http';

const PASSING_STATUSES = [408, 425, 429];
/** Not implemented, and HTTP version not supported: the only faults of a server that last. */
const LASTING_SERVER_STATUSES = [501, 505];

/** Why a request failed, where it will fail the same way next time. */
export class PermanentError extends Error {}

/** An answer other than the one that was asked for. */
export class StatusError extends Error {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;

  constructor(status: number, headers: IncomingHttpHeaders) {
    super(`HTTP ${status}`);
    this.status = status;
    this.headers = headers;
  }

  /** Whether the server is only busy or down for now. */
  get mayPass(): boolean {
    const { status } = this;
    return PASSING_STATUSES.includes(status) || (status >= 500 && !LASTING_SERVER_STATUSES.includes(status));
  }

  /** How long the server asked to be left alone: by `Retry-After`, or by a `RateLimit` with nothing remaining. */
  get waitMs(): number {
    const { ratelimit = '', 'retry-after': retryAfter = '' } = this.headers;
    const after = /\br=0\s*;\s*t=(\d+)/.exec(String(ratelimit))?.[1] ?? retryAfter;
    return Math.max(0, /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()) || 0;
  }
}

export function isPermanent(fault: unknown): boolean {
  return fault instanceof PermanentError || (fault instanceof StatusError && !fault.mayPass);
}

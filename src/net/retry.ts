import { setTimeout } from 'node:timers/promises';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { isPermanent, StatusError } from './faults.ts';
import { withoutPassword } from './url.ts';

const ATTEMPTS = 4;
const MAX_WAIT_MS = 10 * 60_000;
/** After a wait longer than this, a user would think that Segue had hung. */
const QUIET_WAIT_MS = 15_000;

export interface RetryOptions extends Task {
  /** The first wait before another try. Each one after is twice as long. Default: 1 s. */
  backOffMs?: number;
  /** What messages and progress call the file. Default: its address. */
  name?: string;
  /** The next step after a fault, where the caller knows a better one than the usual. */
  advise?: (fault: unknown) => string | undefined;
}

/**
 * Repeats a request for `url` after each fault that may pass. `kept` counts the bytes that needn't be fetched
 * again: a try that adds to them doesn't count against a long download on a poor line.
 */
export async function withRetries<Result>(
  url: string,
  { name = withoutPassword(url), backOffMs = 1000, advise, signal, onWarning }: RetryOptions,
  attempt: () => Promise<Result>,
  kept = (): number => 0,
): Promise<Result> {
  for (let failures = 0, most = 0; ; most = Math.max(most, kept())) {
    try {
      return await attempt();
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof SegueError) throw cause;
      failures = kept() > most ? 1 : failures + 1;
      const busy = cause instanceof StatusError && cause.mayPass;
      const waitMs = Math.max(backOffMs * 2 ** (failures - 1), busy ? cause.waitMs : 0);
      if (isPermanent(cause) || failures === ATTEMPTS || waitMs > MAX_WAIT_MS) {
        const advice = advise?.(cause) ?? (busy ? 'try again later' : 'check the address and the connection');
        throw new SegueError('network', `Can't download ${name} (${messageOf(cause)}); ${advice}.`, {
          cause,
        });
      }
      if (waitMs > QUIET_WAIT_MS) {
        const message = `The server of ${name} is busy, and asks for a wait of ${Math.ceil(waitMs / 1000)} s.`;
        onWarning?.({ code: 'server-busy', message });
      }
      await setTimeout(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}

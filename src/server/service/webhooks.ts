// Webhooks as https://www.standardwebhooks.com specifies them, so that its libraries verify Segue's.
import { createHmac } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { messageOf, SegueError } from '../../core/errors.ts';
import { AddressGuard } from '../../net/address-guard.ts';
import { PermanentError, StatusError } from '../../net/faults.ts';
import { request } from '../../net/http.ts';
import type { Job as JobStatus } from '../schemas.ts';

/** The waits double from a second, so the last try comes after about nine hours. */
const MAX_ATTEMPTS = 16;
const ATTEMPT_MS = 30_000;
/** How a receiver says that it wants no more tries. */
const GONE = 410;
const LEAST_KEY_BYTES = 24;

type Delivery = NonNullable<JobStatus['webhook']>;

/** Posts jobs that have ended to their webhooks. */
export class Webhooks {
  readonly #key: Buffer;
  readonly #publicOnly: boolean;

  constructor(secret: string, publicOnly: boolean) {
    const encoded = secret.replace(/^whsec_/, '');
    this.#key = Buffer.from(encoded, 'base64');
    this.#publicOnly = publicOnly;
    if (this.#key.toString('base64') === encoded && this.#key.length >= LEAST_KEY_BYTES) return;
    const cause = `SEGUE_WEBHOOK_SECRET must be ${LEAST_KEY_BYTES} or more bytes in base64`;
    throw new SegueError('usage', `${cause}; make one with \`openssl rand -base64 32\`.`);
  }

  /** Tries until the job is delivered or given up. `keep` hears how each try went. It rejects only when stopped. */
  async deliver(
    url: string,
    { webhook, ...job }: JobStatus,
    keep: (delivery: Delivery) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    for (let attempts = (webhook?.attempts ?? 0) + 1; ; attempts++) {
      try {
        await this.#post(url, job, signal);
        return keep({ state: 'delivered', attempts });
      } catch (fault) {
        signal.throwIfAborted();
        const isFinal =
          fault instanceof PermanentError || (fault instanceof StatusError && fault.status === GONE);
        const state = isFinal || attempts >= MAX_ATTEMPTS ? 'failed' : 'pending';
        const message = `Can't post to ${new URL(url).host} (${messageOf(fault)}); check the webhook's server.`;
        await keep({ state, attempts, error: { code: 'network', message } });
        if (state === 'failed') return;
        await setTimeout(1000 * 2 ** (attempts - 1), undefined, { signal });
      }
    }
  }

  async #post(url: string, job: JobStatus, stop: AbortSignal): Promise<void> {
    const body = JSON.stringify({ type: `job.${job.state}`, timestamp: job.endedAt, data: job });
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', this.#key)
      .update(`${job.id}.${timestamp}.${body}`)
      .digest('base64');
    const response = await request(url, {
      method: 'POST',
      body,
      headers: {
        'content-type': 'application/json',
        'webhook-id': job.id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      guard: new AddressGuard(this.#publicOnly),
      // A signed message goes only where it was addressed.
      stopsAt: () => true,
      timeoutMs: ATTEMPT_MS,
      signal: stop,
    });
    const { statusCode = 0, headers } = response.destroy();
    if (statusCode < 200 || statusCode > 299) throw new StatusError(statusCode, headers);
  }
}

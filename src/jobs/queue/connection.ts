import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Job } from '../job.ts';

export const QUEUE_NAME = 'segue';

/** What waits in Redis. A worker refuses the work of a version that it doesn't know. */
export interface QueuedJob {
  version: 1;
  job: Job;
  /** A server follows it: the worker reports its progress, heeds its cancellation and returns its whole result. */
  followed?: boolean;
}

/** The key whose presence asks a worker to stop a job. */
export const cancellationKey = (id: string): string => `bull:${QUEUE_NAME}:cancelled:${id}`;

/** Where a queue's user hears of what happens to it. */
export type Note = (message: string) => void;

/** The error for a command that Redis answered with an error. */
export function refusal(url: string, cause: unknown): SegueError {
  const reason = messageOf(cause).replace(/\.? script: .*|\.$/s, '');
  const advice = 'name a database on a single server that takes writes and has memory to spare';
  return new SegueError(
    'network',
    `Redis at ${new URL(url).host} refuses the queue (${reason}); ${advice}.`,
    { cause },
  );
}

/**
 * The first connection must succeed, so that a wrong address is a quick error. After that, an outage of any
 * length is waited out, and commands resume when Redis does.
 */
export async function connect(url: string, note: Note): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new SegueError('usage', '--redis needs a URL such as redis://localhost:6379.');
  }
  const { host, hostname, protocol } = new URL(url);
  const isNamed = !isIP(hostname.replace(/^\[|\]$/g, ''));
  let state: 'new' | 'up' | 'down' = 'new';
  let cause: unknown;
  const redis = new Redis(url, {
    ...(process.env.SEGUE_REDIS_PASSWORD && { password: process.env.SEGUE_REDIS_PASSWORD }),
    // Hosted Redis is routed by the name in the TLS handshake, which ioredis leaves out.
    ...(protocol === 'rediss:' && isNamed && { tls: { servername: hostname } }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (state === 'new' ? null : Math.min(tries * 200, 5000)),
  });
  redis.on('error', (error) => {
    cause ??= error;
  });
  redis.on('reconnecting', () => {
    if (state === 'up') note(`Lost Redis at ${host}; waiting for it.`);
    state = 'down';
  });
  redis.on('ready', () => {
    if (state === 'down') note(`Redis at ${host} is back.`);
    state = 'up';
  });
  await redis.connect().catch((error) => {
    const advice = 'check that it is running, and the address and password';
    throw new SegueError(
      'network',
      `Can't reach Redis at ${host} (${messageOf(cause ?? error)}); ${advice}.`,
    );
  });
  try {
    // The client goes on in database 0 when the one in the URL is refused.
    if (cause) throw cause;
    // BullMQ's scripts write to keys in several slots, which a replica or a cluster refuses, job after job.
    await redis.eval("redis.call('del', unpack(KEYS))", 2, `bull:${QUEUE_NAME}:-1`, `bull:${QUEUE_NAME}:-2`);
  } catch (error) {
    redis.disconnect();
    throw refusal(url, error);
  }
  return redis;
}

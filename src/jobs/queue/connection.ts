import { Redis } from 'ioredis';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Job } from '../job.ts';

export const QUEUE_NAME = 'segue';

/** What waits in Redis. A worker leaves alone the work of a version that it doesn't know. */
export interface QueuedJob {
  version: 1;
  job: Job;
}

/** Where a queue's user hears of what happens to it. */
export type Note = (message: string) => void;

/**
 * The first connection must succeed, so that a wrong address is a quick error. After that, an outage of any
 * length is waited out, and commands resume when Redis does.
 */
export async function connect(url: string, note: Note): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    throw new SegueError('usage', '--redis needs a URL such as redis://localhost:6379.');
  }
  const { host } = new URL(url);
  let state: 'new' | 'up' | 'down' = 'new';
  let cause: unknown;
  const redis = new Redis(url, {
    ...(process.env.SEGUE_REDIS_PASSWORD && { password: process.env.SEGUE_REDIS_PASSWORD }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (state === 'new' ? null : Math.min(tries * 200, 5000)),
  });
  redis.on('error', (error) => {
    cause ??= error instanceof AggregateError ? error.errors[0] : error;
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
  return redis;
}

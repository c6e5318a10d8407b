import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { type JobsOptions, Queue } from 'bullmq';
import { ReplyError } from 'ioredis';
import { digest } from '../../files/digest.ts';
import type { BatchListener } from '../batch.ts';
import type { Job } from '../job.ts';
import type { Report } from '../report.ts';
import { connect, type Note, QUEUE_NAME, type QueuedJob, refusal } from './connection.ts';

export const POLL_MS = 200;
const JOBS_PER_REQUEST = 500;
/** How long a report waits in Redis for a follower that has gone. */
export const KEEP_SECONDS = 14 * 24 * 3600;

const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: 'exponential', delay: 2000 },
  removeOnComplete: { age: KEEP_SECONDS },
  removeOnFail: { age: KEEP_SECONDS },
};

export type JobQueue = Queue<QueuedJob, Report>;

/** Redis ignores a job whose id it has, so submitting twice queues nothing twice. */
export async function submit(
  queue: JobQueue,
  jobs: Map<string, Job>,
  how?: Pick<QueuedJob, 'followed'>,
): Promise<void> {
  const entries = [...jobs].map(([jobId, job]) => ({
    name: 'chapters',
    data: { version: 1 as const, job, ...how },
    opts: { ...JOB_OPTIONS, jobId },
  }));
  for (let first = 0; first < entries.length; first += JOBS_PER_REQUEST) {
    await queue.addBulk(entries.slice(first, first + JOBS_PER_REQUEST));
  }
}

/** Hands over the reports of those of `jobs` that have ended, and clears them from Redis. */
export async function collect(
  queue: JobQueue,
  jobs: Map<string, Job>,
  take: (id: string, report: Report) => Promise<void>,
): Promise<void> {
  for (const id of await queue.getRanges(['completed', 'failed'], 0, -1, true)) {
    const ended = jobs.has(id) ? await queue.getJob(id) : undefined;
    // Another follower may have cleared the job, and queued it again.
    if (!ended?.finishedOn) continue;
    const message = `The workers couldn't finish it (${ended.failedReason}); check their logs.`;
    await take(id, ended.returnvalue ?? { status: 'failed', error: { message } });
    await queue.remove(id);
  }
}

export async function noteIfNoWorker(queue: JobQueue, note: Note): Promise<void> {
  // Some hosted services refuse to list clients.
  if ((await queue.getWorkersCount().catch(() => 1)) > 0) return;
  note('Jobs will wait, as no worker is running yet; start `segue worker --redis URL`.');
}

export interface QueueListener extends BatchListener {
  /** A job that an earlier run submitted ended while nobody followed. It is checked again all the same. */
  onEarlierReport(job: Job, report: Report): Promise<void>;
  note: Note;
}

/** It polls rather than listens for events, so that it misses nothing while it or Redis is away. */
async function follow(queue: JobQueue, jobs: readonly Job[], listener: QueueListener): Promise<void> {
  const { signal, note } = listener;
  const pending = new Map(jobs.map((job) => [`job-${digest([JSON.stringify(job)])}`, job]));
  await collect(queue, pending, (id, report) => listener.onEarlierReport(pending.get(id)!, report));
  await submit(queue, pending);
  await noteIfNoWorker(queue, note);
  while (pending.size > 0) {
    await setTimeout(POLL_MS, undefined, { signal });
    const unfinished = await queue.getJobCountByTypes('waiting', 'active', 'delayed');
    await collect(queue, pending, async (id, report) => {
      await listener.onReport(pending.get(id)!, report);
      pending.delete(id);
    });
    // If the queue is idle, jobs still pending were lost by Redis or collected by another follower.
    if (unfinished === 0) await submit(queue, pending);
  }
}

/** Queues jobs for workers, and follows them to their end. An abort stops the following, not the work. */
export async function runOnQueue(jobs: readonly Job[], url: string, listener: QueueListener): Promise<void> {
  const { signal, note } = listener;
  signal.throwIfAborted();
  const aborted = once(signal, 'abort');
  const connection = await connect(url, note);
  const queue: JobQueue = new Queue(QUEUE_NAME, { connection });
  // The connection reports its own outages.
  queue.on('error', () => {});
  try {
    // A command waits for as long as Redis is away; Ctrl-C mustn't.
    await Promise.race([follow(queue, jobs, listener), aborted]);
    signal.throwIfAborted();
  } catch (error) {
    throw error instanceof ReplyError ? refusal(url, error) : error;
  } finally {
    connection.disconnect();
  }
}

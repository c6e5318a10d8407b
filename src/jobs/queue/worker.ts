import { once } from 'node:events';
import { type Job as QueueEntry, UnrecoverableError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { pickOptions } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings } from '../../core/options.ts';
import type { Progress } from '../../core/task.ts';
import type { CallOptions, ChapterResult } from '../../pipeline/options.ts';
import { nameOf } from '../job.ts';
import { CrashError } from '../job-process.ts';
import { identifyModels } from '../model-id.ts';
import { Pool, type PoolOptions, processesFor } from '../pool.ts';
import { type Report, reportError, reportOutcome } from '../report.ts';
import { cancellationKey, connect, type Note, QUEUE_NAME, type QueuedJob } from './connection.ts';

/** How many workers a job may outlive. One that takes every machine down with it mustn't go round for ever. */
const MAX_LOST_WORKERS = 5;

/** Faults of the episode or its settings, which no other try or machine would get past. */
const FINAL_CODES = ['usage', 'input', 'limit', 'exists'];

const REPORT_MS = 500;

type Entry = QueueEntry<QueuedJob, Report>;

export interface WorkerOptions extends PoolOptions {
  /** The options that are the machine's to set, such as where text may be sent. */
  settings?: ChapterSettings;
  /** Seconds of silence after which a worker counts as dead, and its jobs go to another. */
  lockTime: number;
}

/** Passes a job's progress on to the server that follows it, and aborts if that server cancels it. */
function keepInTouch(entry: Entry, connection: Redis): CallOptions & { end(): void } {
  const cancellation = new AbortController();
  let latest: Progress | undefined;
  const exchange = async (): Promise<void> => {
    // Commands would pile up for as long as Redis is away.
    if (connection.status !== 'ready') return;
    if (await connection.exists(cancellationKey(entry.id!))) cancellation.abort();
    const progress = latest;
    latest = undefined;
    if (progress) await entry.updateProgress(progress);
  };
  // The work stands without its progress.
  const timer = setInterval(() => exchange().catch(() => {}), REPORT_MS);
  return {
    signal: cancellation.signal,
    onProgress(progress) {
      latest = progress;
    },
    end: () => clearInterval(timer),
  };
}

/**
 * Takes jobs from Redis until `signal` aborts, then finishes those in hand. The work runs in a pool, which
 * leaves this process free to renew its locks however long a job takes.
 */
export async function runWorker(
  url: string,
  { lockTime, settings = {}, ...options }: WorkerOptions,
  { signal, note }: { signal: AbortSignal; note: Note },
): Promise<void> {
  // A worker whose own model won't load would fail every job that it took.
  await identifyModels(options);
  const connection = await connect(url, note);
  const pool = new Pool({ ...options, processes: options.processes ?? processesFor(options) });
  pool.warm();

  let busy = 0;
  const work = async (entry: Entry): Promise<Report> => {
    const { version, job, followed } = entry.data;
    const lastTry = entry.attemptsMade + 1 >= (entry.opts.attempts ?? 1);
    if (version !== 1)
      throw new UnrecoverableError('Another version of Segue queued this job; upgrade the workers.');
    // Where transcripts may be sent is for this machine's owner to say, not for the queue.
    const own = { ...job, options: { ...job.options, ...pickOptions(CHAPTER_OPTIONS, settings, 'machine') } };
    const call = followed ? keepInTouch(entry, connection) : undefined;
    busy++;
    try {
      let result: ChapterResult | undefined;
      const report = await reportOutcome(async () => {
        const outcome = await pool.run(own, call);
        if (followed) result = outcome.result;
        return outcome;
      });
      note(`${nameOf(job)}: ${report.status} in ${report.seconds} s`);
      return { ...report, result };
    } catch (error) {
      if (call?.signal?.aborted) {
        note(`${nameOf(job)}: cancelled`);
        return reportError(error);
      }
      const report = reportError(error);
      const final =
        lastTry || (FINAL_CODES.includes(report.error?.code ?? '') && !(error instanceof CrashError));
      note(`${nameOf(job)}: ${final ? report.status : 'to be tried again'}: ${report.error?.message}`);
      if (final) return report;
      throw error;
    } finally {
      call?.end();
      busy--;
    }
  };
  const worker = new Worker<QueuedJob, Report>(QUEUE_NAME, work, {
    connection,
    concurrency: pool.size,
    lockDuration: Math.round(lockTime * 1000),
    stalledInterval: Math.round(lockTime * 500),
    maxStalledCount: MAX_LOST_WORKERS,
  });
  worker.on('error', ({ message }) => {
    if (connection.status === 'ready') note(`Warning: ${message}`);
  });

  note(`Ready for ${pool.size === 1 ? 'one job' : `${pool.size} jobs`} at a time.`);
  if (!signal.aborted) await once(signal, 'abort');
  if (busy > 0) note('Finishing the jobs in hand; signal again to stop at once.');
  // With Redis away and nothing in hand, there is nothing to wait for.
  await worker.close(busy === 0 && connection.status !== 'ready');
  await pool.dispose();
  connection.disconnect();
}

import { once } from 'node:events';
import { UnrecoverableError, Worker } from 'bullmq';
import { pickOptions } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS, type ChapterSettings } from '../../core/options.ts';
import { nameOf } from '../job.ts';
import { CrashError } from '../job-process.ts';
import { identifyModels } from '../model-id.ts';
import { Pool, type PoolOptions, processesFor } from '../pool.ts';
import { type Report, reportError, reportOutcome } from '../report.ts';
import { connect, type Note, QUEUE_NAME, type QueuedJob } from './connection.ts';

/** How many workers a job may outlive. One that takes every machine down with it mustn't go round for ever. */
const MAX_LOST_WORKERS = 5;

/** Faults of the episode or its settings, which no other try or machine would get past. */
const FINAL_CODES = ['usage', 'input', 'limit', 'exists'];

export interface WorkerOptions extends PoolOptions {
  /** The options that are the machine's to set, such as where text may be sent. */
  settings?: ChapterSettings;
  /** Seconds of silence after which a worker counts as dead, and its jobs go to another. */
  lockTime: number;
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
  const work = async ({ version, job }: QueuedJob, lastTry: boolean): Promise<Report> => {
    if (version !== 1)
      throw new UnrecoverableError('Another version of Segue queued this job; upgrade the workers.');
    // Where transcripts may be sent is for this machine's owner to say, not for the queue.
    const own = { ...job, options: { ...job.options, ...pickOptions(CHAPTER_OPTIONS, settings, 'machine') } };
    busy++;
    try {
      const report = await reportOutcome(() => pool.run(own));
      note(`${nameOf(job)}: ${report.status} in ${report.seconds} s`);
      return { ...report, result: undefined };
    } catch (error) {
      const report = reportError(error);
      const final =
        lastTry || (FINAL_CODES.includes(report.error?.code ?? '') && !(error instanceof CrashError));
      note(`${nameOf(job)}: ${final ? report.status : 'to be tried again'}: ${report.error?.message}`);
      if (final) return report;
      throw error;
    } finally {
      busy--;
    }
  };
  const worker = new Worker<QueuedJob, Report>(
    QUEUE_NAME,
    ({ data, attemptsMade, opts }) => work(data, attemptsMade + 1 >= (opts.attempts ?? 1)),
    {
      connection,
      concurrency: pool.size,
      lockDuration: Math.round(lockTime * 1000),
      stalledInterval: Math.round(lockTime * 500),
      maxStalledCount: MAX_LOST_WORKERS,
    },
  );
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

import { setMaxListeners } from 'node:events';
import type { Progress } from '../core/task.ts';
import type { Job } from './job.ts';
import { type Failure, fromFailure } from './messages.ts';
import { Pool, type PoolOptions, processesFor } from './pool.ts';
import { type Report, reportError, reportOutcome } from './report.ts';

/** How a batch, here or on a queue, hears from and reports to its caller. */
export interface BatchListener {
  signal: AbortSignal;
  /** Called once for each job that ends. A rejection stops the batch. */
  onReport(job: Job, report: Report): Promise<void>;
  onProgress?(job: Job, progress: Progress): void;
}

/** So many first jobs that fail word for word alike show that the machine is at fault, and not they. */
const HOPELESS_AFTER = 5;

/** Returns a check for each report, which throws once a batch has only met one fault, such as no network. */
function watchForCommonFault(): (report: Report) => void {
  const first: (Failure | undefined)[] = [];
  return ({ error }) => {
    if (first.length >= HOPELESS_AFTER || first.push(error) < HOPELESS_AFTER) return;
    const isMachines = error?.code === 'network' || error?.code === 'file' || error?.code === 'model';
    if (isMachines && first.every((other) => other?.message === error.message)) throw fromFailure(error);
  };
}

/** Runs jobs on this machine's cores. A job that fails is reported, and the others go on. */
export async function runBatch(
  jobs: readonly Job[],
  options: PoolOptions,
  listener: BatchListener,
): Promise<void> {
  const { signal } = listener;
  const processes = Math.min(options.processes ?? processesFor(options), jobs.length);
  const pool = new Pool({ ...options, processes });
  setMaxListeners(0, signal);

  // The lanes share one iterator, so each job goes to the first that is free.
  const queue = jobs.values();
  const checkForCommonFault = watchForCommonFault();
  let closed = false;
  const lane = async (): Promise<void> => {
    for (const job of queue) {
      const onProgress = (progress: Progress): void => listener.onProgress?.(job, progress);
      const report = await reportOutcome(() => pool.run(job, { signal, onProgress })).catch(reportError);
      // An interrupted job hasn't failed; it is simply still to do.
      if (report.status === 'failed') signal.throwIfAborted();
      if (closed) return;
      await listener.onReport(job, report);
      checkForCommonFault(report);
    }
  };
  try {
    await Promise.all(Array.from({ length: processes }, lane));
  } finally {
    closed = true;
    await pool.dispose();
  }
}

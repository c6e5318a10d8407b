import { makeScratchFolder } from '../../files/scratch.ts';
import type { Pool } from '../../jobs/pool.ts';
import type { Jobs } from '../jobs.ts';
import { JobService, type ServiceSettings } from './service.ts';
import { JobStore } from './store.ts';
import { Webhooks } from './webhooks.ts';

export interface OpenOptions extends ServiceSettings {
  /** Where jobs are kept. Default: a temporary folder, which ends with the process. */
  folder?: string;
  /** The queue on which workers run the jobs, in place of `pool`. */
  redis?: string;
  /** Signs webhooks. Without it, a job can't have one. */
  webhookSecret?: string;
}

/** Puts a `JobService` together. Nothing runs until it is resumed. */
export async function openService(options: OpenOptions, jobs: Jobs, pool: Pool): Promise<JobService> {
  const { folder, redis, webhookSecret, allowPrivate, note } = options;
  const webhooks = webhookSecret ? new Webhooks(webhookSecret, !allowPrivate) : undefined;
  const store = await JobStore.open(folder ?? (await makeScratchFolder()), note);
  const queue =
    redis && (await (await import('../../jobs/queue/runner.ts')).QueueRunner.connect(redis, note));
  return new JobService({ ...options, jobs, store, webhooks, runner: queue || pool });
}

import { type BatchListener, runBatch } from '../../jobs/batch.ts';
import type { Job } from '../../jobs/job.ts';
import { identifyModels } from '../../jobs/model-id.ts';
import { removePartialFiles } from '../../jobs/partial-files.ts';
import { BatchRecord } from '../../jobs/record.ts';
import { type Report, reportError } from '../../jobs/report.ts';
import { segueOptions } from '../flags.ts';
import { interruption, printNote } from '../terminal.ts';
import type { BatchFlags } from './flags.ts';
import type { Inputs } from './inputs.ts';
import { Tally } from './tally.ts';

/** Names the models of each job, for the record. A model that won't load stops the batch before it starts. */
async function modelsOf(jobs: readonly Job[]): Promise<(job: Job) => string | undefined> {
  const ids = new Map<string, string>();
  for (const { models } of jobs) {
    const key = JSON.stringify(models);
    if (!ids.has(key)) ids.set(key, await identifyModels(models));
  }
  return ({ models }) => ids.get(JSON.stringify(models));
}

/** Runs a batch here or on workers, with progress, a record and a summary. Any failure makes the exit code 1. */
export async function runMany(
  jobs: readonly Job[],
  flags: BatchFlags,
  { faults = new Map(), onReport }: Partial<Pick<Inputs, 'faults'> & Pick<BatchListener, 'onReport'>> = {},
): Promise<void> {
  const { signal } = interruption;
  const started = new Date();
  const modelOf = await modelsOf(jobs);
  const record = flags.outDir ? await BatchRecord.open(flags.outDir) : undefined;
  const addToRecord = async (job: Job, report: Report): Promise<void> =>
    record?.add(job, report, modelOf(job));
  const tally = new Tally(jobs.length + faults.size, record?.path);
  for (const [input, error] of faults) {
    const [job, report] = [{ input, options: {} }, reportError(error)];
    await addToRecord(job, report);
    tally.add(job, report);
  }
  const listener: BatchListener = {
    signal,
    onProgress: (job, progress) => tally.progress(job, progress),
    async onReport(job, report) {
      await addToRecord(job, report);
      await onReport?.(job, report);
      tally.add(job, report);
    },
  };
  try {
    if (flags.redis) {
      const { runOnQueue } = await import('../../jobs/queue/submit.ts');
      await runOnQueue(jobs, flags.redis, { ...listener, onEarlierReport: addToRecord, note: printNote });
    } else {
      await runBatch(jobs, { ...segueOptions(flags), processes: flags.processes }, listener);
    }
  } catch (error) {
    if (signal.aborted) {
      tally.summarise();
      const next = flags.force
        ? 'with --force, another run starts over'
        : 'run the same command to pick up from here';
      printNote(`${flags.redis ? 'The workers carry on' : 'Stopped'}; ${next}.`);
    }
    throw error;
  }
  await removePartialFiles(jobs, started);
  tally.summarise();
  if (tally.counts.failed > 0) process.exitCode = 1;
}

import { formatChapters } from '../../chapters/formats.ts';
import { DeliveryError } from '../../jobs/delivery.ts';
import { type Job, nameOf } from '../../jobs/job.ts';
import { runJob } from '../../jobs/run-job.ts';
import { segueOptions } from '../flags.ts';
import { interruption, printNote, printResult, printWarning, showProgress } from '../terminal.ts';
import type { ChaptersFlags } from './flags.ts';
import { findInputs, refuseMistypedCommand } from './inputs.ts';
import { type PlannedJob, planJobs } from './plan.ts';

/** One episode needs no pool: it runs here, on every core. */
async function runOne({ job, format }: PlannedJob, flags: ChaptersFlags): Promise<void> {
  const { Segue } = await import('../../pipeline/segue.ts');
  const segue = await Segue.load({ ...segueOptions(flags), ...job.models });
  try {
    const call = { signal: interruption.signal, onProgress: showProgress };
    const { status, warnings, result, chapterCount } = await runJob(segue, job, call);
    warnings.forEach(printWarning);
    if (result) await printResult(formatChapters(result, format, { onWarning: printWarning }));
    const places = [job.embed && (job.embed.copy ?? nameOf(job)), job.output?.path]
      .filter(Boolean)
      .join(' and ');
    if (status === 'unchanged') printNote(`Nothing has changed for ${places}.`);
    else if (places) printNote(`Wrote ${chapterCount} chapter${chapterCount === 1 ? '' : 's'} to ${places}.`);
  } catch (error) {
    if (error instanceof DeliveryError) await printResult(formatChapters(error.list, 'text'));
    throw error;
  } finally {
    await segue.dispose();
  }
}

/** Prints each episode's chapters under its name, in the order of the inputs. */
function printerFor(jobs: Job[]): (job: Job, text?: string) => Promise<void> {
  const ready = new Map<Job, string | undefined>();
  let next = 0;
  return async (job, text) => {
    ready.set(job, text);
    let output = '';
    for (let due = jobs[next]; due && ready.has(due); due = jobs[++next]) {
      if (ready.get(due)) output += `${nameOf(due)}\n${ready.get(due)}\n`;
      ready.delete(due);
    }
    if (output) await printResult(output);
  };
}

/** `commands` are the names that a first input which doesn't exist may have been meant for. */
export async function runChapters(inputs: string[], flags: ChaptersFlags, commands: string[]): Promise<void> {
  await refuseMistypedCommand(inputs[0]!, commands);
  const episodes = await findInputs(inputs);
  const planned = await planJobs(episodes, flags);
  const batch = planned.length > 1 || flags.redis || (flags.outDir && episodes[0]?.found);
  for (const { job } of planned)
    job.repeatable = Boolean(flags.outDir || (batch && flags.embed && !flags.output));
  if (!batch) return runOne(planned[0]!, flags);

  const { runMany } = await import('./run-many.ts');
  const jobs = planned.map(({ job }) => job);
  const print = printerFor(jobs);
  await runMany(jobs, flags, (job, { result }) => print(job, result && formatChapters(result, 'text')));
}

import { readChapters } from '../../chapters/files.ts';
import { formatChapters } from '../../chapters/formats.ts';
import { episodeStem } from '../../files/episodes.ts';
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
    const { status, warnings, result, chapterCount, transcript } = await runJob(segue, job, call);
    if (transcript) printNote(`The words are from ${transcript}.`);
    if (job.outlineFrom && !flags.outline) printNote(`The outline is from ${job.outlineFrom}.`);
    warnings.forEach(printWarning);
    if (result) printResult(formatChapters(result, format, { onWarning: printWarning }));
    const places = [job.embed && (job.embed.copy ?? nameOf(job)), job.output?.path]
      .filter(Boolean)
      .join(' and ');
    if (status === 'unchanged') printNote(`Nothing has changed for ${places}.`);
    else if (places) printNote(`Wrote ${chapterCount} chapter${chapterCount === 1 ? '' : 's'} to ${places}.`);
  } catch (error) {
    if (error instanceof DeliveryError) printResult(formatChapters(error.list, 'text'));
    throw error;
  } finally {
    await segue.dispose();
  }
}

/** Someone who has corrected an episode in the editor may expect this command to publish those chapters. */
async function mentionEditedChapters({ input, output, embed }: Job): Promise<void> {
  if (typeof input !== 'string' || (output && !embed)) return;
  const path = `${episodeStem(input)}.chapters.json`;
  const list = await readChapters(path).catch(() => undefined);
  if (!list || list.generated) return;
  const command = embed ? 'embed' : 'convert';
  printNote(
    `These chapters are new. To use the ones in ${path} instead, give that file to \`segue ${command}\`.`,
  );
}

/** Prints each episode's chapters under its name, in the order of the inputs. */
function printerFor(jobs: Job[]): (job: Job, text?: string) => void {
  const ready = new Map<Job, string | undefined>();
  let next = 0;
  return (job, text) => {
    ready.set(job, text);
    let output = '';
    for (let due = jobs[next]; due && ready.has(due); due = jobs[++next]) {
      if (ready.get(due)) output += `${nameOf(due)}\n${ready.get(due)}\n`;
      ready.delete(due);
    }
    if (output) printResult(output);
  };
}

/** `commands` are suggested when the first input doesn't exist and looks like a mistyped command. */
export async function runChapters(inputs: string[], flags: ChaptersFlags, commands: string[]): Promise<void> {
  await refuseMistypedCommand(inputs[0]!, commands);
  const { episodes, faults } = await findInputs(inputs);
  const planned = await planJobs(episodes, flags);
  const batch = planned.length > 1 || faults.size > 0 || flags.redis || (flags.outDir && episodes[0]?.found);
  for (const { job } of planned)
    job.repeatable = Boolean(flags.outDir || (batch && flags.embed && !flags.output));
  if (!batch) {
    await runOne(planned[0]!, flags);
    if (!flags.at) await mentionEditedChapters(planned[0]!.job);
    return;
  }
  // Once a reader such as `head` has seen enough, a batch that only prints has nothing left to do.
  if (!flags.embed && !flags.outDir) process.stdout.once('error', () => process.exit());

  const { runMany } = await import('./run-many.ts');
  const jobs = planned.map(({ job }) => job);
  const print = printerFor(jobs);
  await runMany(jobs, flags, {
    faults,
    onReport: async (job, { result, transcript }) => {
      // A folder of results has its record for this.
      if (transcript && !flags.outDir) printNote(`The words of ${nameOf(job)} are from ${transcript}.`);
      print(job, result && formatChapters(result, 'text'));
    },
  });
}

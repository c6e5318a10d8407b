import { readChaptersFor } from '../chapters/files.ts';
import type { ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import { doubtOf } from '../core/doubt.ts';
import { withFraction } from '../core/progress.ts';
import type { Task, Warning } from '../core/task.ts';
import { digest, stampFile } from '../files/digest.ts';
import type { CallOptions } from '../pipeline/options.ts';
import type { Segue } from '../pipeline/segue.ts';
import { checkDelivery, deliver } from './delivery.ts';
import { filesOf, isRemote, isUnfinished, type Job, type Outcome, settingsOf } from './job.ts';
import { keepTranscript } from './kept-transcript.ts';
import { type JobSource, localSource } from './source.ts';

async function openSource({ input, options }: Job, task: Task): Promise<JobSource> {
  if (!isRemote(input)) return localSource(input, options.transcript);
  const { RemoteSource } = await import('./remote-source.ts');
  return new RemoteSource(input, { ...task, encoding: options.encoding });
}

async function optionsFor(
  { input, options, startsFrom, outlineFrom }: Job,
  task: Task,
): Promise<Job['options']> {
  if (outlineFrom) {
    const { readOutline } = await import('../outline/read.ts');
    const outline = await readOutline(outlineFrom, { ...task, encoding: options.encoding });
    return { ...options, outline, count: undefined, detail: undefined };
  }
  if (!startsFrom) return options;
  const episode = typeof input === 'string' ? input : '';
  const list = await readChaptersFor(episode, startsFrom, { ...task, encoding: options.encoding });
  return { ...options, at: visible(list).map(({ start }) => start) };
}

/**
 * Takes one episode from its input to its outputs. The command line, batches, the server and queue workers
 * all run this. It throws an `exists` error, before any slow work, rather than replace a person's chapters.
 */
export async function runJob(
  segue: Segue,
  job: Job,
  { signal, onProgress }: CallOptions = {},
): Promise<Outcome> {
  // A job may make several calls, as when a publisher's transcript doesn't fit.
  const call = { signal, onProgress: withFraction(onProgress) };
  const warnings: Warning[] = [];
  const task: Task = { ...call, onWarning: (warning) => warnings.push(warning) };
  const model = job.repeatable ? await segue.modelId() : undefined;
  const describe = ({ duration, chapters }: ChapterList) => ({
    model,
    warnings,
    duration,
    chapterCount: chapters.length,
  });

  const options = await optionsFor(job, task);
  const source = await openSource(job, task);
  const fingerprint = async (): Promise<string> => {
    const inputs = [await source.identify(), await Promise.all(filesOf(options).map(stampFile))];
    return digest([JSON.stringify([inputs, settingsOf(options), model, job.output?.format, job.embed])]);
  };
  try {
    const { embed } = job;
    // A recording on the web can take chapters only as a copy.
    const target =
      embed?.copy && source.media ? { ...job, embed: { ...embed, media: await source.media() } } : job;
    const check = (): Promise<string | undefined> => checkDelivery(target);
    const done = await (source.reworded?.(check) ?? check());
    // Taken before the work, so that an input which changes meanwhile is done again next time.
    const before = job.repeatable ? await fingerprint() : '';
    if (before === done) return { status: 'unchanged', model, warnings };
    const after = job.embed ? fingerprint : async () => before;

    const published = await source.published?.();
    if (published) {
      await deliver(target, published, after, task);
      return { status: 'published', ...describe(published) };
    }
    const result = await source.chapters(segue, { ...options, ...call });
    warnings.push(...result.warnings);
    await keepTranscript(job, result.transcript);
    await deliver(target, result, isUnfinished(result) ? async () => 'unfinished' : after, task);
    return {
      status: 'made',
      ...describe(result),
      doubt: doubtOf(result),
      transcript: result.transcript.source,
      result: job.output ? undefined : result,
    };
  } finally {
    await source.dispose?.();
  }
}

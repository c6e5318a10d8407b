import {
  checkChapterFile,
  readChapters,
  type WriteChaptersOptions,
  writeChapters,
} from '../chapters/files.ts';
import { formatChapters } from '../chapters/formats.ts';
import type { ChapterList } from '../core/chapter.ts';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { holdsData } from '../files/atomic.ts';
import { isMediaPath } from '../files/episodes.ts';
import { checkWritable } from '../files/folders.ts';
import type { EmbedOptions } from '../media/embed.ts';
import { type Job, nameOf } from './job.ts';
import { claimResult, readReceipt, writeReceipt, writeResult } from './receipts.ts';

/** Chapters were made and then couldn't be written. They come with the error, so that they aren't lost. */
export class DeliveryError extends SegueError {
  readonly list: ChapterList;

  constructor(list: ChapterList, cause: unknown) {
    super(cause instanceof SegueError ? cause.code : 'file', messageOf(cause), { cause });
    this.list = list;
  }
}

/** Chapters that Segue made, and that nobody has edited, are its own to replace. */
async function holdsOwnChapters(path: string): Promise<boolean> {
  // Reading a terminal or a pipe would wait for ever.
  return Boolean((await holdsData(path)) && (await readChapters(path).catch(() => undefined))?.generated);
}

async function writing(
  { path, format }: NonNullable<Job['output']>,
  force?: boolean,
): Promise<WriteChaptersOptions> {
  return { format, force: force || (await holdsOwnChapters(path)) };
}

/** What to embed into, and how. */
function embedding(job: Job): { media: string; options: EmbedOptions } {
  const { input: media, embed, force } = job;
  const options = { output: embed?.copy, force };
  if (embed?.media) return { media: embed.media, options };
  if (typeof media !== 'string' || !isMediaPath(media)) {
    const cause = `--embed needs a media file on this machine, which ${nameOf(job)} isn't`;
    throw new SegueError('usage', `${cause}; write a chapter file, or a copy with -o.`);
  }
  return { media, options };
}

/**
 * Throws whatever would stop the job's chapters from being written, so that slow work needn't start.
 * Returns the fingerprint of the result that a repeatable job left before.
 */
export async function checkDelivery(job: Job): Promise<string | undefined> {
  const { output, embed, repeatable, force } = job;
  let done: string | undefined;
  if (embed) {
    const { media, options } = embedding(job);
    const { checkEmbedding } = await import('../media/embed.ts');
    await checkEmbedding(media, options);
    await checkWritable(embed.copy ?? media);
    if (repeatable) done = (await readReceipt(media))?.fingerprint;
  }
  if (output) await checkWritable(output.path);
  if (output && repeatable) done = (await claimResult(output.path, force))?.fingerprint;
  else if (output) await checkChapterFile(output.path, await writing(output, force));
  return force ? undefined : done;
}

/** `fingerprint` is asked for after embedding, which changes the input. */
export async function deliver(
  job: Job,
  list: ChapterList,
  fingerprint: () => Promise<string>,
  task: Task,
): Promise<void> {
  const { output, embed, repeatable, force } = job;
  try {
    if (embed) {
      const { media, options } = embedding(job);
      const { embedChapters } = await import('../media/embed.ts');
      await embedChapters(media, list, { ...options, ...task });
      if (repeatable && !output) await writeReceipt(media, { fingerprint: await fingerprint() });
    }
    if (output && repeatable) {
      const text = formatChapters(list, output.format, task);
      await writeResult(output.path, text, { fingerprint: await fingerprint(), force });
    } else if (output) {
      await writeChapters(output.path, list, { ...(await writing(output, force)), ...task });
    }
  } catch (error) {
    task.signal?.throwIfAborted();
    throw new DeliveryError(list, error);
  }
}

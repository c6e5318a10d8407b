import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { checkChapterFile, readChapters, writeChapters } from '../chapters/files.ts';
import { formatChapters } from '../chapters/formats.ts';
import type { ChapterList } from '../core/chapter.ts';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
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

/** What to embed into, and how. */
async function embedding(job: Job): Promise<{ media: string; options: EmbedOptions }> {
  const { input: media, embed, force } = job;
  if (typeof media !== 'string' || !isMediaPath(media)) {
    const cause = `--embed needs a media file on this machine, which ${nameOf(job)} isn't`;
    throw new SegueError('usage', `${cause}; write a chapter file instead.`);
  }
  // Chapters that Segue embedded, and that nobody has edited, are its own to replace.
  const own = !embed?.copy && (await readChapters(media).catch(() => undefined))?.generated;
  return { media, options: { output: embed?.copy, force: force || own } };
}

/** Throws if no file could be made at `path`, to judge by the nearest folder above it. */
async function checkPlace(path: string): Promise<void> {
  let nearest = resolve(path);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  // The separator makes the system refuse a file that stands where a folder should.
  await withFile('write', path, () => access(join(nearest, sep), constants.W_OK));
}

/**
 * Throws whatever would stop the job's chapters from being written, so that slow work needn't start.
 * Returns the fingerprint of the result that a repeatable job left before.
 */
export async function checkDelivery(job: Job): Promise<string | undefined> {
  const { output, embed, repeatable, force } = job;
  let done: string | undefined;
  if (embed) {
    const { media, options } = await embedding(job);
    const { checkEmbedding } = await import('../media/embed.ts');
    await checkEmbedding(media, options);
    if (repeatable) done = (await readReceipt(media))?.fingerprint;
  }
  const target = output?.path ?? embed?.copy;
  if (target && !existsSync(target)) await checkPlace(target);
  if (output && repeatable) done = (await claimResult(output.path, force))?.fingerprint;
  else if (output) await checkChapterFile(output.path, { format: output.format, force });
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
      const { media, options } = await embedding(job);
      const { embedChapters } = await import('../media/embed.ts');
      await embedChapters(media, list, { ...options, ...task });
      if (repeatable && !output) await writeReceipt(media, { fingerprint: await fingerprint() });
    }
    if (output && repeatable) {
      const text = formatChapters(list, output.format, task);
      await writeResult(output.path, text, { fingerprint: await fingerprint(), force });
    } else if (output) {
      await writeChapters(output.path, list, { format: output.format, force, ...task });
    }
  } catch (error) {
    task.signal?.throwIfAborted();
    throw new DeliveryError(list, error);
  }
}

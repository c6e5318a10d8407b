import { basename, join } from 'node:path';
import type { Example } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import type { Task } from '../core/task.ts';
import { groupByShow } from '../evaluation/averages.ts';
import { scoredStarts } from '../evaluation/boundaries.ts';
import { readLabelledFolder } from '../evaluation/labelled-episodes.ts';
import { encoderNamed } from '../features/registry.ts';
import type { EpisodeOptions, Transcriber } from '../pipeline/transcriber.ts';

const VALIDATION = { share: 0.2, most: 60 };

export function evenSample<Item>(items: Item[], most = items.length): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)]!);
}

/** Reads every episode under `folders` whose chapters a person made or reviewed, for `encoders` to read. */
export async function readExamples(
  folders: readonly string[],
  transcriber: Transcriber,
  task: Task,
  encoders: readonly string[] = [],
  { perShow, ...options }: EpisodeOptions & { perShow?: number } = {},
): Promise<Example[]> {
  const found = [];
  let unreviewed = 0;
  for (const folder of folders) {
    for (const episode of await readLabelledFolder(folder, { ...task, encoding: options.encoding })) {
      const input = episode.media ?? episode.transcript;
      if (episode.generated) unreviewed++;
      else if (input && episode.chapters.length > 0)
        found.push({ ...episode, input, show: join(folder, episode.show) });
    }
  }
  if (unreviewed > 0) {
    const message = `${unreviewed} episodes were skipped, as nobody has reviewed the chapters that Segue gave them.`;
    task.onWarning?.({ code: 'unreviewed', message });
  }

  const labelled = [...groupByShow(found).values()].flatMap((episodes) => evenSample(episodes, perShow));
  const listener = encoders.find((name) => encoderNamed(name).modality === 'audio');
  const silent = labelled.find(({ media }) => !media);
  if (listener && silent) {
    const message = `${silent.input} has no audio beside it, and the ${listener} encoder listens; add the media file.`;
    throw new SegueError('input', message);
  }

  const examples: Example[] = [];
  for (const [done, { input, name, show, chapters }] of labelled.entries()) {
    task.signal?.throwIfAborted();
    task.onProgress?.({ stage: 'train', subject: 'reading episodes', done, total: labelled.length });
    const episode = await transcriber.episode(input, options, task);
    const { sentences, duration, untimed } = episode.transcript;
    if (untimed || sentences.length === 0) {
      task.onWarning?.({
        code: 'no-timed-words',
        message: `${input} was skipped, as it has no timed words.`,
      });
      continue;
    }
    const boundaries = scoredStarts(chapters.map(({ start }) => start)).filter((start) => start < duration);
    examples.push({ ...episode, name, show, boundaries });
  }
  if (!examples.some(({ boundaries }) => boundaries.length > 0)) {
    const layout = 'put ep.chapters.json beside each ep.mp3 or ep.vtt, or embed the chapters';
    throw new SegueError(
      'input',
      `${folders.join(', ')} holds no episode with chapters to learn from; ${layout}.`,
    );
  }
  return examples;
}

/** Sets aside the named shows, or else a fifth of the episodes and at most 60. */
export function splitExamples(
  examples: Example[],
  seed: number,
  shows: readonly string[] = [],
): { training: Example[]; validation: Example[] } {
  const unknown = shows.find((name) => !examples.some(({ show }) => basename(show) === name));
  if (unknown)
    throw new SegueError('usage', `There is no show named "${unknown}" to hold out; name its folder.`);
  const count = Math.min(Math.round(examples.length * VALIDATION.share), VALIDATION.most);
  const validation = shows.length
    ? examples.filter(({ show }) => shows.includes(basename(show)))
    : new Random(seed).shuffled(examples).slice(0, count);
  const training = examples.filter((example) => !validation.includes(example));
  if (training.length === 0) throw new SegueError('usage', 'Every show is held out; leave one to train on.');
  return { training, validation };
}

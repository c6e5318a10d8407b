// The data of Berlage et al.'s three classification tasks.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Example } from '../../core/episode.ts';
import { SegueError } from '../../core/errors.ts';
import { groupBy } from '../../core/group.ts';
import type { Random } from '../../core/random.ts';
import type { Task } from '../../core/task.ts';
import type { Span } from '../../core/time.ts';
import { asWords, bareWord } from '../../features/words.ts';
import { stemOf } from '../../files/episodes.ts';
import { readText } from '../../files/text.ts';
import { cutSpans } from '../encoders/pooling.ts';
import { findSounds } from '../joining/join.ts';

/** A second of audio or less, and its class. */
export interface Clip extends Span {
  audio: string;
  label: string;
  /** Clips with the same source stay on the same side of a split. */
  source: string;
  /** ESC's own fold. */
  fold?: number;
}

/** Where ESC-50 and ESC-10 keep their labels. */
const ESC_TABLES = ['meta/esc50.csv', 'meta.csv'];
const SOUND_SECONDS = 5;
const PART = { trim: 3, seconds: 4 };
const WORDS = { classes: 300, most: 100, fewest: 10 };
/** A peak of −60 dB. */
const SILENCE = 1e-3;

function seconds(from: number, count: number, rest: Omit<Clip, keyof Span>): Clip[] {
  return Array.from({ length: count }, (_, index) => ({
    ...rest,
    start: from + index,
    end: from + index + 1,
  }));
}

/** `sec`: the first five seconds of each sound of ESC-50 or ESC-10, or of a folder with a folder for each class. */
export async function soundClips(folder: string): Promise<Clip[]> {
  const sounds = await findSounds(folder);
  const table = ESC_TABLES.map((name) => join(folder, name)).find(existsSync);
  if (!table)
    return sounds.flatMap((audio) =>
      seconds(0, SOUND_SECONDS, { audio, label: basename(dirname(audio)), source: audio }),
    );

  const options = {
    columns: true,
    skip_empty_lines: true,
    relax_column_count: true,
    relax_quotes: true,
  } as const;
  const rows: Record<string, string | undefined>[] = parse(await readText(table), options);
  const byStem = new Map(sounds.map((audio) => [basename(stemOf(audio)), audio]));
  return rows.flatMap(({ filename, category: label, fold, src_file: source }) => {
    if (!filename || !label)
      throw new SegueError(
        'input',
        `${table} has a row without a filename and a category; lay it out as ESC-50 does.`,
      );
    const audio = byStem.get(stemOf(filename));
    if (!audio)
      throw new SegueError(
        'input',
        `${table} names ${filename}, which is not under ${folder}; add the file.`,
      );
    return seconds(0, SOUND_SECONDS, { audio, label, source: source || audio, fold: Number(fold) });
  });
}

/** Each chapter of each episode: the paper's fragments. */
function fragments(examples: Example[]): (Span & { example: Example; audio: string; source: string })[] {
  return examples.flatMap((example) =>
    [0, ...example.boundaries].map((start, index) => ({
      example,
      audio: example.audio!,
      source: `${example.audio} ${index}`,
      start,
      end: example.boundaries[index] ?? example.transcript.duration,
    })),
  );
}

/** `fpc`: four seconds from the beginning, middle and end of each chapter, and as many from the jingles. */
export function partClips(examples: Example[], jingles: readonly string[], random: Random): Clip[] {
  const parts = fragments(examples).flatMap(({ audio, source, start, end }) => {
    const [first, last] = [start + PART.trim, end - PART.trim - PART.seconds];
    const slack = last - first - 2 * PART.seconds;
    if (slack < 0) return [];
    const starts = { begin: first, middle: first + PART.seconds + slack * random.uniform(), end: last };
    return Object.entries(starts).flatMap(([label, from]) =>
      seconds(from, PART.seconds, { audio, label, source }),
    );
  });
  const tunes = random
    .shuffled(jingles)
    .flatMap((audio) => seconds(0, PART.seconds, { audio, label: 'jingle', source: audio }));
  return [...parts, ...tunes.slice(0, parts.length / 3)];
}

/** `wc`: up to 100 samples of each of the 300 commonest words. A word needs ten to count. */
export function wordClips(examples: Example[], random: Random): Clip[] {
  const clips = fragments(examples).flatMap(({ example, audio, source, ...span }) =>
    asWords(example)
      .transcript.sentences.filter(({ start, end }) => start >= span.start && start < Math.min(end, span.end))
      .map(
        ({ text, start, end }): Clip => ({ audio, source, start, end, label: bareWord(text).toLowerCase() }),
      ),
  );
  return groupBy(clips, ({ label }) => label)
    .filter((samples) => samples[0]!.label && samples.length >= WORDS.fewest)
    .sort((left, right) => right.length - left.length)
    .slice(0, WORDS.classes)
    .flatMap((samples) => random.shuffled(samples).slice(0, WORDS.most));
}

/** Yields the clips with their samples, decoding each file once. Silent ones, such as ESC's padding, are left out. */
export async function* playClips(
  clips: Clip[],
  sampleRate: number,
  task: Task,
): AsyncGenerator<[Clip, Float32Array]> {
  for (const own of groupBy(clips, ({ audio }) => audio)) {
    own.sort((left, right) => left.start - right.start);
    for await (const cut of cutSpans(own[0]!.audio, own, sampleRate, task))
      if (cut[1].some((sample) => Math.abs(sample) > SILENCE)) yield cut;
  }
}

// The episodes that the shipped models learn from.
import { basename, join } from 'node:path';
import { readFragments } from '../../bench/speech/recordings.ts';
import type { Example } from '../../src/core/episode.ts';
import type { Task } from '../../src/core/task.ts';
import type { Sentence } from '../../src/core/transcript.ts';
import { readText } from '../../src/files/text.ts';
import type { PipelineContext } from '../../src/pipeline/context.ts';
import { readExamples } from '../../src/training/examples.ts';
import { readTranscript } from '../../src/transcripts/read.ts';

export interface Sources {
  data: string;
  /** Text that names the news stories that are kept for testing. */
  excluded: string;
  context: PipelineContext;
  task: Task;
}

/** Shows that share their makers count as one. */
const FAMILY = /(?<=\/(?:yale|ami|coding-train))-[^/]+$/;
/** Every eleventh Chinese show, by name. No model learns from them. */
const CHINESE_SET_ASIDE = ['xyz-009c3e0d', 'xyz-3e990703', 'xyz-46b0c2bd', 'xyz-8a158d29', 'xyz-dd9b6d53'];

/** `quotas` has the most episodes to take from each show, by the folder that holds the shows. */
export async function readPodcasts(
  { data, context }: Sources,
  quotas: Record<string, number>,
): Promise<Example[]> {
  const examples: Example[] = [];
  for (const [folder, perShow] of Object.entries(quotas))
    examples.push(
      ...(await readExamples([join(data, 'podcasts', folder)], context.transcriber, {}, [], { perShow })),
    );
  return examples
    .filter(({ show }) => !CHINESE_SET_ASIDE.includes(basename(show)))
    .map((example) => ({ ...example, show: example.show.replace(FAMILY, '') }));
}

/** The sentences of each news story that `excluded` doesn't name, up to its reader's sign-off. */
export async function readNews(data: string, excluded: string): Promise<Sentence[][]> {
  const folder = join(data, 'audio/news-stories');
  const stories: Sentence[][] = [];
  for (const { id, duration, signOffStart } of await readFragments(folder)) {
    if (excluded.includes(id)) continue;
    const { sentences } = await readTranscript(join(folder, `${id}.vtt`));
    stories.push(sentences.filter(({ start }) => start < (signOffStart ?? duration)));
  }
  return stories;
}

/** What the files of labels call an episode. */
export function labelKey({ show, name }: Example): string {
  return `${basename(show)}/${basename(name)}`;
}

async function readLabels<Label>(
  file: string,
  parse: (label: string) => Label,
): Promise<Map<string, Label[]>> {
  const lines = (await readText(join(import.meta.dirname, file))).trim().split('\n');
  return new Map(
    lines.map((line) => line.split('\t')).map(([name, labels]) => [name!, labels!.split(' ').map(parse)]),
  );
}

/** By `show/episode`, those of the makers' starts that open a new subject. They are model-labelled, from the titles. */
export function readMajorStarts(): Promise<Map<string, number[]>> {
  return readLabels('major-starts.tsv', Number);
}

export interface Grade {
  start: number;
  /** From 0 to 1, how great a change it is. */
  grade: number;
}

/** By `show/episode`, the first stage's candidates. Their grades are model-labelled, from 0 to 9. */
export function readGrades(): Promise<Map<string, Grade[]>> {
  return readLabels('grades.tsv', (pair) => {
    const [start, grade] = pair.split(':').map(Number);
    return { start: start!, grade: (grade! + 0.5) / 10 };
  });
}

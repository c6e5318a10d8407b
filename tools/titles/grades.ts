import { dirname, join } from 'node:path';
import { readText } from '../../src/files/text.ts';
import type { Described } from '../../src/titles/judge.ts';
import type { Reading } from '../../src/titles/titler.ts';
import type { Titles } from '../../src/titles/titles.ts';
import { readTranscript } from '../../src/transcripts/read.ts';

/** Publishable, weak or false, as docs/internals/titles.md defines them. */
export type Grade = 'P' | 'W' | 'F';

/** By title. */
export type Grades = Record<string, Grade>;

/** Grades of a titler's own drafts, for some chapters of an episode that it didn't learn from. */
export interface GradedEpisode {
  /** Its transcript's path under `podcasts`, without the extension. */
  episode: string;
  /** ISO 639-1. Default: English. */
  language?: string;
  starts: number[];
  /** By the chapter's index. */
  chapters: Record<number, Grades>;
  /** By the chapter's index, and then by the place of the sentence in it. */
  quotations?: Record<number, Record<number, Grade>>;
}

export interface GradedDraft extends Described {
  grade: Grade;
}

export interface GradedChapter {
  show: string;
  drafts: GradedDraft[];
}

export async function readJsonLines<Row>(path: string): Promise<Row[]> {
  return (await readText(path)).split('\n').flatMap((line) => (line.trim() ? JSON.parse(line) : []));
}

export function readLabels<Row>(name: string): Promise<Row[]> {
  return readJsonLines(join(import.meta.dirname, 'labels', `${name}.jsonl`));
}

export async function readGraded(
  { episode, language, starts }: GradedEpisode,
  podcasts: string,
  titles: Titles,
): Promise<Reading> {
  const transcript = { ...(await readTranscript(join(podcasts, `${episode}.vtt`))), language };
  return titles.read({ transcript }, starts, undefined, {});
}

/** A chapter of the episode, with those of its drafts that have a grade. */
export function gradedChapter<Own extends Described>(
  { episode }: GradedEpisode,
  drafts: readonly Own[],
  gradeOf: (draft: Own) => Grade | undefined,
): GradedChapter {
  return {
    // The Yale courses share one editorial team.
    show: dirname(episode).replace(/\/yale-.*/, '/yale'),
    drafts: drafts.flatMap((draft) => {
      const grade = gradeOf(draft);
      return grade ? { ...draft, grade } : [];
    }),
  };
}

/** Has a titler draft for an episode's graded chapters again. */
export async function gradedTitles(
  episode: GradedEpisode,
  describe: (wanted: number[]) => Promise<Described[][]>,
): Promise<GradedChapter[]> {
  const grades = Object.values(episode.chapters).map((own) => new Map(Object.entries(own)));
  const described = await describe(Object.keys(episode.chapters).map(Number));
  return described.map((drafts, place) =>
    gradedChapter(episode, drafts, ({ text }) => grades[place]!.get(text)),
  );
}

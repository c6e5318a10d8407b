// What the writer learns from: excerpts with a model-labelled title, and grades of an earlier writer's drafts.
import type { ChatFormat, Excerpt } from '../../src/titles/writer/chat.ts';
import type { Answer, TitledPrompt } from './adapters.ts';
import type { Grades } from './grades.ts';

interface Place {
  episode: string;
  start: number;
}

export interface LabelledExcerpt extends Place {
  /** `Keywords: a, b. Text: …` */
  excerpt: string;
  title: string;
}

export interface GradedDrafts extends Place {
  grades: Grades;
}

/** What a chapter's publishable drafts count together, where its label counts 1. */
const DRAFTS_WEIGHT = 0.5;

const keyOf = ({ episode, start }: Place): string => `${episode} ${start}`;

function excerptOf({ excerpt }: LabelledExcerpt): Excerpt {
  const [, keywords, text] = /^Keywords: (.*?)\. Text: (.*)$/s.exec(excerpt)!;
  return { text: text!, keywords: keywords!.split(', ') };
}

function gradedAnswers(grades: Grades, chat: ChatFormat): Answer[] {
  const publishable = Object.values(grades).filter((grade) => grade === 'P').length;
  return Object.entries(grades).map(([title, grade]) => ({
    ids: chat.reply(title),
    weight: grade === 'P' ? DRAFTS_WEIGHT / publishable : 0,
    verdict: [Number(grade === 'P'), Number(grade !== 'F')],
  }));
}

/** Each excerpt with its label, and then with its graded drafts. */
export function titledPrompts(
  labelled: readonly LabelledExcerpt[],
  graded: readonly GradedDrafts[],
  chat: ChatFormat,
): TitledPrompt[] {
  const gradesOf = new Map(graded.map((row) => [keyOf(row), row.grades]));
  return labelled.map((row) => ({
    prompt: chat.prompt(excerptOf(row)),
    answers: [
      { ids: chat.reply(row.title), weight: 1 },
      ...gradedAnswers(gradesOf.get(keyOf(row)) ?? {}, chat),
    ],
  }));
}

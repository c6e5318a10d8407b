// The two things that a language model is asked: where chapters start, and what given chapters are about.
import { z } from 'zod';
import type { Candidate } from '../boundaries/candidates.ts';
import type { ChapterKind } from '../core/chapter.ts';
import { formatClock, type Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { Failure, type Question } from './chat.ts';
import { endingOf, openingOf, sampleOf, speechIn } from './excerpts.ts';
import { Keywords, MOST_KEYWORDS, objectSchema, Summary, styleRules, TEXT_SCHEMAS, Title } from './words.ts';

/** So many excerpts of this size, the instructions and the reply fit a context of 8,000 tokens. */
export const MOST_EXCERPTS = 48;
const EXCERPT_BYTES = { before: 90, after: 340 };
/** The same, for chapters whose starts are settled. */
export const MOST_CHAPTERS = 12;
const CHAPTER_BYTES = 1600;

const KINDS = ['topic', 'intro', 'advert', 'credits'] as const;

const Reply = z.object({
  chapters: z
    .array(
      z.object({
        number: z.coerce.number(),
        kind: z.enum(KINDS).catch('topic'),
        title: Title.optional().catch(undefined),
        summary: Summary,
        keywords: Keywords,
      }),
    )
    .min(1),
});

/** What a model wrote about the chapter that opens at `start`. It has no title if that was unfit. */
export interface Description {
  start: number;
  title?: string;
  kind?: ChapterKind;
  summary?: string;
  keywords?: string[];
}

export interface Subject {
  transcript: Transcript;
  hints?: string;
}

/** `task` says what to do with the passages, which open at `starts`. */
function questionOn(
  { transcript, hints }: Subject,
  task: string[],
  starts: number[],
  passages: string[],
): Question<Description[]> {
  const chapter = objectSchema({
    number: { type: 'integer', enum: starts.map((_, index) => index + 1) },
    kind: { type: 'string', enum: KINDS },
    title: TEXT_SCHEMAS.title,
    summary: TEXT_SCHEMAS.summary,
    keywords: { type: 'array', items: TEXT_SCHEMAS.keyword, maxItems: MOST_KEYWORDS },
  });
  return {
    instructions: [
      ...task,
      'Reply with JSON alone, in order of time: {"chapters": [{"number": 1, "kind": "topic", "title": "...", "summary": "...", "keywords": ["..."]}]}',
      'The kind is "topic", or "intro" for the opening of the show, "advert" for a sponsor\'s message, or "credits" for the sign-off. Title those as "Intro", "Sponsor: NAME" and "Outro".',
      'Give two to four keywords.',
      ...styleRules(transcript.language, hints),
    ].join('\n'),
    material: passages
      .map((text, index) => `[${index + 1}] ${formatClock(starts[index]!)} ${text}`)
      .join('\n'),
    schema: objectSchema({
      chapters: { type: 'array', items: chapter, minItems: 1, maxItems: starts.length },
    }),
    parse(reply) {
      const chapters = Reply.safeParse(reply).data?.chapters;
      if (!chapters) throw new Failure('reply', 'its reply was empty or not the JSON asked for');
      if (chapters.some(({ number }) => starts[number - 1] === undefined)) {
        throw new Failure('reply', 'it named an excerpt that it was not given');
      }
      return starts.flatMap((start, index) => {
        const { kind, title, summary, keywords } = chapters.find(({ number }) => number === index + 1) ?? {};
        if (!kind) return [];
        return {
          start,
          title,
          ...(kind !== 'topic' && { kind }),
          ...(summary && { summary }),
          ...(keywords?.length && { keywords }),
        };
      });
    },
  };
}

/** The model is not shown the candidates' confidences, so that they can serve to check its choice. */
export function whichStarts(
  subject: Subject,
  candidates: readonly Candidate[],
  count?: number,
): Question<Description[]> {
  const starts = candidates.map(({ start }) => start);
  const reach = 120;
  const before = speechIn(
    subject.transcript,
    starts.map((end) => ({ start: end - reach, end })),
  );
  const after = speechIn(
    subject.transcript,
    starts.map((start) => ({ start, end: start + reach })),
  );
  const task = [
    `Divide a podcast of ${Math.ceil(subject.transcript.duration / 60)} minutes into chapters, as its makers would.`,
    'Each numbered excerpt shows a place where a chapter could start: its time, the words before it, the mark ▶, and the words after it.',
    'Choose the excerpts whose ▶ opens a new subject, story or part of the show. A follow-up question, an example or an aside within a subject opens none. A chapter starts with the question or lead-in, not the answer. It runs to the next one that you choose.',
    count
      ? `Choose exactly ${count}.`
      : 'Most excerpts open no chapter. An hour usually has 8 to 16, and a short episode has shorter chapters.',
    starts[0] === 0
      ? 'Always choose excerpt 1.'
      : 'These excerpts begin part of the way through the episode.',
  ];
  const excerpts = starts.map((_, index) =>
    `${endingOf(before[index]!, EXCERPT_BYTES.before)} ▶ ${openingOf(after[index]!, EXCERPT_BYTES.after)}`.trim(),
  );
  return questionOn(subject, task, starts, excerpts);
}

export function whatAbout(subject: Subject, chapters: readonly Span[]): Question<Description[]> {
  const task = [
    'Each numbered passage is a chapter of a podcast: its time, then its words, with … where some are left out. Describe every one.',
  ];
  const passages = speechIn(subject.transcript, chapters).map((text) => sampleOf(text, CHAPTER_BYTES));
  return questionOn(
    subject,
    task,
    chapters.map(({ start }) => start),
    passages,
  );
}

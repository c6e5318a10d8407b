import { z } from '@hono/zod-openapi';

// One description of the API: it validates requests, makes the OpenAPI document and types the editor.

const seconds = z.number().min(0).max(3_600_000);
const share = z.number().min(0).max(1);
const kind = z.enum(['advert', 'intro', 'credits']);

export const Problem = z
  .object({
    code: z.string().describe('A stable name, such as `input` or `queue-full`.'),
    message: z.string().describe('One sentence with the cause and the next step.'),
  })
  .openapi('Problem');
export type Problem = z.infer<typeof Problem>;

export const Failure = z.object({ error: Problem }).openapi('Failure');

const Chapter = z
  .strictObject({
    start: seconds,
    end: seconds.optional(),
    title: z.string(),
    summary: z.string().optional(),
    kind: kind.optional(),
    url: z.string().optional(),
    image: z.string().optional(),
    hidden: z.boolean().optional(),
    confidence: share.optional(),
  })
  .openapi('Chapter');

export const ChapterList = z
  .strictObject({ chapters: z.array(Chapter).min(1), duration: seconds.optional() })
  .openapi('ChapterList');

export const Title = z
  .object({ title: z.string(), alternatives: z.array(z.string()), kind: kind.optional() })
  .openapi('Title');
export type Title = z.infer<typeof Title>;

export const Result = z
  .object({
    duration: seconds,
    language: z.string().optional(),
    untimed: z
      .boolean()
      .optional()
      .describe('The text had no times, so these only stand for positions in it.'),
    chapters: z.array(z.object({ ...Chapter.shape, ...Title.shape })),
    sentences: z.array(
      z.object({ start: seconds, end: seconds, text: z.string(), speaker: z.string().optional() }),
    ),
    scores: z.array(share).describe('For each sentence, how likely a chapter is to start on or near it.'),
    candidates: z
      .array(z.object({ start: seconds, confidence: share }))
      .describe('Possible starts, best first.'),
    warnings: z.array(Problem),
  })
  .openapi('Result');
export type Result = z.infer<typeof Result>;

export const JobOptions = z
  .strictObject({
    count: z.coerce.number().int().min(1).max(10_000).optional().describe('Exactly this many chapters.'),
    detail: z.enum(['coarse', 'normal', 'fine']).optional(),
    minLength: z.coerce.number().min(0).max(86_400).optional().describe('The shortest chapter, in seconds.'),
    language: z
      .string()
      .regex(/^[a-z]{2,3}$/, 'expected a language code such as "en"')
      .optional()
      .describe('Default: detected.'),
  })
  .refine(({ count, detail }) => !(count && detail), 'give `count` or `detail`, not both');

export const Job = z
  .object({
    id: z.string(),
    name: z.string(),
    state: z.enum(['queued', 'running', 'done', 'failed', 'cancelled']),
    progress: z
      .object({
        stage: z.string().describe('`download`, `listen`, `transcribe`, `embed` or `title`.'),
        done: z.number().describe('Bytes for `download`, seconds for `listen` and `transcribe`, else items.'),
        total: z.number().optional(),
      })
      .optional(),
    warnings: z.array(Problem).optional(),
    error: Problem.optional(),
  })
  .openapi('Job');
export type Job = z.infer<typeof Job>;

export const Format = z
  .object({ name: z.string(), description: z.string(), extension: z.string(), mediaType: z.string() })
  .openapi('Format');
export type Format = z.infer<typeof Format>;

export const Converted = z.object({ text: z.string(), warnings: z.array(Problem) }).openapi('Converted');
export type Converted = z.infer<typeof Converted>;

export const Episode = z
  .object({
    id: z.string(),
    name: z.string(),
    fileName: z.string(),
    chapterFile: z.string().describe('Where edits are saved.'),
    hasAudio: z.boolean(),
    dropped: z.boolean().describe('The files are copies in the inbox.'),
    status: z.enum(['new', 'generated', 'reviewed']),
  })
  .openapi('Episode');
export type Episode = z.infer<typeof Episode>;

export const Library = z.object({ episodes: z.array(Episode), inbox: z.string() }).openapi('Library');
export type Library = z.infer<typeof Library>;

const revision = z.string().describe('Names the contents of the chapter file, as last read or saved.');

const MarkedChapter = Chapter.extend({
  checked: z.boolean().optional().describe('A person placed or confirmed the start.'),
  named: z.boolean().optional().describe('A person set the title, kind, link or picture.'),
}).openapi('MarkedChapter');
export type MarkedChapter = z.infer<typeof MarkedChapter>;

export const Stored = z
  .object({
    revision,
    chapters: z.array(MarkedChapter).describe('From the chapter file, else from the media; may be empty.'),
    reviewed: z.boolean().describe('The chapter file holds a person’s work.'),
  })
  .openapi('Stored');
export type Stored = z.infer<typeof Stored>;

export const Save = z
  .strictObject({ revision, chapters: z.array(MarkedChapter).min(1), duration: seconds })
  .openapi('Save');
export type Save = z.infer<typeof Save>;

export const Saved = z.object({ revision });

export const Starts = z.strictObject({ starts: z.array(seconds).min(1).max(10_000) });

export const Embedding = z.strictObject({
  revision,
  replace: z.boolean().optional().describe('Replace chapters that a person put in the media.'),
});

export const Embedded = z.object({ warnings: z.array(Problem) });

export const Peaks = z
  .object({
    perSecond: z.number(),
    levels: z.string().describe('Base64: a byte of loudness for each step so far.'),
    complete: z.boolean(),
  })
  .openapi('Peaks');
export type Peaks = z.infer<typeof Peaks>;

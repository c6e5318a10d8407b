import { z } from '@hono/zod-openapi';

// One description of the API: it validates requests, makes the OpenAPI document and types the editor.

/** The most chapters that one request may have titled. */
export const MAX_STARTS = 10_000;

export const seconds = z.number().min(0).max(3_600_000);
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

export const Chapter = z
  .strictObject({
    start: seconds,
    end: seconds.optional(),
    title: z.string(),
    summary: z.string().optional(),
    keywords: z.array(z.string()).optional(),
    kind: kind.optional(),
    url: z.string().optional(),
    image: z.string().optional(),
    hidden: z.boolean().optional(),
    confidence: share.optional(),
    titleConfidence: share.optional(),
  })
  .openapi('Chapter');

export const ChapterList = z
  .strictObject({ chapters: z.array(Chapter).min(1), duration: seconds.optional() })
  .openapi('ChapterList');

export const Title = z
  .object({
    ...Chapter.pick({ title: true, kind: true, summary: true, keywords: true, titleConfidence: true }).shape,
    alternatives: z.array(z.string()),
  })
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

export const Job = z
  .object({
    id: z.string(),
    name: z.string(),
    state: z.enum(['queued', 'running', 'done', 'failed', 'cancelled']),
    fraction: share.describe('How far the job has got. It never goes back, and is 1 once the job is done.'),
    progress: z
      .object({
        stage: z.string().describe('`download`, `listen`, `transcribe`, `embed` or `title`.'),
        done: z.number().describe('Bytes for `download`, seconds for `listen` and `transcribe`, else items.'),
        total: z.number().optional(),
      })
      .optional(),
    warnings: z.array(Problem).optional(),
    error: Problem.optional(),
    doubt: share.optional().describe('How wrong the boundaries are expected to be.'),
    createdAt: z.iso.datetime(),
    endedAt: z.iso.datetime().optional(),
    expiresAt: z.iso.datetime().optional().describe('When the job and its results are deleted.'),
    embed: z.boolean().optional().describe('The recording is kept, with the chapters in it.'),
    webhook: z
      .object({
        state: z.enum(['pending', 'delivered', 'failed']),
        attempts: z.int(),
        error: Problem.optional(),
      })
      .optional(),
  })
  .openapi('Job');
export type Job = z.infer<typeof Job>;

export const JobList = z
  .object({
    jobs: z.array(Job),
    next: z.string().optional().describe('Give it as `before` for the next page.'),
  })
  .openapi('JobList');

export const Format = z
  .object({ name: z.string(), description: z.string(), extension: z.string(), mediaType: z.string() })
  .openapi('Format');
export type Format = z.infer<typeof Format>;

export const Converted = z.object({ text: z.string(), warnings: z.array(Problem) }).openapi('Converted');
export type Converted = z.infer<typeof Converted>;

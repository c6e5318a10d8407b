import { z } from '@hono/zod-openapi';
import { Chapter, Problem, seconds } from '../schemas.ts';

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

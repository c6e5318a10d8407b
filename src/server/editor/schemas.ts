import { z } from '@hono/zod-openapi';
import { Chapter, MAX_STARTS, Problem, seconds } from '../schemas.ts';

// The editor's part of the API. The page takes its types from here too.

export const Episode = z
  .object({
    id: z.string(),
    name: z.string(),
    folder: z.string().describe('As much of its folder as tells it from the other episodes; may be empty.'),
    fileName: z.string(),
    chapterFile: z.string().describe('Where edits are saved.'),
    hasAudio: z.boolean(),
    dropped: z.boolean().describe('The files are copies in the inbox.'),
    status: z.enum(['new', 'generated', 'started', 'reviewed', 'damaged']),
    boundaries: z.int(),
    checked: z.int().describe('How many of the boundaries a person has placed or kept.'),
    certainty: z.number().optional().describe('One minus the doubt, with checked boundaries taken as right.'),
  })
  .openapi('Episode');
export type Episode = z.infer<typeof Episode>;

export const Library = z
  .object({
    episodes: z.array(Episode).describe('Those left to review come first, from the least certain.'),
    inbox: z.string(),
  })
  .openapi('Library');
export type Library = z.infer<typeof Library>;

const revision = z.string().describe('Names the contents of the chapter file, as last read or saved.');

const MarkedChapter = Chapter.extend({
  checked: z.boolean().optional().describe('A person placed or kept the start.'),
  named: z.boolean().optional().describe('A person typed or chose the title.'),
  classed: z.boolean().optional().describe('A person set or cleared the kind.'),
  pending: z.boolean().optional().describe('The title stands in for one that Segue has yet to write.'),
  extra: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The file's other fields, such as `location`."),
}).openapi('MarkedChapter');
export type MarkedChapter = z.infer<typeof MarkedChapter>;

const Review = z.strictObject({
  chapters: z.array(MarkedChapter),
  duration: seconds.optional(),
  dismissed: z.array(seconds).default([]).describe('Starts that a person turned down.'),
  reviewed: z.boolean().default(true).describe('A person has approved the whole.'),
});
/** An episode's chapters, and all that a person has decided about them. */
export type Review = z.infer<typeof Review>;

export const Stored = z
  .object({
    ...Review.shape,
    revision,
    text: z.string().describe("The chapter file's contents."),
    origin: z.string().optional().describe('The file that the chapters come from, if not the chapter file.'),
    offers: z
      .array(z.object({ origin: z.string(), chapters: z.array(MarkedChapter) }))
      .describe(
        "Other chapters that a person made for the episode, until the chapter file holds a person's.",
      ),
  })
  .openapi('Stored');
export type Stored = z.infer<typeof Stored>;

export const Save = Review.extend({ revision, chapters: z.array(MarkedChapter).min(1) }).openapi('Save');

export const Restoring = z.strictObject({
  revision: revision.optional().describe('Without it, the file is replaced whatever it holds.'),
  text: z.string().describe('An earlier `text`. An empty one removes the file.'),
});

export const Saved = z.object({ revision });

export const Starts = z.strictObject({
  starts: z.array(seconds).min(1).max(MAX_STARTS),
  only: z.array(z.int().min(0)).optional().describe('The indices of the starts to title. Default: all.'),
});

export const Placing = z.strictObject({
  outline: z.string().describe('A list of topics, show notes or a running order.'),
});

export const Placed = z.object({ chapters: z.array(MarkedChapter), warnings: z.array(Problem) });
export type Placed = z.infer<typeof Placed>;

export const Exporting = z.strictObject({
  review: Review.optional().describe('Default: what the chapter file holds.'),
});

export const Embedding = z.strictObject({
  revision,
  replace: z.boolean().optional().describe('Replace chapters that a person put in the media.'),
});

export const Embedded = z.object({ revision, warnings: z.array(Problem) });
export type Embedded = z.infer<typeof Embedded>;

export const Peaks = z
  .object({
    perSecond: z.number(),
    levels: z.string().describe('Base64: a byte of loudness for each step so far.'),
    complete: z.boolean(),
  })
  .openapi('Peaks');
export type Peaks = z.infer<typeof Peaks>;

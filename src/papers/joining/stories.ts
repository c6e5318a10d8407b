import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod/mini';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import type { Sentence } from '../../core/transcript.ts';
import { findEpisodes } from '../../files/episodes.ts';
import { readText } from '../../files/text.ts';
import type { Transcriber } from '../../pipeline/transcriber.ts';
import { readTranscript } from '../../transcripts/read.ts';

/** The file that describes a folder's stories. */
const INDEX = 'fragments.json';

const Index = z.array(
  z.object({
    id: z.string(),
    title: z.optional(z.string()),
    speakers: z.optional(z.array(z.string())),
    signOffStart: z.nullish(z.number()),
  }),
);

const WordTimes = z.object({
  words: z.array(z.tuple([z.string(), z.number(), z.number()], z.unknown())),
  paragraphStarts: z.optional(z.array(z.number())),
});

/** A recording on one topic. */
export interface Story {
  id: string;
  title: string;
  audio: string;
  /** Who reads it, where that is known. */
  reader?: string;
  /** Without the sign-off. None is empty. */
  paragraphs: Sentence[][];
}

async function readJson<Content>(path: string, shape: z.ZodMiniType<Content>): Promise<Content | undefined> {
  if (!existsSync(path)) return undefined;
  const text = await readText(path);
  try {
    return shape.parse(JSON.parse(text));
  } catch (cause) {
    throw new SegueError(
      'input',
      `${path} is not laid out as \`segue join\` expects; mend it by docs/commands.md, or remove it.`,
      { cause },
    );
  }
}

function withWords(sentences: Sentence[], { words }: z.infer<typeof WordTimes>): Sentence[] {
  return sentences.flatMap((sentence, index) => {
    const next = sentences[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    const own = words
      .filter(([, start]) => start >= sentence.start && start < next)
      .map(([text, start, end]) => ({ text, start, end }));
    return own.length ? { ...sentence, text: own.map(({ text }) => text).join(' '), words: own } : [];
  });
}

/** Reads each recording under `folder` as a story. Where no paragraphs are given, each sentence is one. */
export async function readStories(
  folder: string,
  wanted: (id: string) => boolean,
  transcriber: Transcriber,
  task: Task,
): Promise<Story[]> {
  const index = await readJson(join(folder, INDEX), Index);
  const stories: Story[] = [];
  for (const { stem, media: audio, transcript } of await findEpisodes(folder)) {
    const id = basename(stem);
    if (!audio || !wanted(id)) continue;
    const { title = id, speakers, signOffStart } = index?.find((entry) => entry.id === id) ?? {};
    const reader = speakers?.join(' and ') || undefined;
    const times = transcript ? await readJson(`${stem}.words.json`, WordTimes) : undefined;
    const sentences = times
      ? withWords((await readTranscript(transcript!, task)).sentences, times)
      : (await transcriber.episode(audio, {}, task)).transcript.sentences;

    const paragraphs: Sentence[][] = [];
    for (const sentence of sentences) {
      if (signOffStart && sentence.end > signOffStart) break;
      if (!paragraphs.length || (times?.paragraphStarts?.includes(sentence.start) ?? true))
        paragraphs.push([]);
      paragraphs.at(-1)!.push({ ...sentence, speaker: reader ?? sentence.speaker });
    }
    if (paragraphs.length > 0) stories.push({ id, title, audio, reader, paragraphs });
    else task.onWarning?.({ code: 'no-timed-words', message: `${audio} was skipped, as it has no words.` });
  }
  return stories;
}

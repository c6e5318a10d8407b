import { copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { writeChapters } from '../../src/chapters/files.ts';
import type { Chapter } from '../../src/core/chapter.ts';
import { messageOf } from '../../src/core/errors.ts';
import type { Transcript } from '../../src/core/transcript.ts';
import type { LabelledEpisode } from '../../src/evaluation/labelled-episodes.ts';
import { splitAtSpaces } from '../../src/transcripts/markup.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { execute, segue } from '../support/measure.ts';

/** Where a system writes: the chapters that it placed, and its titles at the reference's starts. */
export interface Outputs {
  placed: string;
  titled: string;
}

export const chapterFile = (folder: string, { name }: LabelledEpisode): string =>
  join(folder, `${name}.chapters.json`);

/** A failed episode has no output, and so gets the worst scores; the rest still count. */
async function runCommand(...args: string[]): Promise<void> {
  await execute(segue(...args)).catch((error) => console.error(messageOf(error)));
}

/** Runs the `segue` command on copies of the transcripts, far from the reference's chapters. */
export async function runSegue(
  episodes: readonly LabelledEpisode[],
  outputs: Outputs,
  flags: string[],
): Promise<void> {
  const blind = await mkdtemp(join(tmpdir(), 'segue-accuracy-'));
  try {
    const transcripts = join(blind, 'transcripts');
    for (const { name, transcript } of episodes) {
      const copy = join(transcripts, name + extname(transcript!));
      await mkdir(dirname(copy), { recursive: true });
      await copyFile(transcript!, copy);
    }
    console.error(`Chaptering ${episodes.length} episodes`);
    await runCommand(transcripts, '--out-dir', outputs.placed, ...flags);

    const starts = join(blind, 'starts');
    for (const episode of episodes) {
      const chapters = episode.chapters.map(({ start }) => ({ start, title: '' }));
      await writeChapters(chapterFile(starts, episode), { chapters });
    }
    console.error("Writing titles at the reference's starts");
    await runCommand(transcripts, '--at', starts, '--out-dir', outputs.titled, ...flags);
  } finally {
    await rm(blind, { recursive: true, force: true });
  }
}

/** Titles each chapter with its first six words. */
function withOpeningWords({ sentences }: Transcript, starts: readonly number[]): Chapter[] {
  return starts.map((start) => {
    const opening = sentences.filter((sentence) => (sentence.start + sentence.end) / 2 >= start).slice(0, 6);
    return {
      start,
      title: opening
        .flatMap(({ text }) => splitAtSpaces(text))
        .slice(0, 6)
        .join(' '),
    };
  });
}

export async function runBaseline(
  episodes: readonly LabelledEpisode[],
  outputs: Outputs,
  place: (transcript: Transcript) => number[],
): Promise<void> {
  for (const episode of episodes) {
    const transcript = await readTranscript(episode.transcript!);
    const write = (folder: string, starts: number[]): Promise<void> =>
      writeChapters(chapterFile(folder, episode), { chapters: withOpeningWords(transcript, starts) });
    await write(outputs.placed, place(transcript));
    await write(
      outputs.titled,
      episode.chapters.map(({ start }) => start),
    );
  }
}

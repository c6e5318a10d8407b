import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { estimateDuration } from '../../audio/decode.ts';
import { writeChapters } from '../../chapters/files.ts';
import { SegueError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import type { Task } from '../../core/task.ts';
import { writeFileAtomic } from '../../files/atomic.ts';
import { findEpisodes } from '../../files/episodes.ts';
import { withFile } from '../../files/file-error.ts';
import { readText } from '../../files/text.ts';
import { PipelineContext } from '../../pipeline/context.ts';
import type { SegueOptions } from '../../pipeline/options.ts';
import { formatTranscript } from '../../transcripts/write.ts';
import { dealShows, excerpt } from './plan.ts';
import { readStories } from './stories.ts';
import { layOut, type Piece, writeJoined } from './write.ts';

export interface JoinOptions extends Omit<SegueOptions, 'model'> {
  /** A new or empty folder for the shows. */
  output: string;
  /** Seconds that a show should reach. Default: an hour. */
  length?: number;
  /** Cuts stories to about this many seconds. */
  shorten?: number;
  /** A folder of sounds, one of which is played at each join. */
  jingles?: string;
  /** A text file that names the stories to leave out. */
  exclude?: string;
  /** Default: 1. */
  seed?: number;
}

/** A WAV file holds 13 hours at most, and a show is put together in memory. */
const LONGEST_SHOW = 4 * 3600;
const LONGEST_JINGLE = 8;

/** The media files under a folder, of which there must be some. */
export async function findSounds(folder: string): Promise<string[]> {
  const sounds = (await findEpisodes(folder)).flatMap(({ media }) => media ?? []);
  if (sounds.length > 0) return sounds;
  throw new SegueError('input', `${folder} holds no audio; name a folder of recordings.`);
}

async function jingle(audio: string): Promise<Piece> {
  const end = Math.min((await estimateDuration(audio)) ?? LONGEST_JINGLE, LONGEST_JINGLE);
  return { audio, spans: [{ start: 0, end }], sentences: [] };
}

/**
 * Joins the stories under `folder` at random into shows, after Choi, and writes each show as WAV with its
 * transcript and chapters. No story is used twice. Returns the ids of each show's stories.
 */
export async function joinStories(
  folder: string,
  options: JoinOptions,
  task: Task = {},
): Promise<string[][]> {
  const { output, length = 3600, shorten, exclude, seed = 1 } = options;
  if (length > LONGEST_SHOW)
    throw new SegueError(
      'limit',
      `A show may last ${LONGEST_SHOW / 3600} hours at most; ask for shorter ones.`,
    );
  // Shows from an earlier run would hold the same stories, and leak them across a split.
  if (existsSync(output) && (await withFile('read', output, () => readdir(output))).length > 0)
    throw new SegueError('exists', `${output} is not empty; name a new folder for the shows.`);
  const jingles = options.jingles ? await findSounds(options.jingles) : [];
  const names = exclude ? (await readText(exclude)).split(/["\r\n]/) : [];
  const excluded = new Set(names.map((name) => name.trim()));
  const { transcriber } = new PipelineContext(options);
  const stories = await readStories(folder, (id) => !excluded.has(id), transcriber, task).finally(() =>
    transcriber.dispose(),
  );
  if (stories.length < 2)
    throw new SegueError('input', `${folder} holds fewer than two stories; give a recording of each.`);

  const random = new Random(seed);
  const excerpts = new Map(stories.map((story) => [story, excerpt(story, random, shorten)]));
  const shows = dealShows(excerpts, length, random);
  for (const [done, show] of shows.entries()) {
    task.onProgress?.({ stage: 'listen', subject: 'stories', done, total: shows.length });
    const pieces: Piece[] = [];
    for (const story of show) {
      if (pieces.length && jingles.length) pieces.push(await jingle(jingles[random.below(jingles.length)]!));
      pieces.push(excerpts.get(story)!);
    }
    const stem = join(output, `show-${String(done + 1).padStart(3, '0')}`);
    const { chapters, transcript } = layOut(pieces);
    await writeJoined(`${stem}.wav`, pieces, task);
    await writeFileAtomic(`${stem}.vtt`, formatTranscript(transcript, 'vtt', { words: true }));
    await writeChapters(`${stem}.chapters.json`, { chapters, duration: transcript.duration }, {});
  }
  return shows.map((show) => show.map(({ id }) => id));
}

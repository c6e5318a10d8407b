import { join } from 'node:path';
import type { Sentence, Transcript } from '../../src/core/transcript.ts';
import { findEpisodes } from '../../src/files/episodes.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { root } from './measure.ts';

/** Real episodes one after another, or else the example over and over, to a length of `hours`. */
export async function joinEpisodes(data: string | undefined, hours: number): Promise<Transcript> {
  const episodes = await findEpisodes(data ? join(data, 'podcasts/dev') : join(root, 'examples'));
  const paths = episodes.flatMap(({ transcript }) => transcript ?? []);
  const sentences: Sentence[] = [];
  for (let index = 0, offset = 0; offset < hours * 3600; index++) {
    const episode = await readTranscript(paths[index % paths.length]!);
    for (const { start, end, text } of episode.sentences) {
      if (offset + end <= hours * 3600) sentences.push({ start: offset + start, end: offset + end, text });
    }
    offset += episode.duration;
  }
  return { sentences, duration: hours * 3600 };
}

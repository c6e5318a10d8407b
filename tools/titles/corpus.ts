import type { Chapter } from '../../src/core/chapter.ts';
import { Loaded } from '../../src/core/loaded.ts';
import type { Transcript } from '../../src/core/transcript.ts';
import { readLabelledFolder } from '../../src/evaluation/labelled-episodes.ts';
import { Encoders } from '../../src/features/encoders.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import type { Tensor } from '../../src/nn/tensor.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import type { SegueOptions } from '../../src/pipeline/options.ts';
import type { TaggedEpisode } from '../../src/titles/passages.ts';
import type { Machine } from '../../src/titles/titler.ts';
import { Titles } from '../../src/titles/titles.ts';
import { readTranscript } from '../../src/transcripts/read.ts';

/** An episode with its makers' chapters. */
export interface TitledEpisode {
  show: string;
  /** Its transcript's path. */
  path: string;
  transcript: Transcript;
  chapters: Chapter[];
}

/** An episode as the titler reads it, and the makers' title for each of its passages. */
export interface Example {
  show: string;
  episode: TaggedEpisode;
  titles: string[];
}

/** The text encoder, as the trees' training runs it. */
export interface Tools {
  embedSentences(transcript: Transcript): Promise<Tensor>;
}

/** Every episode under `folder` that has a transcript and chapters made by a person. */
export async function readTitledEpisodes(
  folder: string,
  wanted: (show: string) => boolean,
): Promise<TitledEpisode[]> {
  const episodes: TitledEpisode[] = [];
  for (const { show, transcript, chapters, generated } of await readLabelledFolder(folder)) {
    if (!transcript || generated || chapters.length === 0 || !wanted(show)) continue;
    episodes.push({ show, path: transcript, transcript: await readTranscript(transcript), chapters });
  }
  return episodes;
}

/** The titling stage and its English encoder. They run as in the pipeline, and share its cache. */
export function openTools(options: SegueOptions = {}): Tools & { machine: Machine; titles: Titles } {
  const machine = new PipelineContext(options);
  const loaded = new Loaded();
  const encodersOf = (name: string): Promise<Encoders> =>
    loaded.get(name, async () => new Encoders(machine.runtime, machine.cache, name, new Map()));
  return {
    machine,
    titles: new Titles(machine, encodersOf),
    embedSentences: async (transcript) => (await encodersOf(MINILM)).encode('minilm', { transcript }, {}),
  };
}

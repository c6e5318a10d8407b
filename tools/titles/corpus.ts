import type { Chapter } from '../../src/core/chapter.ts';
import { Loaded } from '../../src/core/loaded.ts';
import type { Transcript } from '../../src/core/transcript.ts';
import { readLabelledFolder } from '../../src/evaluation/labelled-episodes.ts';
import { Encoders } from '../../src/features/encoders.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import type { Tensor } from '../../src/nn/tensor.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import type { SegueOptions } from '../../src/pipeline/options.ts';
import type { Episode } from '../../src/titles/episode.ts';
import { TitleGenerator } from '../../src/titles/generator/generator.ts';
import type { TitleRequest } from '../../src/titles/request.ts';
import { readTranscript } from '../../src/transcripts/read.ts';

/** An episode with its makers' chapters. */
export interface TitledEpisode {
  show: string;
  transcript: Transcript;
  chapters: Chapter[];
}

/** An episode as the titler reads it, and the makers' title for each of its passages. */
export interface Example {
  show: string;
  episode: Episode;
  titles: string[];
}

/** The networks that titling runs. */
export interface Tools extends Pick<TitleRequest, 'embed' | 'generator'> {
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
    episodes.push({ show, transcript: await readTranscript(transcript), chapters });
  }
  return episodes;
}

/** They run as in the pipeline, and share its cache. */
export function openTools(options: SegueOptions = {}, adapters?: string): Tools {
  const { runtime, cache } = new PipelineContext(options);
  const encoders = new Encoders(runtime, cache, MINILM, new Map());
  const loaded = new Loaded();
  return {
    generator: () => loaded.get('generator', () => TitleGenerator.load(runtime, {}, adapters)),
    embedSentences: (transcript) => encoders.encode('minilm', { transcript }, {}),
    embed: async (texts) => (await encoders.sentenceEncoder({})).embed(texts),
  };
}

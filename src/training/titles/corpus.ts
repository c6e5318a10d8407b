import type { Chapter } from '../../core/chapter.ts';
import { Loaded } from '../../core/loaded.ts';
import type { Transcript } from '../../core/transcript.ts';
import { Encoders } from '../../encoders/encoders.ts';
import { MINILM } from '../../encoders/sentence-encoder.ts';
import { readLabelledFolder } from '../../evaluation/labelled-episodes.ts';
import type { Tensor } from '../../nn/tensor.ts';
import type { SegueOptions } from '../../pipeline/options.ts';
import { Workshop } from '../../pipeline/workshop.ts';
import type { Episode } from '../../titles/episode.ts';
import { TitleGenerator } from '../../titles/generator/generator.ts';
import type { TitleRequest } from '../../titles/request.ts';
import { readTranscript } from '../../transcripts/read.ts';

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
  const { runtime, cache } = new Workshop(options);
  const encoders = new Encoders(runtime, cache, MINILM, new Map());
  const loaded = new Loaded();
  return {
    generator: () => loaded.get('generator', () => TitleGenerator.load(runtime, {}, adapters)),
    embedSentences: (transcript) => encoders.encode('minilm', { transcript }, {}),
    embed: async (texts) => (await encoders.sentenceEncoder({})).embed(texts),
  };
}

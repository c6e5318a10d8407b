// The one list of stages. It decides what `segue models download` fetches and, through `modelId`, when a batch
// redoes an episode.
import type { Model } from '../boundaries/model.ts';
import { SCORERS } from '../boundaries/scorers/registry.ts';
import type { Asset, Stage } from '../core/stage.ts';
import { encoderNamed } from '../features/registry.ts';
import { textModelAsset } from '../features/text-model.ts';
import { TEXT_MODELS, taggerFor } from '../kinds/tagger.ts';
import { CATALOGUE } from '../models/catalogue.ts';
import { whisperAsset } from '../speech/whisper/config.ts';
import { titleStages } from '../titles/titles.ts';

/** Raise one when the same input would give another result. Scorers, encoders and titlers carry their own versions. */
export const STAGE_VERSIONS = {
  /** Reading a transcript, cutting it into sentences and fitting it to the audio. */
  transcripts: 1,
  recognition: 10,
  /** Spans of speech, and the interludes between them. */
  listening: 3,
  /** Combining the scorers' evidence, ranking and decoding. */
  boundaries: 4,
  kinds: 3,
  outline: 3,
  llm: 2,
};

/** What decides which stages an episode goes through. */
export interface Setup {
  model: Model;
  language: string;
  speechModel?: string;
}

function boundaryStages(model: Model): Stage[] {
  const encoders = model.encoders.map(({ name }) => {
    const { cacheVersion = 0, assets } = encoderNamed(name);
    return { id: `${name} ${cacheVersion}`, assets: assets?.(model.textModel) ?? [] };
  });
  const scorers = model.scorers.map((name) => ({
    id: `${name} ${SCORERS[name]?.version}`,
    assets: SCORERS[name]?.assets?.(model) ?? [],
  }));
  return [...encoders, ...scorers];
}

/** Every stage that an episode may go through. Each fetches its assets itself, and only once it runs. */
export function stagesFor({ model, language, speechModel }: Setup): Stage[] {
  const assets: Partial<Record<string, Asset[]>> = {
    recognition: [whisperAsset(speechModel)],
    kinds: [textModelAsset(TEXT_MODELS[taggerFor(language)])],
  };
  const fixed = Object.entries(STAGE_VERSIONS).map(([name, version]) => ({
    id: `${name} ${version}`,
    assets: assets[name] ?? [],
  }));
  return [...fixed, ...boundaryStages(model), ...titleStages(language)];
}

/** Changes with the stage's code, and with the commits of what it downloads. */
export function describeStage({ id, assets }: Stage): string {
  return [id, ...assets.map(({ model }) => CATALOGUE[model]?.commit ?? '')].join(' ');
}

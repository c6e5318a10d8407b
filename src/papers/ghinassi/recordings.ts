import type { Example } from '../../core/episode.ts';
import { SegueError } from '../../core/errors.ts';
import { Loaded } from '../../core/loaded.ts';
import type { TuningLosses } from '../../features/encoder.ts';
import { Encoders } from '../../features/encoders.ts';
import { encoderNamed } from '../../features/registry.ts';
import { MINILM } from '../../features/sentence-encoder.ts';
import { digest, digestFile } from '../../files/digest.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { type Tensor, type Weights, withPrefix } from '../../nn/tensor.ts';
import { readEncoderWeights } from '../../training/encoder-weights.ts';
import { readExamples } from '../../training/examples.ts';
import { FOLDS, storyFolds } from '../joining/rejoin.ts';
import { encodeRow } from '../segmenting.ts';
import type { StudyContext, StudyOptions } from '../study.ts';
import { type Corpus, PARTS, ROTATION, rotatingSplit } from './corpus.ts';

const FINE_TUNED = ['top', 'top-minilm'];

/** How a study splits episodes as they are, or else their stories, whereby each seed tests another fold. */
export function splitsOf(
  episodes: Example[],
  { rejoin, trainOn }: Pick<StudyOptions, 'rejoin' | 'trainOn'>,
): Pick<Corpus, 'episodes' | 'splitting' | 'split'> {
  if (!rejoin) {
    const splitting = trainOn ? `${ROTATION} At most ${trainOn} of those are used.` : ROTATION;
    return { episodes, splitting, split: (seed) => rotatingSplit(episodes, seed, trainOn) };
  }
  const { tested, splitting, split } = storyFolds(episodes);
  return {
    episodes: tested,
    splitting: `${splitting} Each seed tests another fold.`,
    split: (seed) => split((seed - 1) % FOLDS, seed),
  };
}

/** Episodes with chapters, as `segue train` reads them. The encoders run when their features are first needed. */
export async function readRecordings(
  folder: string,
  names: readonly string[],
  options: StudyOptions,
  lab: StudyContext,
): Promise<Corpus> {
  const { runtime, cache, transcriber } = lab.context;
  const { task } = lab;
  const missing = new Map<string, string>();
  const weights = new Map<string, Weights>();
  for (const name of names) {
    try {
      weights.set(name, await readEncoderWeights([name], options.weights, runtime, task));
    } catch (error) {
      // Missing weights only skip their rows, unless the user named that encoder.
      if (!(error instanceof SegueError) || options.encoders || options.weights?.[name]) throw error;
      missing.set(name, error.message);
    }
  }

  const episodes = await readExamples([folder], transcriber, task, options.encoders, {
    perShow: options.perShow,
  });
  const { pairs, frozenLayers, rejoin } = options;
  if (!rejoin && episodes.length < PARTS) {
    const message = `${folder} has ${episodes.length} episodes with chapters; the study's splits need ${PARTS} or more.`;
    throw new SegueError('input', message);
  }
  const splits = splitsOf(episodes, options);
  if (rejoin) missing.set('laf', 'The pauses between joined stories are made up.');
  const silent = episodes.find(({ audio }) => !audio);
  for (const name of names) {
    if (silent && encoderNamed(name).modality === 'audio') missing.set(name, `${silent.name} has no audio.`);
  }
  const contents: string[] = [];
  for (const { transcript, boundaries, audio } of episodes)
    contents.push(JSON.stringify([transcript, boundaries, audio && (await digestFile(audio, task))]));
  const data = digest([...contents, splits.splitting]);
  const identify = (name: string): string => {
    const settings = FINE_TUNED.includes(name) ? [pairs, frozenLayers] : digestWeights(weights.get(name)!);
    return JSON.stringify([data, name, encoderNamed(name).cacheVersion, runtime.precision, settings]);
  };

  const encodeWith = async (name: string, learned: Weights): Promise<Map<Example, Tensor>> => {
    const encoders = new Encoders(runtime, cache, MINILM, learned);
    return (await encodeRow([name], episodes, encoders, task).finally(() => encoders.dispose())).get(name)!;
  };
  const fineTune = async (name: string, seed: number) => {
    let losses: TuningLosses | undefined;
    const config = {
      ...splits.split(seed),
      seed,
      pairs,
      frozenLayers,
      checkpoint: () => lab.checkpoint([identify(name), seed]),
      onTuned: (heard: TuningLosses) => {
        losses = heard;
      },
    };
    const pretrained = new Encoders(runtime, cache, MINILM, new Map());
    const learned = await encoderNamed(name).train!(pretrained, config, task);
    return { losses, features: await encodeWith(name, withPrefix(learned, `${name}.`)) };
  };
  const loaded = new Loaded();
  const tuned = (name: string, seed: number) => loaded.get(`${name} ${seed}`, () => fineTune(name, seed));

  return {
    ...splits,
    missing,
    identify,
    features: async (name, seed) =>
      FINE_TUNED.includes(name)
        ? (await tuned(name, seed)).features
        : loaded.get(name, () => encodeWith(name, weights.get(name)!)),
    tuning: async (name, seed) =>
      FINE_TUNED.includes(name)
        ? lab.remember([identify(name), seed], async () => (await tuned(name, seed)).losses)
        : undefined,
  };
}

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
import type { StudyContext, StudyOptions } from '../study.ts';
import { type Corpus, PARTS, ROTATION, rotatingSplit } from './corpus.ts';

const FINE_TUNED = ['top', 'top-minilm'];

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

  const episodes = await readExamples([folder], transcriber, task, options.encoders);
  const silent = episodes.find(({ audio }) => !audio);
  for (const name of names) {
    if (silent && encoderNamed(name).modality === 'audio') missing.set(name, `${silent.name} has no audio.`);
  }
  const contents: string[] = [];
  for (const { transcript, boundaries, audio } of episodes)
    contents.push(JSON.stringify([transcript, boundaries, audio && (await digestFile(audio, task))]));
  const data = digest(contents);
  const { pairs, frozenLayers } = options;
  const identify = (name: string): string => {
    const settings = FINE_TUNED.includes(name) ? [pairs, frozenLayers] : digestWeights(weights.get(name)!);
    return JSON.stringify([data, name, encoderNamed(name).cacheVersion, runtime.precision, settings]);
  };

  const encodeAll = async (name: string, learned: Weights): Promise<Map<Example, Tensor>> => {
    const encoders = new Encoders(runtime, cache, MINILM, learned);
    const features = new Map<Example, Tensor>();
    try {
      for (const episode of episodes) {
        task.onProgress?.({
          stage: 'train',
          subject: `${name} features`,
          done: features.size,
          total: episodes.length,
        });
        features.set(episode, await encoders.encode(name, episode, { ...task, onProgress: undefined }));
      }
    } finally {
      await encoders.dispose();
    }
    return features;
  };
  const fineTune = async (name: string, seed: number) => {
    let losses: TuningLosses | undefined;
    const config = {
      ...rotatingSplit(episodes, seed),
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
    return { losses, features: await encodeAll(name, withPrefix(learned, `${name}.`)) };
  };
  const loaded = new Loaded();
  const tuned = (name: string, seed: number) => loaded.get(`${name} ${seed}`, () => fineTune(name, seed));

  if (episodes.length < PARTS) {
    const message = `${folder} has ${episodes.length} episodes with chapters; the study's splits need ${PARTS} or more.`;
    throw new SegueError('input', message);
  }
  return {
    episodes,
    splitting: ROTATION,
    missing,
    split: (seed) => rotatingSplit(episodes, seed),
    identify,
    features: async (name, seed) =>
      FINE_TUNED.includes(name)
        ? (await tuned(name, seed)).features
        : loaded.get(name, () => encodeAll(name, weights.get(name)!)),
    tuning: async (name, seed) =>
      FINE_TUNED.includes(name)
        ? lab.remember([identify(name), seed], async () => (await tuned(name, seed)).losses)
        : undefined,
  };
}

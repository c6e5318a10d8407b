import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import type { Codec, ResultCache } from '../files/result-cache.ts';
import type { Runtime } from '../nn/runtime.ts';
import { decodeSafetensors, digestWeights, encodeSafetensors } from '../nn/safetensors.ts';
import { type Tensor, type Weights, withoutPrefix } from '../nn/tensor.ts';
import type { Resources } from './encoder.ts';
import { encoderNamed } from './registry.ts';
import { SentenceEncoder } from './sentence-encoder.ts';
import { TextModel } from './text-model.ts';

export const MATRIX: Codec<Tensor> = {
  encode: (features) => encodeSafetensors({ weights: new Map([['features', features]]), metadata: {} }),
  decode: (bytes) => decodeSafetensors(bytes).weights.get('features')!,
};

/** One model's encoders. Training and prediction both get their features here. */
export class Encoders implements Resources {
  readonly runtime: Runtime;
  readonly cache: ResultCache;
  readonly #textModel: string;
  readonly #weights: Weights;
  readonly #loaded = new Loaded();
  readonly #features = new WeakMap<Episode, Map<string, Tensor>>();

  /** `weights` holds what each encoder has learned, as `<encoder>.<name>`. */
  constructor(runtime: Runtime, cache: ResultCache, textModel: string, weights: Weights) {
    this.runtime = runtime;
    this.cache = cache;
    this.#textModel = textModel;
    this.#weights = weights;
  }

  textModel(task: Task): Promise<TextModel> {
    return this.#loaded.get('text model', () => TextModel.load(this.runtime, this.#textModel, task));
  }

  sentenceEncoder(task: Task): Promise<SentenceEncoder> {
    const load = async (): Promise<SentenceEncoder> =>
      SentenceEncoder.load(this.runtime, await this.textModel(task), task);
    return this.#loaded.get('sentence encoder', load);
  }

  /** [sentences, width]. An encoder's network is loaded only if its features aren't cached. */
  async encode(name: string, episode: Episode, task: Task): Promise<Tensor> {
    const known = this.#features.get(episode) ?? new Map<string, Tensor>();
    this.#features.set(episode, known);
    const features = known.get(name) ?? (await this.#compute(name, episode, task));
    known.set(name, features);
    return features;
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }

  #compute(name: string, episode: Episode, task: Task): Promise<Tensor> {
    const encoder = encoderNamed(name);
    const { transcript, audio } = episode;
    if (encoder.modality === 'audio' && !audio) {
      throw new SegueError(
        'input',
        `The model's ${name} encoder listens to audio, and ${episode.name ?? 'the transcript'} has none; give the media file.`,
      );
    }
    const learned = withoutPrefix(this.#weights, `${name}.`);
    const compute = async (): Promise<Tensor> =>
      (await this.#loaded.get(name, () => encoder.load(this, learned, task))).encode(episode, task);
    if (!encoder.cacheVersion) return compute();

    const key = async (): Promise<string[]> => [
      `${name} ${encoder.cacheVersion} ${this.runtime.precision} ${digestWeights(learned)}${episode.unit ?? ''}`,
      ...(encoder.modality === 'audio'
        ? [
            await (await import('../media/digest.ts')).digestAudio(audio!, task),
            transcript.sentences.map(({ start, end }) => [start, end]).join(),
          ]
        : [await this.runtime.identify(this.#textModel), ...transcript.sentences.map(({ text }) => text)]),
    ];
    return this.cache.remember(key, MATRIX, task, compute);
  }
}

import type { Episode, Example } from '../core/episode.ts';
import type { Random } from '../core/random.ts';
import type { Asset } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import type { Runtime } from '../nn/runtime.ts';
import type { Tensor, Weights } from '../nn/tensor.ts';
import type { SentenceEncoder } from './sentence-encoder.ts';
import type { TextModel } from './text-model.ts';

/** What an encoder may draw on. Whatever it asks for is loaded or computed once, and shared. */
export interface Resources {
  runtime: Runtime;
  /** The pretrained model behind `minilm` and `context`. */
  textModel(task: Task): Promise<TextModel>;
  sentenceEncoder(task: Task): Promise<SentenceEncoder>;
  /** Another encoder's features. */
  encode(name: string, episode: Episode, task: Task): Promise<Tensor>;
}

/** How much work goes into fine-tuning `top` and `top-minilm`. */
export interface Tuning {
  /** The most pairs of sentences to learn from. Default: 2,000. */
  pairs?: number;
  /** How many of the lowest layers stay as they are. Default: all but two. */
  frozenLayers?: number;
}

/** Cosine losses on the validation episodes. */
export interface TuningLosses {
  before: number;
  after: number;
  /** The least that one cosine for every pair would give. Only a loss below it tells boundaries apart. */
  constant: number;
}

/** The data and settings of one training run. */
export interface TrainingConfig extends Tuning {
  training: Example[];
  validation: Example[];
  seed: number;
  /** A checkpoint file for the network with this name and these settings, if the run keeps any. */
  checkpoint(name: string, ...settings: unknown[]): string | undefined;
  /** Hears how fine-tuning went. */
  onTuned?(losses: TuningLosses): void;
}

export interface LoadedEncoder {
  /** [sentences, width], for an episode with at least one sentence. */
  encode(episode: Episode, task: Task): Promise<Tensor>;
  dispose?(): Promise<void>;
}

/** One way of describing each sentence of an episode with numbers. */
export interface Encoder {
  /** Late fusion gives each modality its own LSTM. */
  modality: 'text' | 'audio' | 'timing' | 'precomputed';
  /** Set where features are worth caching. Raise it when they change. */
  cacheVersion?: number;
  /** The pretrained models that it reads, given the model's text model. */
  assets?(textModel: string): Asset[];
  /** Only for encoders whose weights come in a file, which may be the user's. The model file keeps them. */
  read?(file: string | undefined, runtime: Runtime, task: Task): Promise<Weights | undefined>;
  /** `learned` is what `read` and `train` returned, as the model file keeps it. */
  load(resources: Resources, learned: Weights, task: Task): Promise<LoadedEncoder>;
  /** Only for encoders that learn from chapters. */
  train?(resources: Resources, config: TrainingConfig, task: Task): Promise<Weights>;
  /** Changes a training crop's features in place, so that the segmenter doesn't lean on them too hard. */
  perturb?(crop: Tensor, random: Random): void;
}

/** The part of an encoder that is imported only when it is used. */
export type EncoderCode = Pick<Encoder, 'read' | 'load' | 'train'>;

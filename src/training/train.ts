import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { withJingles } from '../boundaries/audio.ts';
import { type Design, type Model, readModel, writeModel } from '../boundaries/model.ts';
import { paceOf } from '../boundaries/pace.ts';
import { CANDIDATES_PER_CHAPTER } from '../boundaries/scorers/reranker.ts';
import { shippedModel } from '../boundaries/shipped.ts';
import type { Example } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import type { Task, Warning } from '../core/task.ts';
import type { Tuning } from '../features/encoder.ts';
import { encoderNamed } from '../features/registry.ts';
import { MINILM, MULTILINGUAL_MINILM } from '../features/sentence-encoder.ts';
import { asWords } from '../features/words.ts';
import { digest } from '../files/digest.ts';
import { isModelFolder } from '../models/store.ts';
import { digestWeights } from '../nn/safetensors.ts';
import type { Weights } from '../nn/tensor.ts';
import { PipelineContext } from '../pipeline/context.ts';
import type { CallOptions, SegueOptions } from '../pipeline/options.ts';
import { assess } from './assess.ts';
import { readEncoderWeights } from './encoder-weights.ts';
import { readExamples, splitExamples } from './examples.ts';
import { PRESETS } from './presets.ts';
import { runStages, withEncoders } from './stages.ts';

export interface TrainOptions extends Omit<SegueOptions, 'model'>, CallOptions, Tuning {
  /** The encoding of files that are not UTF-8. */
  encoding?: string;
  /** Where the model goes. Checkpoints are kept in `<output>.checkpoints` until it is done. */
  output: string;
  /** Default: `minilm`, `cohesion` and `timing`. */
  encoders?: readonly string[];
  /** One LSTM for all encoders (`early`, the default), or one for each modality (`late`). */
  fusion?: Design['network']['fusion'];
  /** A paper's network, loss and threshold in place of Segue's own, and its encoders unless others are named. */
  preset?: keyof typeof PRESETS;
  /** Files of weights, by the name of the encoder that reads them. The model keeps a copy. */
  weights?: Record<string, string>;
  /** A model to adapt: a file, or `default`. It sets the encoders, the fusion and the text model. */
  from?: string;
  /** The BERT-like model behind the text encoders. Default: a MiniLM that suits the episodes' language. */
  textModel?: string;
  /** A larger BERT-like model, fine-tuned to read the words around each likely boundary again. Default: none. */
  reviewer?: string;
  /** Passes of the segmenter over the episodes. Default: what suits their number. */
  epochs?: number;
  /** With a preset: how many settings of the network to try, keeping the best. Default: 1. */
  trials?: number;
  /** Default: 1. */
  seed?: number;
  /** Names of shows' folders to validate on. Default: a fifth of the episodes, and at most 60. */
  holdOut?: readonly string[];
  /** The most episodes to take from one show, spread evenly over it. Default: all. */
  perShow?: number;
}

export interface TrainResult {
  trainedOn: number;
  heldOut: number;
  /** F1 at ±15 s on the held-out episodes, if there are any. */
  f1?: number;
  /** The same for the model that was adapted. */
  f1Before?: number;
  warnings: Warning[];
}

const USUAL_ENCODERS = ['minilm', 'cohesion', 'timing'];
const USUAL_NETWORK = { layers: 1, units: 96, dropout: 0.25, bottleneck: 32 };
/** On held-out shows, a higher scale raises a lone network's F1, but with a reranker only spoils the count. */
const CALIBRATION_SCALE = { alone: 1.5, reranked: 1.25 };
/** An English show stays English with this share of episodes in other languages. */
const STRAY_SHARE = 0.1;

/** The encoders of a model that is trained from nothing. */
function newEncoders({ encoders, preset }: TrainOptions): readonly string[] {
  return encoders ?? (preset ? PRESETS[preset].encoders : USUAL_ENCODERS);
}

/** A pretrained model's name, as it can be found again from any folder. */
function lastingName(model: string): string {
  return isModelFolder(model) ? resolve(model) : model;
}

async function startingModel(options: TrainOptions, examples: Example[], weights: Weights): Promise<Model> {
  const foreign = examples
    .map(({ transcript }) => transcript.language)
    .filter((code) => code && code !== 'en');
  const language = foreign.length > STRAY_SHARE * examples.length ? foreign[0] : undefined;
  if (options.from === 'default') return readModel(shippedModel(language));
  const textModel = options.textModel ?? (language ? MULTILINGUAL_MINILM : MINILM);
  const design = options.preset
    ? PRESETS[options.preset].design
    : {
        network: USUAL_NETWORK,
        scorers: options.reviewer ? ['bilstm', 'reranker'] : ['bilstm'],
        decoder: {
          calibrationScale: CALIBRATION_SCALE[options.reviewer ? 'reranked' : 'alone'],
        },
      };
  return {
    ...design,
    preset: options.preset,
    // Widths are known once the encoders have run.
    encoders: newEncoders(options).map((name) => ({ name, width: 0 })),
    textModel: lastingName(textModel),
    reranker: options.reviewer
      ? {
          textModel: lastingName(options.reviewer),
          candidatesPerHour: CANDIDATES_PER_CHAPTER * paceOf(examples),
        }
      : undefined,
    network: { ...design.network, fusion: options.fusion ?? 'early' },
    weights,
  };
}

function withPace(model: Model, chaptersPerHour: number): Model {
  const { decoder, ranker } = model;
  return {
    ...model,
    decoder: { ...decoder, chaptersPerHour },
    ranker: ranker && { ...ranker, chaptersPerHour },
  };
}

function checkOptions(options: TrainOptions): void {
  const { from, encoders = [], fusion, textModel, reviewer, preset, weights } = options;
  if (from && (encoders.length > 0 || fusion || textModel || reviewer || preset || weights)) {
    throw new SegueError(
      'usage',
      'An adapted model keeps its encoders, weights, preset, fusion, text model and reviewer; leave those out.',
    );
  }
  if (from && (options.pairs !== undefined || options.frozenLayers !== undefined))
    throw new SegueError('usage', 'Adapting trains no encoder; leave out --pairs and --frozen-layers.');
  if (new Set(encoders).size < encoders.length) throw new SegueError('usage', 'Name each encoder only once.');
  encoders.forEach(encoderNamed);
  if (preset && !Object.hasOwn(PRESETS, preset))
    throw new SegueError(
      'usage',
      `There is no preset named "${preset}"; choose ${Object.keys(PRESETS).join(' or ')}.`,
    );
  if (reviewer && preset)
    throw new SegueError('usage', "A paper's model has no reviewer; leave one of the two out.");
  if (options.trials && !preset)
    throw new SegueError('usage', 'A search starts from a preset; add --preset.');
  const unused = Object.keys(weights ?? {}).find((name) => !newEncoders(options).includes(name));
  if (unused)
    throw new SegueError('usage', `There are weights for ${unused}; name it among the encoders too.`);
}

/**
 * Trains a model on the labelled episodes under `folders`, and writes it to `options.output`. The same
 * call after an interruption goes on from the last checkpoint.
 */
export async function train(folders: readonly string[], options: TrainOptions): Promise<TrainResult> {
  checkOptions(options);
  const { output, seed = 1, epochs, pairs, frozenLayers, trials, signal, onProgress } = options;
  const warnings: Warning[] = [];
  const task: Task = { signal, onProgress, onWarning: (warning) => warnings.push(warning) };
  const context = new PipelineContext(options);
  const adapted = options.from && options.from !== 'default' ? await readModel(options.from) : undefined;
  const names = adapted?.encoders.map(({ name }) => name) ?? newEncoders(options);
  const given: Weights = adapted
    ? new Map()
    : await readEncoderWeights(names, options.weights, context.runtime, task);
  const design: Partial<Design> | undefined = adapted ?? (options.preset && PRESETS[options.preset].design);
  const wordTimes = design?.unit === 'word';
  const examples = await readExamples(folders, context.transcriber, task, names, {
    encoding: options.encoding,
    wordTimes,
    perShow: options.perShow,
  }).finally(() => context.transcriber.dispose());
  const split = splitExamples(examples, seed, options.holdOut);
  const inUnits = (episodes: Example[]): Example[] => (wordTimes ? episodes.map(asWords) : episodes);
  const [training, validation] = [inUnits(split.training), inUnits(split.validation)];
  const start = adapted ?? (await startingModel(options, examples, given));

  const checkpoints = `${output}.checkpoints`;
  const data = digest(training.map(({ transcript, boundaries }) => JSON.stringify([transcript, boundaries])));
  const checkpoint = (name: string, ...settings: unknown[]): string => {
    const key = digest([
      data,
      start.textModel,
      digestWeights(start.weights),
      JSON.stringify([seed, ...settings]),
    ]);
    return join(checkpoints, `${name}-${key}.safetensors`);
  };
  const config = { training, validation, seed, checkpoint, epochs, pairs, frozenLayers, trials };
  const score = async (model: Model): Promise<number | undefined> =>
    validation.length
      ? withEncoders(context, model, task, (encoders, quiet) =>
          assess(model, encoders, split.validation, quiet),
        )
      : undefined;

  const f1Before = options.from ? await score(start) : undefined;
  const learned = await runStages(start, context, config, task);
  const model = withJingles(
    start.preset ? learned : withPace(learned, paceOf(split.training)),
    split.training,
  );
  await writeModel(output, model);
  const f1 = await score(model);
  await rm(checkpoints, { recursive: true, force: true });
  return { trainedOn: training.length, heldOut: validation.length, f1, f1Before, warnings };
}

// Fine-tunes a pretrained T5 to write the makers' titles.
import { Random } from '../../src/core/random.ts';
import { runningTotals } from '../../src/core/statistics.ts';
import type { Task } from '../../src/core/task.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { digest } from '../../src/files/digest.ts';
import { newAdapters } from '../../src/nn/adapters.ts';
import { fit, meanLoss, triangular } from '../../src/nn/fit.ts';
import { linear } from '../../src/nn/layers.ts';
import { crossEntropy, oneHot } from '../../src/nn/losses.ts';
import type { Batch, Objective } from '../../src/nn/optimiser.ts';
import type { Runtime } from '../../src/nn/runtime.ts';
import type { Safetensors } from '../../src/nn/safetensors.ts';
import { Scope } from '../../src/nn/scope.ts';
import { padRows, Tokeniser } from '../../src/nn/tokeniser.ts';
import { ADAPTERS_FORMAT } from '../../src/titles/generator/generator.ts';
import { END, offsetsInOrder, paddingMask, START, T5, type T5Config } from '../../src/titles/generator/t5.ts';

/** What the generator reads of a chapter, and what it should write. */
export interface Pair {
  show: string;
  prompt: string;
  title: string;
}

interface Recipe {
  /** A T5 v1.1 model: a folder, or a name on Hugging Face. */
  base: string;
  epochs: number;
  rate: number;
  rank: number;
  /** Pairs in a step. */
  batch: number;
  /** How much of a prompt is read. */
  tokens: number;
  /** The share of each label that is spread over the whole vocabulary. */
  smoothing: number;
  dropout: number;
}

interface AdapterTraining {
  recipe: Recipe;
  pairs: readonly Pair[];
  heldOut: readonly Pair[];
  /** A checkpoint's path is this and a digest of the pairs and the recipe. */
  checkpointStem?: string;
  /** Called after each epoch, with the mean loss for a held-out token. */
  onLoss?(loss: number): void;
}

const TITLE_TOKENS = 24;
const MOST_HELD_OUT = 1024;
/** A show is drawn in proportion to this power of its size, so that no large show's style prevails. */
const SHOW_BALANCE = 0.5;

/** Teacher forcing: each token of a title is predicted from the makers' own tokens before it. */
export function titleLoss(config: T5Config, smoothing: number): Objective {
  return (scope) => {
    const { graph } = scope.network;
    const t5 = new T5(scope, config);
    const mask = paddingMask(graph.input('present', 'float32', ['batch', 'length']));
    const source = t5.encode(graph.input('prompts', 'int32', ['batch', 'length']), mask);
    const ids = graph.input('before', 'int32', ['batch', 'title']);
    const { states } = t5.decode({ ids, offsets: offsetsInOrder(ids) }, source, mask);
    const labels = graph.input('labels', 'int32', ['batch', 'title']).reshape([0, 0, 1]);
    const counted = graph.input('counted', 'float32', ['batch', 'title']).reshape([0, 0, 1]);
    const targets = oneHot(labels, config.vocab_size, smoothing).mul(counted);
    // In 8 bits, the gradients of all the unlikely tokens would round to nothing.
    const head = new Scope({ ...scope.network, precision: 'float32' }).at('lm_head');
    return crossEntropy(linear(states, head), targets);
  };
}

/** The inputs of `titleLoss`, from token ids. */
export function toBatch(examples: readonly { prompt: number[]; title: number[] }[]): Batch {
  const pad = (rowOf: (example: (typeof examples)[number]) => number[]) =>
    padRows(examples.map(rowOf), START);
  const prompts = pad(({ prompt }) => [...prompt, END]);
  const labels = pad(({ title }) => [...title, END]);
  const before = pad(({ title }) => [START, ...title]).ids;
  return {
    prompts: prompts.ids,
    present: prompts.present,
    before,
    labels: labels.ids,
    counted: labels.present,
  };
}

/** Deals each show's pairs out in a shuffled order, again and again, so that none repeats before it must. */
function schedule(pairs: readonly Pair[], count: number, random: Random): Pair[] {
  const shows = [...groupByShow(pairs).values()];
  const totals = runningTotals(shows.map(({ length }) => length ** SHOW_BALANCE));
  const decks = shows.map((): Pair[] => []);
  return Array.from({ length: count }, () => {
    const show = random.weighted(totals);
    if (decks[show]!.length === 0) decks[show] = random.shuffled(shows[show]!);
    return decks[show]!.pop()!;
  });
}

/** Low-rank adapters for every matrix in the model's layers, with what is needed to use them. */
export async function trainAdapters(
  training: AdapterTraining,
  runtime: Runtime,
  task: Task,
): Promise<Safetensors> {
  const { recipe, pairs, checkpointStem, onLoss } = training;
  const { base, epochs, rank, batch, tokens } = recipe;
  const config = await runtime.json<T5Config>(base, 'config.json', task);
  const tokeniser = await Tokeniser.load(runtime, base, task);
  const pretrained = await runtime.weights(base, task);
  const layers = [...pretrained.keys()].flatMap(
    (name) => name.match(/^.+\.(?:[qkvo]|wi_\d|wo)(?=\.weight)/) ?? [],
  );
  const adapters = newAdapters(pretrained, layers, rank, new Random(1));
  const weights = new Map([...pretrained, ...adapters]);

  const batchOf = (list: readonly Pair[], index: number): Batch =>
    toBatch(
      list.slice(index * batch, (index + 1) * batch).map(({ prompt, title }) => ({
        prompt: tokeniser.tokenise(prompt).slice(0, tokens - 1),
        title: tokeniser.tokenise(title).slice(0, TITLE_TOKENS),
      })),
    );
  const steps = Math.ceil((epochs * pairs.length) / batch);
  const order = schedule(pairs, steps * batch, new Random(2));
  const checked = new Random(3).shuffled(training.heldOut).slice(0, MOST_HELD_OUT);
  const heldOut = Array.from({ length: Math.ceil(checked.length / batch) }, (_, index) =>
    batchOf(checked, index),
  );
  const validate = async (learned: typeof adapters): Promise<number> => {
    const loss = await meanLoss(titleLoss(config, 0), new Map([...weights, ...learned]), heldOut, runtime);
    onLoss?.(loss);
    // Titles go on improving after the loss has turned, so the last weights win.
    return 0;
  };

  const { learned } = await fit(
    {
      subject: 'titles',
      objective: titleLoss({ ...config, dropout_rate: recipe.dropout }, recipe.smoothing),
      weights,
      learns: (name) => adapters.has(name),
      precision: runtime.precision,
      seed: 1,
      steps,
      rounds: Math.ceil(epochs),
      batch: (_, step) => batchOf(order, step - 1),
      rate: triangular(recipe.rate),
      validate: heldOut.length > 0 ? validate : undefined,
      checkpoint: checkpointStem && `${checkpointStem}.${digest([JSON.stringify([recipe, pairs])])}`,
    },
    runtime,
    task,
  );
  return { weights: learned, metadata: { format: ADAPTERS_FORMAT, base, tokens: String(tokens) } };
}

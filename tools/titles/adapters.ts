// Fine-tunes the language model's adapters to write titles, and to tell a good title from a false one.
import { Random } from '../../src/core/random.ts';
import type { Task } from '../../src/core/task.ts';
import { fit, triangular } from '../../src/nn/fit.ts';
import { gatherRows, linear } from '../../src/nn/layers.ts';
import { binaryCrossEntropy, crossEntropy, oneHot } from '../../src/nn/losses.ts';
import type { Batch, Objective } from '../../src/nn/optimiser.ts';
import type { Runtime } from '../../src/nn/runtime.ts';
import { Scope } from '../../src/nn/scope.ts';
import { floats, int32s, type Weights } from '../../src/nn/tensor.ts';
import { declarePast, KeyValueCache } from '../../src/titles/writer/cache.ts';
import type { ChatFormat } from '../../src/titles/writer/chat.ts';
import {
  decoderLayers,
  embedTokens,
  finalStates,
  type LlamaConfig,
  layersOf,
  nextTokenLogits,
} from '../../src/titles/writer/llama.ts';
import { inSequence, type NewToken, tokenInputs } from '../../src/titles/writer/tokens.ts';
import type { PromptReader } from './prompt-store.ts';

/** A title in answer to a prompt, and what is to be learned from it. */
export interface Answer {
  /** With the token that ends it. */
  ids: number[];
  /** How much writing it counts. */
  weight: number;
  /** Whether it is publishable, and whether it is true, where it was graded. */
  verdict?: [publishable: number, isTrue: number];
}

export interface TitledPrompt {
  prompt: number[];
  answers: Answer[];
}

/** How much grading counts, against writing. */
const GRADING_WEIGHT = 1;
/** A step takes prompts until it has this many of either. */
const STEP = { prompts: 16, tokens: 360 };
/** Prompts are sorted by their answers' length within groups of this many, so that little of a step is padding. */
const SORTED_GROUP = 256;

export function titleLoss(config: LlamaConfig): Objective {
  return (scope) => {
    const { graph } = scope.network;
    const { layers } = decoderLayers(
      embedTokens(scope),
      scope,
      config,
      declarePast(graph, config, layersOf(config), 'float32'),
    );
    const rows = finalStates(layers.at(-1)!, scope, config).reshape([-1, config.hidden_size]);
    const column = (name: string, type: 'int32' | 'float32', width = 1) =>
      graph.input(name, type, [name, width]);
    const states = (name: string) => gatherRows(rows, graph.input(name, 'int32', [name]));
    // In 8 bits, the gradients of all the unlikely tokens would round to nothing.
    const exact = new Scope({ ...scope.network, precision: 'float32' });
    const targets = oneHot(column('labels', 'int32'), config.vocab_size).mul(
      column('labelWeights', 'float32'),
    );
    const writing = crossEntropy(nextTokenLogits(states('writing'), exact), targets);
    const verdicts = linear(states('grading'), exact.at('verdict'), [config.hidden_size, 2]);
    const grading = binaryCrossEntropy(
      verdicts,
      column('verdicts', 'float32', 2),
      column('verdictWeights', 'float32', 2),
    );
    return writing.add(grading.mul(graph.input('gradingWeight', 'float32', [])));
  };
}

/** The cue and the answers as a tree, in which answers that open alike share their tokens. */
function asTree({ prompt, answers }: TitledPrompt, cue: readonly number[], capacity: number) {
  const tokens = inSequence(cue, prompt.length, capacity);
  const children = new Map<string, number>();
  const paths = answers.map(({ ids }) => {
    const path = [cue.length - 1];
    for (const id of ids.slice(0, -1)) {
      const parent = path.at(-1)!;
      const { position, slots } = tokens[parent]!;
      const token: NewToken = {
        id,
        position: position + 1,
        prompt: prompt.length,
        slots: [...slots, capacity + parent],
      };
      if (!children.has(`${parent} ${id}`)) children.set(`${parent} ${id}`, tokens.push(token) - 1);
      path.push(children.get(`${parent} ${id}`)!);
    }
    return path;
  });
  return { tokens, paths };
}

/** Makes the inputs of `titleLoss`. A batch lasts only until the next is made. */
export function batchMaker(config: LlamaConfig, { cue, end }: ChatFormat, read: PromptReader) {
  let cache: KeyValueCache | undefined;
  return async (examples: readonly TitledPrompt[]): Promise<Batch> => {
    const capacity = Math.max(...examples.map(({ prompt }) => prompt.length));
    cache = new KeyValueCache(
      config,
      { storage: 'float32', layers: config.num_hidden_layers, texts: examples.length, capacity },
      cache,
    );
    for (const [text, { prompt }] of examples.entries()) cache.write(await read(prompt), text, 0);

    const trees = examples.map((example) => asTree(example, cue, capacity));
    const width = Math.max(...trees.map(({ tokens }) => tokens.length));
    const padding: NewToken = { id: end, position: 0, prompt: 0, slots: [] };
    const answers = examples.flatMap(({ answers: own }, text) =>
      own.map((answer, place) => ({
        ...answer,
        rows: trees[text]!.paths[place]!.map((at) => text * width + at),
      })),
    );
    const written = answers.filter(({ weight }) => weight > 0);
    const graded = answers.filter(({ verdict }) => verdict);
    // The mean over no grades would be undefined, so one stands in, and counts for nothing.
    const judged = graded.length > 0 ? graded : answers.slice(0, 1);
    const labels = written.flatMap(({ ids }) => ids);
    return {
      ...tokenInputs(
        trees.map(({ tokens }) => [...tokens, ...Array(width - tokens.length).fill(padding)]),
        capacity,
      ),
      ...cache.inputs,
      writing: int32s(written.flatMap(({ rows }) => rows)),
      labels: int32s(labels, [labels.length, 1]),
      labelWeights: floats(
        written.flatMap(({ ids, weight }) => ids.map(() => weight)),
        [labels.length, 1],
      ),
      grading: int32s(judged.map(({ rows }) => rows.at(-1)!)),
      verdicts: floats(
        judged.flatMap(({ verdict = [0, 0] }) => verdict),
        [judged.length, 2],
      ),
      verdictWeights: floats(
        judged.flatMap(() => [1, 1]),
        [judged.length, 2],
      ),
      gradingWeight: floats([graded.length > 0 ? GRADING_WEIGHT : 0], []),
    };
  };
}

/** One pass over the examples, as steps. */
function dealSteps(
  examples: readonly TitledPrompt[],
  cue: readonly number[],
  random: Random,
): TitledPrompt[][] {
  const sized = random
    .shuffled(examples)
    .map((example) => ({ example, size: asTree(example, cue, 0).tokens.length }));
  const steps: TitledPrompt[][] = [];
  for (let first = 0; first < sized.length; first += SORTED_GROUP) {
    const group = sized.slice(first, first + SORTED_GROUP).sort((left, right) => right.size - left.size);
    while (group.length > 0) {
      const count = Math.min(STEP.prompts, Math.ceil(STEP.tokens / group[0]!.size));
      steps.push(group.splice(0, count).map(({ example }) => example));
    }
  }
  return random.shuffled(steps);
}

export interface AdapterTraining {
  config: LlamaConfig;
  chat: ChatFormat;
  read: PromptReader;
  pretrained: Weights;
  /** Where the adapters start. */
  adapters: Weights;
  /** The examples of each pass. */
  epochs: readonly TitledPrompt[][];
  rate: number;
  checkpoint?: string;
}

/** The adapters, and the `verdict` layer that reads a title's last state. */
export async function trainAdapters(
  training: AdapterTraining,
  runtime: Runtime,
  task: Task,
): Promise<Weights> {
  const { config, chat, read, pretrained, adapters, epochs, rate, checkpoint } = training;
  const random = new Random(1);
  const steps = epochs.flatMap((examples) => dealSteps(examples, chat.cue, random));
  const makeBatch = batchMaker(config, chat, read);
  const { learned } = await fit(
    {
      subject: 'titles',
      objective: titleLoss(config),
      weights: new Map([...pretrained, ...adapters]),
      learns: (name) => !pretrained.has(name),
      precision: runtime.precision,
      seed: 1,
      steps: steps.length,
      rounds: 4,
      batch: (_, step) => makeBatch(steps[step - 1]!),
      rate: triangular(rate),
      checkpoint,
    },
    runtime,
    task,
  );
  return learned;
}

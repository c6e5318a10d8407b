import type { Task } from '../../core/task.ts';
import { Graph } from '../../nn/graph.ts';
import type { Runtime } from '../../nn/runtime.ts';
import { type Precision, Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { type AnyTensor, floats, int32s, int64s, type Tensor, type Weights, zeros } from '../../nn/tensor.ts';
import { Tokeniser } from '../../nn/tokeniser.ts';
import { declarePast, KeyValueCache } from './cache.ts';
import { type LlamaConfig, linearLayers, llama, nextTokenLogits, UNSEEN } from './llama.ts';

/** How many of the likeliest next tokens come back. */
const CHOICES = 8;
/** States this far up the layers show best whether a reply is true. The last ones serve the next token. */
const MIDDLE = 9 / 16;

/** A token to read, and which others it attends to besides itself. */
export interface NewToken {
  id: number;
  position: number;
  /** It sees the cache's first `prompt` slots. */
  prompt: number;
  /** Further slots that it sees. Those from the cache's capacity on are the tokens that are read with it. */
  slots: readonly number[];
}

/** What follows each of the tokens that were scored, as [texts, tokens, …]. */
export interface Prediction {
  states: Tensor;
  middleStates: Tensor;
  choices: Tensor<'int32'>;
  logProbabilities: Tensor;
  /** What the new tokens add to a `KeyValueCache`. */
  added: Tensor[];
}

/** Gives a prompt's keys and values. */
export type PromptReader = (ids: readonly number[]) => Promise<Tensor[]>;

type Outputs = Omit<Prediction, 'added'> & Record<string, Tensor>;

/** Tokens that follow each other, after a prompt of `prompt` tokens in a cache with this `capacity`. */
export function inSequence(ids: readonly number[], prompt: number, capacity: number): NewToken[] {
  const slots = ids.map((_, index) => capacity + index);
  return ids.map((id, index) => ({ id, position: prompt + index, prompt, slots: slots.slice(0, index) }));
}

/** The inputs of `llama`, from as many new tokens for each text. */
export function tokenInputs(texts: readonly NewToken[][], cache: KeyValueCache): Record<string, AnyTensor> {
  const dims = [texts.length, texts[0]!.length];
  const tokens = texts.flat();
  const seen = cache.capacity + dims[1]!;
  const mask = new Float32Array(tokens.length * seen).fill(UNSEEN);
  tokens.forEach(({ prompt, slots }, index) => {
    mask.fill(0, index * seen, index * seen + prompt);
    for (const slot of [...slots, cache.capacity + (index % dims[1]!)]) mask[index * seen + slot] = 0;
  });
  return {
    ...cache.inputs,
    ids: int32s(
      tokens.map(({ id }) => id),
      dims,
    ),
    positions: int32s(
      tokens.map(({ position }) => position),
      dims,
    ),
    mask: floats(mask, [dims[0]!, 1, dims[1]!, seen]),
  };
}

function adapterNames(config: LlamaConfig): string[] {
  return linearLayers(config).flatMap((layer) => [`${layer}.down`, `${layer}.up`]);
}

function buildGraph(weights: Weights, config: LlamaConfig, precision: Precision): Graph {
  const graph = new Graph();
  const scope = new Scope({ graph, weights, precision, supplied: new Set(adapterNames(config)) });
  const { states, layers, added } = llama(scope, config, declarePast(graph, config));
  const range = [graph.input('firstScored', 'int64', [1]), [Number.MAX_SAFE_INTEGER], [1]];
  const scored = states.op('Slice', range);
  const logProbabilities = nextTokenLogits(scored, scope).op('LogSoftmax');
  const [best, choices] = graph.multiOp('TopK', [logProbabilities, [CHOICES]], 2);
  graph.output('states', scored);
  graph.output('middleStates', layers[Math.ceil(MIDDLE * layers.length) - 1]!.op('Slice', range));
  graph.output('logProbabilities', best!);
  graph.output('choices', choices!.cast('int32'));
  for (const [index, part] of added.flatMap(({ keys, values }) => [keys, values]).entries())
    graph.output(`added.${index}`, part);
  return graph;
}

/**
 * A pretrained language model whose adapters act only on its reply. The prompt is read as pretrained, so
 * training reads each prompt once, and one reading serves any number of replies.
 */
export class LanguageModel {
  readonly config: LlamaConfig;
  readonly tokeniser: Tokeniser;
  readonly #session: Session<Outputs>;

  private constructor(config: LlamaConfig, tokeniser: Tokeniser, session: Session<Outputs>) {
    this.config = config;
    this.tokeniser = tokeniser;
    this.#session = session;
  }

  static async load(runtime: Runtime, name: string, task: Task): Promise<LanguageModel> {
    const { precision } = runtime;
    const config = await runtime.json<LlamaConfig>(name, 'config.json', task);
    const tokeniser = await Tokeniser.load(runtime, name, task);
    const session = await runtime.prepare<Outputs>(name, `language model 2m ${precision}`, async () =>
      buildGraph(await runtime.weights(name, task), config, precision),
    );
    return new LanguageModel(config, tokeniser, session);
  }

  /** A prompt's keys and values. `adapters` gives only the layers' sizes: at rank 0, each adds one column of zeros. */
  async readPrompt(ids: readonly number[], adapters: Weights): Promise<Tensor[]> {
    const none: Weights = new Map(
      [...adapters].map(([name, { dims }]) => [name, zeros(name.endsWith('.up') ? [1, 0] : [0, dims[1]!])]),
    );
    const cache = new KeyValueCache(this.config, 1, 0);
    return (await this.predict([inSequence(ids, 0, 0)], cache, none, ids.length - 1)).added;
  }

  /** Reads new tokens for each text in the cache, and predicts what follows those from `firstScored` on. */
  async predict(
    texts: readonly NewToken[][],
    cache: KeyValueCache,
    adapters: Weights,
    firstScored = 0,
  ): Promise<Prediction> {
    const outputs = await this.#session.run({
      ...tokenInputs(texts, cache),
      ...Object.fromEntries(adapters),
      firstScored: int64s([firstScored]),
    });
    return { ...outputs, added: cache.parts.map((_, index) => outputs[`added.${index}`]!) };
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}

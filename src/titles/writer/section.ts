// A run of the language model's layers, with their weights, adapters, keys and values.
import { Graph } from '../../nn/graph.ts';
import { release } from '../../nn/release.ts';
import { type Precision, Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { type AnyTensor, type Tensor, type Weights, zeros } from '../../nn/tensor.ts';
import { declarePast, KeyValueCache, type Room, type Storage } from './cache.ts';
import {
  decoderLayers,
  embedTokens,
  finalStates,
  type LlamaConfig,
  linearLayers,
  nextTokenLogits,
} from './llama.ts';

/** How many of the likeliest next tokens come back. */
const CHOICES = 8;
/** States this far up the layers show best whether a reply is true. The last ones serve the next token. */
const MIDDLE = 9 / 16;

/** What follows each of the tokens that were scored, as [texts, tokens, …]. */
export interface Prediction {
  states: Tensor;
  middleStates: Tensor;
  choices: Tensor<'int32'>;
  logProbabilities: Tensor;
}

/** Where new tokens' keys and values go: in which cache, and from which text and slot on. */
interface Place {
  cache: number;
  text: number;
  slot: number;
}

export type Reservation = Pick<Room, 'texts' | 'capacity'> & { cache: number };

/** One reading of new tokens. */
export interface Pass {
  /** Those of `tokenInputs`, `firstScored`, and the `hidden` states that the section below gave. */
  inputs: Record<string, AnyTensor>;
  /** A prompt has no past, and is read without adapters. */
  isPrompt: boolean;
  /** Without one, the keys and values come back as `added`. */
  place?: Place;
}

/** The last section gives a prediction, and any other its `hidden` states. */
export type Result = Prediction & { hidden: Tensor; added: Tensor<Storage>[] };

/** Beside 8-bit arithmetic, 16-bit keys and values lose next to nothing, and take half of the memory. */
function storageFor(precision: Precision): Storage {
  return precision === 'int8' ? 'float16' : 'float32';
}

export function adapterNames(layers: readonly number[]): string[] {
  return linearLayers(layers).flatMap((layer) => [`${layer}.down`, `${layer}.up`]);
}

export function sectionGraph(
  weights: Weights,
  config: LlamaConfig,
  layers: readonly number[],
  precision: Precision,
): Graph {
  const graph = new Graph();
  const scope = new Scope({ graph, weights, precision, supplied: new Set(adapterNames(layers)) });
  const below = layers[0] === 0 ? embedTokens(scope) : graph.input('hidden', 'float32');
  const storage = storageFor(precision);
  const past = declarePast(graph, config, layers, storage);
  const { layers: hidden, added } = decoderLayers(below, scope, config, past);
  for (const [index, part] of added.flatMap(({ keys, values }) => [keys, values]).entries())
    graph.output(`added.${index}`, part.cast(storage));
  if (layers.at(-1)! < config.num_hidden_layers - 1) {
    graph.output('hidden', hidden.at(-1)!);
    return graph;
  }
  const scored = [graph.input('firstScored', 'int64', [1]), [Number.MAX_SAFE_INTEGER], [1]];
  const states = finalStates(hidden.at(-1)!.op('Slice', scored), scope, config);
  const logProbabilities = nextTokenLogits(states, scope).op('LogSoftmax');
  const [best, choices] = graph.multiOp('TopK', [logProbabilities, [CHOICES]], 2);
  const middle = layers.indexOf(Math.ceil(MIDDLE * config.num_hidden_layers) - 1);
  graph.output('states', states);
  graph.output('middleStates', hidden[middle]!.op('Slice', scored));
  graph.output('logProbabilities', best!);
  graph.output('choices', choices!.cast('int32'));
  return graph;
}

/** Adapters of rank 0, each of which adds one column of zeros. */
function noAdapters(config: LlamaConfig, layers: readonly number[]): Weights {
  return new Map(
    linearLayers(layers).flatMap((layer) => [
      [
        `${layer}.down`,
        zeros([0, layer.endsWith('down_proj') ? config.intermediate_size : config.hidden_size]),
      ],
      [`${layer}.up`, zeros([1, 0])],
    ]),
  );
}

export class Section {
  readonly #session: Session;
  readonly #config: LlamaConfig;
  readonly #kept: Pick<Room, 'storage' | 'layers'>;
  readonly #unadapted: Record<string, Tensor>;
  readonly #caches: KeyValueCache[] = [];
  #adapters: Record<string, Tensor>;

  /** `session` runs the `sectionGraph` of these layers. */
  constructor(session: Session, config: LlamaConfig, layers: readonly number[], precision: Precision) {
    this.#session = session;
    this.#config = config;
    this.#kept = { storage: storageFor(precision), layers: layers.length };
    this.#unadapted = this.#adapters = Object.fromEntries(noAdapters(config, layers));
  }

  adapt(adapters: Weights): void {
    this.#adapters = Object.fromEntries(adapters);
  }

  /** Gives a cache new dimensions, and keeps its memory. */
  reserve({ cache, ...room }: Reservation): void {
    this.#caches[cache] = new KeyValueCache(this.#config, { ...room, ...this.#kept }, this.#caches[cache]);
  }

  async read({ inputs, isPrompt, place }: Pass): Promise<Result> {
    const past = isPrompt
      ? new KeyValueCache(this.#config, { ...this.#kept, texts: 1, capacity: 0 })
      : this.#caches[place!.cache]!;
    const outputs = await this.#session.run({
      ...inputs,
      ...past.inputs,
      ...(isPrompt ? this.#unadapted : this.#adapters),
    });
    const added = past.parts.map((_, index) => outputs[`added.${index}`]!);
    if (place) {
      this.#caches[place.cache]!.write(added, place.text, place.slot);
      release(added);
    }
    const rest = Object.entries(outputs).filter(([name]) => !name.startsWith('added.'));
    return { ...Object.fromEntries(rest), added: place ? [] : added } as Result;
  }
}

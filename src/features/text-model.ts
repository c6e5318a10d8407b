import type { Asset } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import type { Runtime } from '../nn/runtime.ts';
import type { Weights } from '../nn/tensor.ts';
import { padRows, type TokenBatch, Tokeniser } from '../nn/tokeniser.ts';
import type { BertConfig } from './bert.ts';

/** On the CPU, a batch is small enough that its states stay in the processor's cache. */
const BATCH_TOKENS = { cpu: 512, gpu: 16_384 };

export function textModelAsset(model: string): Asset {
  return { model, files: ['config.json', 'tokenizer.json'] };
}

/** A pretrained BERT-like model's files, and its way of turning text into tokens. */
export class TextModel {
  readonly name: string;
  readonly config: BertConfig;
  /** The ids that open and close a text: `[CLS]` and `[SEP]`, or their like. */
  readonly opening: number;
  readonly closing: number;
  /** The id that pretraining put in place of a word to guess. */
  readonly hidden: number;
  /** How many tokens to run at once. */
  readonly batchTokens: number;
  readonly #runtime: Runtime;
  readonly #tokeniser: Tokeniser;

  private constructor(runtime: Runtime, name: string, config: BertConfig, tokeniser: Tokeniser) {
    this.#runtime = runtime;
    this.#tokeniser = tokeniser;
    this.name = name;
    this.config = config;
    [this.opening, this.closing] = tokeniser.frame as [number, number];
    this.hidden = tokeniser.idOf('[MASK]') ?? tokeniser.idOf('<mask>')!;
    this.batchTokens = BATCH_TOKENS[runtime.device === 'cpu' ? 'cpu' : 'gpu'];
  }

  static async load(runtime: Runtime, name: string, task: Task): Promise<TextModel> {
    const config = await runtime.json<BertConfig>(name, 'config.json', task);
    return new TextModel(runtime, name, config, await Tokeniser.load(runtime, name, task));
  }

  /** With `layers`, those above so many may be missing. */
  weights(task: Task, layers?: number): Promise<Weights> {
    return this.#runtime.weights(this.name, task, layers);
  }

  /** Ids without the opening and closing ones. */
  tokenise(text: string): number[] {
    return this.#tokeniser.tokenise(text);
  }

  pad(rows: readonly (readonly number[])[]): TokenBatch {
    return padRows(rows, this.config.pad_token_id);
  }
}

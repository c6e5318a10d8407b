import { Tokenizer } from '@huggingface/tokenizers';
import type { Task } from '../core/task.ts';
import type { Runtime } from '../nn/runtime.ts';
import { floats, int32s, type Tensor, type Weights } from '../nn/tensor.ts';
import type { BertConfig } from './bert.ts';

/** Rows of token ids, padded to one length. `present` is 0 on the padding. */
export type TokenBatch = { ids: Tensor<'int32'>; present: Tensor };

/** The package's own declarations don't resolve under Node's module rules. */
interface Tokeniser {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
  token_to_id(token: string): number | undefined;
}

const REMEMBERED_WORDS = 200_000;
/** On the CPU, a batch is small enough that its states stay in the processor's cache. */
const BATCH_TOKENS = { cpu: 512, gpu: 16_384 };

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
  readonly #tokenizer: Tokeniser;
  readonly #words = new Map<string, number[]>();

  private constructor(runtime: Runtime, name: string, config: BertConfig, tokenizer: Tokeniser) {
    this.#runtime = runtime;
    this.#tokenizer = tokenizer;
    this.name = name;
    this.config = config;
    [this.opening, this.closing] = tokenizer.encode('').ids as [number, number];
    this.hidden = tokenizer.token_to_id('[MASK]') ?? tokenizer.token_to_id('<mask>')!;
    this.batchTokens = BATCH_TOKENS[runtime.device === 'cpu' ? 'cpu' : 'gpu'];
  }

  static async load(runtime: Runtime, name: string, task: Task): Promise<TextModel> {
    const config = await runtime.json<BertConfig>(name, 'config.json', task);
    const tokenizer = await runtime.json<object>(name, 'tokenizer.json', task);
    return new TextModel(runtime, name, config, new Tokenizer(tokenizer, {}));
  }

  weights(task: Task): Promise<Weights> {
    return this.#runtime.weights(this.name, task);
  }

  /** Ids without the opening and closing ones. Speech repeats its words, so each is looked up once. */
  tokenise(text: string): number[] {
    if (this.#words.size > REMEMBERED_WORDS) this.#words.clear();
    return (text.match(/\s?\S+/g) ?? []).flatMap((word) => {
      let ids = this.#words.get(word);
      if (!ids) {
        ids = this.#tokenizer.encode(word, { add_special_tokens: false }).ids;
        this.#words.set(word, ids);
      }
      return ids;
    });
  }

  pad(rows: readonly (readonly number[])[]): TokenBatch {
    const length = Math.max(...rows.map((ids) => ids.length));
    const ids = new Int32Array(rows.length * length).fill(this.config.pad_token_id);
    const present = new Float32Array(ids.length);
    rows.forEach((tokens, index) => {
      ids.set(tokens, index * length);
      present.fill(1, index * length, index * length + tokens.length);
    });
    return { ids: int32s(ids, [rows.length, length]), present: floats(present, [rows.length, length]) };
  }
}

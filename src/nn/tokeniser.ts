import { Tokenizer } from '@huggingface/tokenizers';
import type { Task } from '../core/task.ts';
import type { Runtime } from './runtime.ts';
import { floats, int32s, type Tensor } from './tensor.ts';

/** Rows of token ids, padded to one length. `present` is 0 on the padding. */
export type TokenBatch = { ids: Tensor<'int32'>; present: Tensor };

/** The package's own declarations don't resolve under Node's module rules. */
interface Splitter {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
  decode(ids: number[], options: { clean_up_tokenization_spaces: boolean }): string;
  token_to_id(token: string): number | undefined;
}

const REMEMBERED_WORDS = 200_000;

/** A pretrained model's way of turning text into token ids. */
export class Tokeniser {
  readonly #splitter: Splitter;
  readonly #words = new Map<string, number[]>();

  private constructor(splitter: Splitter) {
    this.#splitter = splitter;
  }

  static async load(runtime: Runtime, model: string, task: Task): Promise<Tokeniser> {
    return new Tokeniser(new Tokenizer(await runtime.json<object>(model, 'tokenizer.json', task), {}));
  }

  /** The ids that the model puts around every text. */
  get frame(): number[] {
    return this.#splitter.encode('').ids;
  }

  idOf(token: string): number | undefined {
    return this.#splitter.token_to_id(token);
  }

  textOf(ids: number[]): string {
    return ids.length > 0 ? this.#splitter.decode(ids, { clean_up_tokenization_spaces: false }) : '';
  }

  /** Ids without the frame. Speech repeats its words, so each is looked up once. */
  tokenise(text: string): number[] {
    if (this.#words.size > REMEMBERED_WORDS) this.#words.clear();
    return (text.match(/\s?\S+/g) ?? []).flatMap((word) => {
      let ids = this.#words.get(word);
      if (!ids) {
        ids = this.#splitter.encode(word, { add_special_tokens: false }).ids;
        this.#words.set(word, ids);
      }
      return ids;
    });
  }
}

export function padRows(rows: readonly (readonly number[])[], padding: number): TokenBatch {
  const length = Math.max(...rows.map((ids) => ids.length));
  const ids = new Int32Array(rows.length * length).fill(padding);
  const present = new Float32Array(ids.length);
  rows.forEach((tokens, index) => {
    ids.set(tokens, index * length);
    present.fill(1, index * length, index * length + tokens.length);
  });
  return { ids: int32s(ids, [rows.length, length]), present: floats(present, [rows.length, length]) };
}

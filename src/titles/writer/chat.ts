// A title as one turn of a chat, in the markup that SmolLM2 was tuned on.
import type { Tokeniser } from '../../nn/tokeniser.ts';

/** What the writer reads of a chapter. */
export interface Excerpt {
  text: string;
  keywords: string[];
}

const INSTRUCTION = 'Write a short title for this chapter of a podcast.';
const MOST_TOKENS = { text: 400, keywords: 64 };

export class ChatFormat {
  /** The opening of the reply, which the title follows. */
  readonly cue: number[];
  /** The token that ends a turn. */
  readonly end: number;
  readonly #start: number;
  readonly #tokeniser: Tokeniser;

  constructor(tokeniser: Tokeniser) {
    this.#tokeniser = tokeniser;
    this.#start = tokeniser.idOf('<|im_start|>')!;
    this.end = tokeniser.idOf('<|im_end|>')!;
    this.cue = this.#ids('assistant\nTitle:');
  }

  prompt({ text, keywords }: Excerpt): number[] {
    return [
      this.#start,
      ...this.#ids(`user\n${INSTRUCTION}\n${text}`).slice(0, MOST_TOKENS.text),
      ...this.#ids(`\nKeywords: ${keywords.join(', ')}.`).slice(0, MOST_TOKENS.keywords),
      this.end,
      ...this.#tokeniser.tokenise('\n<|im_start|>'),
    ];
  }

  /** The tokens that follow the cue. */
  reply(title: string): number[] {
    return [...this.#ids(` ${title}`), this.end];
  }

  title(ids: number[]): string {
    return this.#tokeniser.textOf(ids).trim();
  }

  /** What was said stays text, even where it spells the chat's markup. */
  #ids(text: string): number[] {
    return this.#tokeniser.tokenise(text).filter((id) => id !== this.#start && id !== this.end);
  }
}

import { Tokenizer } from '@huggingface/tokenizers';
import type { Task } from '../../core/task.ts';
import type { Runtime } from '../../nn/runtime.ts';

/** Turns token ids into text. Half of a character comes out as U+FFFD. */
export type Spell = (ids: number[]) => string;

export interface Vocabulary {
  spell: Spell;
  tokenise(text: string): number[];
  /** Whether a word, in just that case, is frequent enough to have a token of its own. */
  isCommon(word: string): boolean;
}

interface TokeniserJson {
  model: { merges: unknown[] };
}

const PLAIN = { add_special_tokens: false };

/**
 * Only hints need the rules that merge letters into tokens, so those wait as one string. As 250,000 objects,
 * they would be traced in each of the collections that the audio's buffers set off.
 */
function toVocabulary(file: TokeniserJson): Vocabulary {
  const merges = JSON.stringify(file.model.merges.splice(0));
  const withModel = (changes: object): Tokenizer =>
    new Tokenizer({ ...file, model: { ...file.model, ...changes } }, {});
  const wholeTokens = withModel({ ignore_merges: true });
  let merging: Tokenizer | undefined;
  return {
    spell: (ids) => wholeTokens.decode(ids, { clean_up_tokenization_spaces: false }),
    tokenise(text) {
      merging ??= withModel({ merges: JSON.parse(merges) });
      return merging.encode(text, PLAIN).ids;
    },
    isCommon: (word) => wholeTokens.encode(` ${word}`, PLAIN).ids.length === 1,
  };
}

export async function loadVocabulary(runtime: Runtime, name: string, task: Task): Promise<Vocabulary> {
  return toVocabulary(await runtime.json(name, 'tokenizer.json', task));
}

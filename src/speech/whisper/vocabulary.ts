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

export async function loadVocabulary(runtime: Runtime, name: string, task: Task): Promise<Vocabulary> {
  const tokenizer = new Tokenizer(await runtime.json(name, 'tokenizer.json', task), {});
  const tokenise = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
  return {
    spell: (ids) => tokenizer.decode(ids, { clean_up_tokenization_spaces: false }),
    tokenise,
    isCommon: (word) => tokenise(` ${word}`).length === 1,
  };
}

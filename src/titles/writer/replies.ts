import { dot, row, type Weights, withoutPrefix } from '../../nn/tensor.ts';
import { blend } from '../vectors.ts';
import { SEARCH_SLOTS, searchReplies } from './beam-search.ts';
import { KeyValueCache } from './cache.ts';
import { ChatFormat, type Excerpt } from './chat.ts';
import type { Written } from './judge.ts';
import type { LanguageModel, PromptReader } from './language-model.ts';

/** The layer that grades a title from the model's state at its end. All other learned weights are adapters. */
const VERDICT = 'verdict';

const STATE_LENGTH = 2000;

/** Chapters that are searched together. Each step reads all of the model's weights, however few share it. */
export const CHAPTERS_AT_ONCE = 8;

function adaptersIn(learned: Weights): Weights {
  return new Map([...learned].filter(([name]) => !name.startsWith(`${VERDICT}.`)));
}

/** The states' direction, in whole numbers that take little room in the cache. */
function meanOf(states: readonly Float32Array[], width: number): number[] {
  const direction = blend(
    width,
    states.map((state) => [state, 1]),
  );
  return Array.from(direction, (value) => Math.round(STATE_LENGTH * value));
}

/** Makes a function that writes titles for a few excerpts. It keeps its memory for the next few. */
export function replyWriter(
  model: LanguageModel,
  learned: Weights,
  read?: PromptReader,
): (excerpts: readonly Excerpt[]) => Promise<Written[][]> {
  const chat = new ChatFormat(model.tokeniser);
  const adapters = adaptersIn(learned);
  const verdict = withoutPrefix(learned, `${VERDICT}.`);
  const logit = (state: Float32Array, output: number): number =>
    dot(state, row(verdict.get('weight')!, output)) + verdict.get('bias')!.data[output]!;
  let spent: KeyValueCache | undefined;

  return async (excerpts) => {
    const prompts = excerpts.map((excerpt) => chat.prompt(excerpt));
    const lengths = prompts.map(({ length }) => length);
    const capacity = Math.max(...lengths) + chat.cue.length + SEARCH_SLOTS;
    const cache = new KeyValueCache(model.config, prompts.length, capacity, spent);
    spent = cache;
    for (const [text, ids] of prompts.entries())
      cache.write(await (read?.(ids) ?? model.readPrompt(ids, adapters)), text, 0);
    return (await searchReplies(model, adapters, chat, cache, lengths)).map((replies) =>
      replies.map(({ ids, logProbabilities, state, middleStates }) => ({
        text: chat.title(ids),
        logProbabilities,
        verdict: [logit(state, 0), logit(state, 1)],
        meanState: meanOf(middleStates, state.length),
      })),
    );
  };
}

import { deal } from '../../core/group.ts';
import { dot, row, type Weights, withoutPrefix } from '../../nn/tensor.ts';
import { blend } from '../vectors.ts';
import { searchReplies } from './beam-search.ts';
import { ChatFormat, type Excerpt } from './chat.ts';
import type { Written } from './judge.ts';
import { type LanguageModel, SECTIONS } from './language-model.ts';

export type ReplyWriter = (excerpts: readonly Excerpt[]) => Promise<Written[][]>;

const STATE_LENGTH = 2000;

/** About how many chapters are searched together. Each step reads all of the model's weights, and each chapter takes 15 MB. */
const USUAL_GROUP = 6;

/** Deals chapters into even groups, as many for each of the model's sections, so that none of those waits. */
export function inGroups(chapters: readonly Excerpt[]): Excerpt[][] {
  const count = SECTIONS * Math.max(1, Math.round(chapters.length / (SECTIONS * USUAL_GROUP)));
  return deal(chapters, Math.min(count, chapters.length));
}

/** The states' direction, in whole numbers that take little room in the cache. */
function meanOf(states: readonly Float32Array[], width: number): number[] {
  const direction = blend(
    width,
    states.map((state) => [state, 1]),
  );
  return Array.from(direction, (value) => Math.round(STATE_LENGTH * value));
}

/** Tunes the model with what was `learned`, and makes a function that writes titles for a group of excerpts. */
export async function replyWriter(model: LanguageModel, learned: Weights): Promise<ReplyWriter> {
  await model.adapt(learned);
  const chat = new ChatFormat(model.tokeniser);
  const verdict = withoutPrefix(learned, 'verdict.');
  const logit = (state: Float32Array, output: number): number =>
    dot(state, row(verdict.get('weight')!, output)) + verdict.get('bias')!.data[output]!;

  return async (excerpts) => {
    const prompts = excerpts.map((excerpt) => chat.prompt(excerpt));
    return (await searchReplies(model, chat, prompts)).map((replies) =>
      replies.map(({ ids, logProbabilities, state, middleStates }) => ({
        text: chat.title(ids),
        logProbabilities,
        verdict: [logit(state, 0), logit(state, 1)],
        meanState: meanOf(middleStates, state.length),
      })),
    );
  };
}

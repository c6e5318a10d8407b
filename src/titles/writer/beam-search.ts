import type { Tensor } from '../../nn/tensor.ts';
import { best } from '../counts.ts';
import type { ChatFormat } from './chat.ts';
import type { LanguageModel, Texts } from './language-model.ts';
import type { Prediction } from './section.ts';
import { inSequence, type NewToken } from './tokens.ts';

const BEAMS = 6;
const MOST_TOKENS = 16;
/** The search goes on until no beam can displace the best `sought` replies. It finds the others on its way. */
const REPLIES = { sought: 8, kept: 16 };
/** What a beam's second, third and later choices pay each, so that the beams don't all share one opening. */
const SIBLING_PENALTY = 0.35;

/** A whole reply, without the token that ends it. */
export interface Reply {
  ids: number[];
  /** Of each token, and last of the ending. */
  logProbabilities: number[];
  /** The model's state once it has read the reply. */
  state: Float32Array;
  /** Its middle states at each of the reply's tokens. */
  middleStates: Float32Array[];
}

interface Beam extends Omit<Reply, 'state'> {
  score: number;
  /** The cache's slots that hold its cue and the tokens that have been read. */
  slots: number[];
}

interface Search {
  prompt: number;
  beams: Beam[];
  ended: (Reply & { score: number })[];
}

/** Extends each beam by its likeliest tokens. `firstRow` is the first beam's place in the prediction. */
function advance(search: Search, prediction: Prediction, firstRow: number, end: number): void {
  const { states, middleStates, choices, logProbabilities } = prediction;
  const [width, count] = [states.dims[2]!, choices.dims[2]!];
  const extended: Beam[] = [];
  search.beams.forEach((beam, place) => {
    const row = firstRow + place;
    const own = ({ data }: Tensor): Float32Array => data.slice(row * width, (row + 1) * width);
    // A beam without ids has read only the cue.
    const read = beam.ids.length > 0 ? [...beam.middleStates, own(middleStates)] : [];
    for (let rank = 0; rank < count; rank++) {
      const [id, logProbability] = [
        choices.data[row * count + rank]!,
        logProbabilities.data[row * count + rank]!,
      ];
      const next = {
        ...beam,
        middleStates: read,
        logProbabilities: [...beam.logProbabilities, logProbability],
        score: beam.score + logProbability - SIBLING_PENALTY * rank,
      };
      if (id !== end) extended.push({ ...next, ids: [...beam.ids, id] });
      else search.ended.push({ ...next, state: own(states) });
    }
  });
  search.ended = best(search.ended, REPLIES.kept, ({ score }) => score);
  // Scores only fall, so a beam below the last reply sought can't displace it.
  const floor = search.ended[REPLIES.sought - 1]?.score ?? -Infinity;
  search.beams = best(extended, BEAMS, ({ score }) => score).filter(({ score }) => score > floor);
}

/** All beams read their prompt's one copy in the cache, and a mask tells each which later slots are its own. */
async function beamSearch(
  { prompts, capacity, predict }: Texts,
  { cue, end }: ChatFormat,
): Promise<Reply[][]> {
  let free = Math.max(...prompts);
  const slots = cue.map((_, index) => free + index);
  const searches = prompts.map(
    (prompt): Search => ({
      prompt,
      beams: [{ ids: [], logProbabilities: [], middleStates: [], score: 0, slots }],
      ended: [],
    }),
  );
  const read = async (texts: NewToken[][], firstScored: number): Promise<void> => {
    const prediction = await predict(texts, free, firstScored);
    free += texts[0]!.length;
    const scored = prediction.states.dims[1]!;
    for (const [text, search] of searches.entries()) advance(search, prediction, text * scored, end);
  };

  await read(
    prompts.map((prompt) => inSequence(cue, prompt, capacity)),
    cue.length - 1,
  );
  for (let length = 1; length <= MOST_TOKENS; length++) {
    const width = Math.max(...searches.map(({ beams }) => beams.length));
    if (width === 0) break;
    const texts = searches.map(({ prompt, beams }) =>
      Array.from({ length: width }, (_, place): NewToken => {
        const beam = beams[place];
        const seen = beam?.slots ?? [];
        if (beam) beam.slots = [...seen, free + place];
        return { id: beam?.ids.at(-1) ?? end, position: prompt + seen.length, prompt, slots: seen };
      }),
    );
    await read(texts, 0);
  }
  return searches.map(({ ended }) => ended);
}

/** The likeliest replies to each prompt. */
export function searchReplies(
  model: LanguageModel,
  chat: ChatFormat,
  prompts: readonly number[][],
): Promise<Reply[][]> {
  return model.withPrompts(prompts, chat.cue.length + BEAMS * MOST_TOKENS, (texts) =>
    beamSearch(texts, chat),
  );
}

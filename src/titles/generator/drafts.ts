import type { Task } from '../../core/task.ts';
import { dot, row } from '../../nn/tensor.ts';
import type { Draft } from '../choose.ts';
import type { Passage } from '../episode.ts';
import type { Keywords } from '../keywords.ts';
import type { Lexicon } from '../lexicon.ts';
import type { TitleRequest, Written } from '../request.ts';
import { capitalise } from '../tokens.ts';
import { type Speech, writePrompts } from './prompt.ts';
import { topicStems } from './search.ts';
import { Speller } from './spelling.ts';
import { steer } from './steering.ts';
import { isPublishable } from './words.ts';

/** How many of a chapter's best titles are embedded, and can be chosen or offered. */
const SHORTLIST = 12;
/** The generator reads only an excerpt, so a title gains this times its cosine with the whole chapter. */
const CLOSENESS = 5;
/** "The plan" says too little. */
const LONE_WORD = -1;

function toDrafts(titles: readonly Written[], speech: Speech, lexicon: Lexicon): Draft[] {
  const speller = new Speller(speech, lexicon);
  const hinted = new Set(speech.flat().flatMap((token) => (token.hinted ? token.text : [])));
  return titles.map(({ words, marks, score }) => {
    const spelt = speller.spell(words);
    const text = spelt.map((word, index) => word + marks[index]).join(' ');
    const stems = topicStems(words);
    return {
      text: hinted.has(spelt[0]!) ? text : capitalise(text),
      stems,
      score: score + (stems.length > 1 ? 0 : LONE_WORD),
    };
  });
}

/** Each chapter's possible titles in English. */
export async function generateDrafts(
  passages: readonly Passage[],
  keywords: readonly Keywords[],
  lexicon: Lexicon,
  { generator, embed }: TitleRequest,
  task: Task,
): Promise<Draft[][]> {
  const speeches = passages.map(({ lines }) => lines.map(({ tokens }) => tokens));
  const drafts: Draft[][] = [];
  for (const [index, prompt] of writePrompts(speeches, lexicon).entries()) {
    task.signal?.throwIfAborted();
    const speech = speeches[index]!;
    const hasTopic = [...keywords[index]!.keys()].some(isPublishable);
    const titles =
      prompt && hasTopic
        ? await (await generator()).write(prompt, steer(speech, keywords[index]!, lexicon))
        : [];
    const own = toDrafts(titles.slice(0, SHORTLIST), speech, lexicon);
    if (own.length > 0) {
      const vectors = await embed(own.map(({ text }) => text));
      for (const [place, draft] of own.entries())
        draft.score += CLOSENESS * dot(row(vectors, place), passages[index]!.centre);
    }
    drafts.push(own);
    task.onProgress?.({ stage: 'title', done: index + 1, total: speeches.length });
  }
  return drafts;
}

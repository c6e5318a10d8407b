// Titles in languages that the writer doesn't write: phrases picked from the chapter.
import { row } from '../../nn/tensor.ts';
import { merit } from '../assign.ts';
import { best } from '../counts.ts';
import { type Described, judgeDraft, readJudge } from '../judge.ts';
import type { Reading, Titler } from '../titler.ts';
import { findCandidates } from './candidates.ts';
import { describeCandidates } from './evidence.ts';

/** A chapter's keywords follow its drafts, so only the best of some eighty are handed on. */
const DRAFTS = 16;

/** Each wanted chapter's titles, with all that the judge weighs. */
export async function describePicks(reading: Reading, wanted: readonly number[]): Promise<Described[][]> {
  const candidates = wanted.map((index) => findCandidates(reading, index));
  const texts = [...new Set(candidates.flat().flatMap(({ phrases }) => phrases.map(({ text }) => text)))];
  if (texts.length === 0) return wanted.map(() => []);

  const vectors = await reading.embed(texts);
  const pieces = await reading.countPieces(texts);
  const encoded = new Map(texts.map((text, at) => [text, { vector: row(vectors, at), pieces: pieces[at]! }]));
  return wanted.map((index, place) => describeCandidates(candidates[place]!, reading, index, encoded));
}

/** Makes titles of the phrases that a chapter says, in any language, and has a judge weigh them. */
export const picker: Titler = {
  id: 'picker 3',
  assets: [],
  writes: () => true,
  async load() {
    const judge = await readJudge('picker');
    return {
      async draft(reading, wanted) {
        const described = await describePicks(reading, wanted);
        return described.map((titles) =>
          best(
            titles.map((title) => judgeDraft(title, judge)),
            DRAFTS,
            merit,
          ),
        );
      },
    };
  },
};

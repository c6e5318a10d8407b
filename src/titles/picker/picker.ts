// Titles in languages that the writer doesn't write: phrases picked from the chapter.
import { fileURLToPath } from 'node:url';
import { row } from '../../nn/tensor.ts';
import { merit } from '../assign.ts';
import { best } from '../counts.ts';
import { type Described, type Judge, judgeTitle } from '../judge.ts';
import { readModelFile } from '../model.ts';
import type { Reading, Titler } from '../titler.ts';
import { findCandidates } from './candidates.ts';
import { describeCandidates } from './evidence.ts';

export const PICKER_PATH = fileURLToPath(new URL('../../../models/picker.json', import.meta.url));
export const PICKER_FORMAT = 'segue-picker/1';

/** A chapter's keywords follow its drafts, so only the best of some seventy are handed on. */
const DRAFTS = 16;

/** Each wanted chapter's titles, with all that the judge weighs. */
export async function describePicks(reading: Reading, wanted: readonly number[]): Promise<Described[][]> {
  const candidates = wanted.map((index) => findCandidates(reading, index));
  const texts = [...new Set(candidates.flat().flatMap(({ phrases }) => phrases.map(({ text }) => text)))];
  if (texts.length === 0) return wanted.map(() => []);

  const vectors = await reading.embed(texts);
  const places = new Map(texts.map((text, place) => [text, place]));
  return wanted.map((index, place) =>
    describeCandidates(candidates[place]!, reading, index, ({ text }) => row(vectors, places.get(text)!)),
  );
}

/** Makes titles of the phrases that a chapter says, in any language, and has a judge weigh them. */
export const picker: Titler = {
  id: 'picker 2',
  assets: [],
  writes: () => true,
  async load() {
    const { judge } = await readModelFile<{ judge: Judge }>(PICKER_PATH, PICKER_FORMAT);
    return {
      async draft(reading, wanted) {
        const described = await describePicks(reading, wanted);
        return described.map((titles) =>
          best(
            titles.map((title) => judgeTitle(title, judge)),
            DRAFTS,
            merit,
          ),
        );
      },
    };
  },
};

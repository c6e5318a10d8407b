// The evidence by which the writer's replies are judged.
import { mean, sum } from '../../core/statistics.ts';
import { dot, row } from '../../nn/tensor.ts';
import type { Described } from '../judge.ts';
import { englishStem } from '../lexicon.ts';
import type { Reading } from '../titler.ts';
import { isMark, tokenise } from '../tokens.ts';

/** A title, and what the language model made of it as it wrote it. */
export interface Written {
  text: string;
  /** Of each token, and last of the ending. */
  logProbabilities: number[];
  /** Its own logits that the title is publishable, and that it is true. */
  verdict: [publishable: number, isTrue: number];
  /** The direction of its middle states over the title's tokens. */
  meanState: number[];
}

/** In tokens. Words that were said further apart have as little to do with each other. */
const FARTHEST = 200;

/** How near two words were ever said. `one` and `other` are their places, in order. */
function gapBetween(one: readonly number[], other: readonly number[]): number {
  let gap = FARTHEST;
  for (let left = 0, right = 0; left < one.length && right < other.length; ) {
    gap = Math.min(gap, Math.abs(one[left]! - other[right]!) || FARTHEST);
    if (one[left]! < other[right]!) left++;
    else right++;
  }
  return gap;
}

/** What speaks for and against each of a chapter's titles. */
export async function describeTitles(
  titles: readonly Written[],
  { episode: { passages, language, lexicon }, keywords, embed }: Reading,
  index: number,
): Promise<Described[]> {
  if (titles.length === 0) return [];
  const { lines, centre } = passages[index]!;
  const vectors = await embed(titles.map(({ text }) => text));
  const sentences = lines.map(({ tokens }) => tokens.map(({ key }) => englishStem(key)));
  const said = sentences.flat();
  const places = new Map(said.map((stem): [string, number[]] => [stem, []]));
  for (const [at, stem] of said.entries()) places.get(stem)!.push(at);
  const neighbours = sentences.map((stems, at) => new Set([...stems, ...(sentences[at + 1] ?? [])]));
  const pairs = new Set(said.slice(1).map((stem, at) => `${said[at]} ${stem}`));
  const closeness = titles.map((_, place) => dot(row(vectors, place), centre));

  return titles.map(({ text, logProbabilities, verdict, meanState }, place) => {
    const words = tokenise(text).filter((token) => !isMark(token));
    const content = words.flatMap((word, at) => {
      const stem = englishStem(word.key);
      return language.isStopWord(word.key) ? [] : { at, stem };
    });
    const count = (
      test: (word: (typeof content)[number], before?: (typeof content)[number]) => boolean,
    ): number => content.filter((word, at) => test(word, content[at - 1])).length;
    const mostTogether = neighbours
      .map((near) => count(({ stem }) => near.has(stem)))
      .reduce((most, found) => Math.max(most, found), 0);
    const placesSaid = content.map(({ stem }) => places.get(stem)).filter((own) => own !== undefined);
    const gaps = placesSaid.slice(1).map((own, at) => gapBetween(placesSaid[at]!, own));
    const features = {
      bias: 1,
      verdictPublishable: verdict[0],
      verdictTrue: verdict[1],
      logProbability: sum(logProbabilities) / 4,
      words: words.length / 4,
      isShort: Number(content.length < 3),
      owns: Number(/['’]s\b/.test(text)),
      repeats: content.length - new Set(content.map(({ stem }) => stem.slice(0, 5))).size,
      unsaid: count(({ stem }) => !places.has(stem)),
      unsaidCompounds: count(
        ({ at, stem }, before) => before?.at === at - 1 && !pairs.has(`${before.stem} ${stem}`),
      ),
      // A title that joins what was said far apart may invent the link.
      saidTogether: (3 * mostTogether) / (content.length || 1),
      widestGap: Math.log(Math.max(1, ...gaps)) / 1.5,
      rareWords: count(({ stem }) => lexicon?.rarity(stem) === Infinity),
      keywords: sum(content.map(({ stem }) => keywords[index]!.get(stem) ?? 0)),
      closeness: 5 * closeness[place]!,
      closenessLead: 10 * (closeness[place]! - mean(closeness)),
      agreement: 5 * mean(titles.map((_, other) => dot(row(vectors, place), row(vectors, other)))) - 4,
    };
    return { text, features, state: meanState };
  });
}

// The evidence by which the picker's titles are judged. It holds no words, so one judge serves every language.
// Each feature is scaled to vary by about 1, since the fit shrinks all weights alike.
import { mean, sum } from '../../core/statistics.ts';
import { dot } from '../../nn/tensor.ts';
import { best } from '../counts.ts';
import type { Described } from '../judge.ts';
import type { Line } from '../passages.ts';
import type { Phrase } from '../phrases.ts';
import type { Reading } from '../titler.ts';
import { Tag } from '../tokens.ts';
import type { Features } from '../trees.ts';
import { blend } from '../vectors.ts';
import { type Candidate, episodeWeight, probabilityOf } from './candidates.ts';

/** Tokens in which a chapter announces its subject. */
const OPENING = 80;
/** A chapter is cut in so many parts, to see how many of them say a phrase. */
const PARTS = 6;
/** So many of a chapter's sentences, the closest in meaning to a title, show whether it is talked of. */
const NEAREST = 3;

/** A phrase as the sentence encoder sees it. */
interface Encoded {
  vector: Float32Array;
  pieces: number;
}

function says({ stems }: Line, phrase: Phrase): boolean {
  return phrase.stems.every((stem) => stems.includes(stem));
}

/** How well one phrase would serve in a title. */
function describePhrase(
  phrase: Phrase,
  { pieces }: Encoded,
  { episode: { passages, lexicon }, keywords }: Reading,
  index: number,
): Features {
  const { stems, positions, tokens, timesWhole, timesBare, text } = phrase;
  const passage = passages[index]!;
  const own = Math.min(...stems.map((stem) => passage.stems.count(stem)));
  const inEpisode = Math.min(...stems.map((stem) => sum(passages.map((other) => other.stems.count(stem)))));
  const probabilities = stems.map((stem) => probabilityOf(stem, keywords[index]!));
  const part = (position: number): number => Math.floor((PARTS * position) / passage.length);
  return {
    keyword: Math.log(Math.max(...probabilities)) / 2 + 1,
    slightWord: Math.log(Math.min(...probabilities)) / 2 + 1,
    mentions: Math.log(positions.length),
    wordMentions: Math.log(own),
    episodeMentions: Math.log(inEpisode) / 2,
    episodeWeight: Math.log(episodeWeight(phrase, keywords)) / 2 + 2,
    asked: Number(
      passage.lines.slice(0, 6).some((line) => line.tokens.at(-1)!.tag === Tag.asks && says(line, phrase)),
    ),
    ownShare: own / inEpisode,
    saidOnce: Number(positions.length === 1),
    spread: (2 * new Set(positions.map(part)).size) / PARTS,
    early: Math.exp(-positions[0]! / OPENING),
    whole: timesWhole / positions.length,
    bare: timesBare / positions.length,
    words: stems.length,
    letters: Math.log(new TextEncoder().encode(text).length) - 2,
    pieces: 2 * Math.log(Math.max(1, pieces)) - 1,
    hasAdjective: Number(tokens.some(({ tag }) => tag === Tag.adjective)),
    unlisted: Number(stems.some((stem) => lexicon?.rarity(stem) === Infinity)),
    titleRate: lexicon ? Math.log(mean(stems.map((stem) => lexicon.titleRate(stem) ?? 0.05)) / 0.05) : 0,
  };
}

/** A title is as good as its phrases are on the whole, and as bad as the worst of them. */
function pooled(phrases: readonly Features[]): Features {
  return Object.fromEntries(
    Object.keys(phrases[0]!).flatMap((name) => {
      const values = phrases.map((features) => features[name]!);
      return [
        [`${name}.least`, Math.min(...values)],
        [`${name}.most`, Math.max(...values)],
      ];
    }),
  );
}

/** What speaks for and against each of a chapter's possible titles. */
export function describeCandidates(
  candidates: readonly Candidate[],
  reading: Reading,
  index: number,
  encoded: ReadonlyMap<string, Encoded>,
): Described[] {
  const { passages } = reading.episode;
  const keywords = reading.keywords[index]!;
  const { lines, centre } = passages[index]!;
  const width = centre.length;
  const episodeCentre = blend(
    width,
    passages.map((passage) => [passage.centre, passage.length]),
  );
  const landmarks = Object.entries({
    chapter: centre,
    distinction: blend(width, [
      [centre, 1],
      [episodeCentre, -0.8],
    ]),
  });
  const phrases = new Map(
    [...new Set(candidates.flatMap((candidate) => candidate.phrases))].map((phrase) => [
      phrase,
      {
        features: describePhrase(phrase, encoded.get(phrase.text)!, reading, index),
        lines: lines.filter((line) => says(line, phrase)),
      },
    ]),
  );
  const leading = best([...keywords], 5, ([, probability]) => probability);

  const described = candidates.map(({ text, form, phrases: own }): Described => {
    const vectors = own.map((phrase) => encoded.get(phrase.text)!.vector);
    const vector = blend(
      width,
      vectors.map((part) => [part, 1]),
    );
    const stems = own.flatMap((phrase) => phrase.stems);
    const saidIn = own.map((phrase) => phrases.get(phrase)!.lines);
    const together = saidIn[0]!.filter((line) => saidIn.every((others) => others.includes(line)));
    const head = form.startsWith('headed') ? phrases.get(own[0]!)!.features : {};
    const cosines = lines.map((line) => dot(line.vector, vector));
    const kinds = own.map(({ kind }) => kind);
    const features: Features = {
      bias: 1,
      [form]: 1,
      linked: Number(kinds.includes('linked')),
      list: Number(kinds.includes('list')),
      ...pooled(own.map((phrase) => phrases.get(phrase)!.features)),
      words: stems.length - 2.5,
      nearest: 5 * mean(best(cosines, NEAREST, (cosine) => cosine)) - 3,
      keywords: 2 * sum(stems.map((stem) => probabilityOf(stem, keywords))),
      keywordShare:
        (2 * sum(leading.map(([stem, probability]) => probability * Number(stems.includes(stem))))) /
        sum(leading.map(([, probability]) => probability)),
      hasBestKeyword: Number(stems.includes(leading[0]![0])),
      together: own.length > 1 ? Math.log1p(together.length) : 0,
      partsAlike: own.length > 1 ? 3 * dot(vectors.at(-2)!, vectors.at(-1)!) - 1 : 0,
      ...Object.fromEntries(Object.entries(head).map(([name, value]) => [`${name}.head`, value])),
    };
    for (const [name, landmark] of landmarks) features[name] = 5 * dot(vector, landmark) - 2;
    return { text, features };
  });
  // The judge sees one title at a time, so each is told how far it lags behind the best of its rivals.
  for (const name of ['chapter', 'keywords']) {
    const top = Math.max(...described.map(({ features }) => features[name]!));
    for (const { features } of described) features[`${name}.behind`] = top - features[name]!;
  }
  return described;
}

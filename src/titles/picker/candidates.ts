import { mean, sum } from '../../core/statistics.ts';
import { dot } from '../../nn/tensor.ts';
import { best, Counts } from '../counts.ts';
import type { Keywords } from '../keywords.ts';
import { PHRASE_KINDS } from '../languages/language.ts';
import { centreOf, type Passage, type TaggedEpisode } from '../passages.ts';
import { findPhrases, type Phrase } from '../phrases.ts';
import { TITLE_WORDS } from '../style.ts';
import { Tag } from '../tokens.ts';
import type { Features } from '../trees.ts';
import { blend } from '../vectors.ts';

/** A possible title: one phrase, or two that "and" will join. */
export interface PhraseTitle {
  phrases: Phrase[];
  vector: Float32Array;
  features: Features;
}

/** Phrases to embed for a chapter, which is most of the time that titling takes. */
const SHORTLIST = { nouns: 14, others: 10 };
const PAIRS = 24;
/** In fewer tokens than this, even the topic may be said only once. */
const SHORT_PASSAGE = 200;
/** Words in a usual title. */
const USUAL_LENGTH = 5;

function probabilityOf(stem: string, keywords: Keywords): number {
  return keywords.get(stem) ?? 0.004;
}

function wordCount(phrases: readonly Phrase[]): number {
  return sum(phrases.map(({ tokens }) => tokens.length)) + phrases.length - 1;
}

/** The F-measure that the content words can expect against the makers' title. */
function expectedOverlap(phrases: readonly Phrase[], keywords: Keywords): number {
  const hits = sum(phrases.flatMap(({ stems }) => stems.map((stem) => probabilityOf(stem, keywords))));
  return (2 * hits) / (wordCount(phrases) + USUAL_LENGTH);
}

/** The phrases that are worth embedding. */
export function shortlist(passage: Passage, { language }: TaggedEpisode, keywords: Keywords): Phrase[] {
  const phrases = findPhrases(passage, language);
  const promise = (phrase: Phrase): number =>
    expectedOverlap([phrase], keywords) * phrase.positions.length ** 0.2;
  const nouns = phrases.filter(({ kind }) => kind === 'noun');
  const others = phrases.filter(({ kind }) => kind !== 'noun');
  return [...best(nouns, SHORTLIST.nouns, promise), ...best(others, SHORTLIST.others, promise)];
}

/** Whether a phrase can be half of a title: a natural noun phrase, about something that the chapter returns to. */
function isTopic({ kind, tokens, stems }: Phrase, passage: Passage): boolean {
  const shape = tokens.map(({ tag }) => tag).join('');
  // "The fire and ..." leaves the reader asking which.
  if (kind !== 'noun' || /^D|^TN$/.test(shape)) return false;
  // One word alone, such as a caller's first name, must come up more often than a phrase.
  const mentions = (stems.length > 1 ? 2 : 3) - Number(passage.length < SHORT_PASSAGE);
  return stems.some((stem) => passage.stems.count(stem) >= mentions);
}

/** Not when the speaker related the two better: "the moons of Jupiter" rules out "moons and Jupiter". */
function canJoin(first: Phrase, second: Phrase, said: readonly Phrase[]): boolean {
  const relates = ({ stems }: Phrase): boolean =>
    [first, second].every((half) => stems.includes(half.stems.at(-1)!));
  return (
    first.positions[0]! < second.positions[0]! &&
    wordCount([first, second]) <= TITLE_WORDS.most &&
    !first.stems.some((one) => second.stems.some((other) => sameRoot(one, other))) &&
    !said.some(relates)
  );
}

/** `Israel` and `Israeli`, `regulation` and `regulator`. */
function sameRoot(one: string, other: string): boolean {
  return one.startsWith(other.slice(0, 6)) || other.startsWith(one.slice(0, 6));
}

function wordingFeatures(phrases: Phrase[], keywords: Keywords, pairCounts: Counts): Features {
  const tags = phrases.map(({ tokens }) => tokens.map(({ tag }) => tag).join(''));
  const tagged = (pattern: RegExp): number => tags.join(' ').match(pattern)?.length ?? 0;
  const probabilities = phrases.flatMap(({ stems }) => stems.map((stem) => probabilityOf(stem, keywords)));
  const counts = phrases.map(({ positions }) => positions.length);
  const [first, last] = [phrases[0]!, phrases.at(-1)!];
  return {
    kind: phrases.length > 1 ? -1 : PHRASE_KINDS.indexOf(first.kind),
    words: wordCount(phrases),
    contentWords: probabilities.length,
    overlap: expectedOverlap(phrases, keywords),
    hits: sum(probabilities),
    bestChance: Math.max(...probabilities),
    leastChance: Math.min(...probabilities),
    openingChance: probabilities[0]!,
    closingChance: probabilities.at(-1)!,
    mostSaid: Math.max(...counts),
    leastSaid: Math.min(...counts),
    wholeShare: Math.min(...phrases.map(({ timesWhole, positions }) => timesWhole / positions.length)),
    firstSaid: first.positions[0]!,
    lastIntroduced: last.positions[0]!,
    weakestJoint: Math.min(
      99,
      ...phrases.flatMap(({ stems }) => joints(stems).map((pair) => pairCounts.count(pair))),
    ),
    saidTogether: phrases.length > 1 ? pairCounts.count(`${first.stems.at(-1)} ${last.stems[0]}`) : -1,
    opensWithArticle: Number(tags[0]![0] === Tag.definite),
    articles: tagged(/[TDK]/g),
    ofs: tagged(/O/g),
    loneNouns: tags.filter((shape) => /^[TD]?N$/.test(shape)).length,
  };
}

/** Each stem with the next. */
function joints(stems: readonly string[]): string[] {
  return stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`);
}

/** What a title's vector is compared with. */
function landmarks(
  { passages }: TaggedEpisode,
  index: number,
  episodeCentre: Float32Array,
): Record<string, Float32Array> {
  const { lines, centre } = passages[index]!;
  const part = (from: number, to: number): Float32Array =>
    centreOf(lines.slice(Math.floor(from * lines.length), Math.ceil(to * lines.length)), centre.length);
  return {
    chapter: centre,
    opening: centreOf(lines.slice(0, 4), centre.length),
    firstThird: part(0, 1 / 3),
    middleThird: part(1 / 3, 2 / 3),
    lastThird: part(2 / 3, 1),
    episode: episodeCentre,
    previous: passages[index - 1]?.centre ?? episodeCentre,
    distinction: blend(centre.length, [
      [centre, 1],
      [episodeCentre, -0.8],
    ]),
  };
}

/** Each chapter's possible titles, and what speaks for each. */
export function describeCandidates(
  episode: TaggedEpisode,
  keywords: readonly Keywords[],
  shortlists: readonly Phrase[][],
  vectorOf: (phrase: Phrase) => Float32Array,
): PhraseTitle[][] {
  const lines = episode.passages.flatMap((passage) => passage.lines);
  const width = episode.passages[0]?.centre.length ?? 0;
  const episodeCentre = blend(
    width,
    episode.passages.map(({ centre, length }) => [centre, length]),
  );
  const pairCounts = Counts.of(
    lines.flatMap(({ stems }) => joints(stems.filter((stem) => stem !== undefined))),
  );

  return shortlists.map((phrases, index) => {
    const overlap = (title: Phrase[]): number => expectedOverlap(title, keywords[index]!);
    const pairsOf = (halves: Phrase[]): Phrase[][] =>
      halves.flatMap((first) =>
        halves.filter((second) => canJoin(first, second, phrases)).map((second) => [first, second]),
      );
    const singles = phrases
      .filter(({ tokens }) => tokens.length >= TITLE_WORDS.fewest)
      .map((phrase) => [phrase]);
    // A chapter of a few sentences has to make do with any two nouns.
    const pairs = pairsOf(
      phrases.filter((phrase) =>
        singles.length < 2 ? phrase.kind === 'noun' : isTopic(phrase, episode.passages[index]!),
      ),
    );
    const places = Object.entries({
      ...landmarks(episode, index, episodeCentre),
      consensus: blend(
        width,
        phrases.map((phrase) => [vectorOf(phrase), overlap([phrase]) ** 2]),
      ),
    });

    const candidates = [...singles, ...best(pairs, PAIRS, overlap)].map((title) => {
      const parts = title.map(vectorOf);
      const vector = blend(
        width,
        parts.map((part) => [part, 1]),
      );
      const features = wordingFeatures(title, keywords[index]!, pairCounts);
      for (const [name, place] of places) features[name] = dot(vector, place);
      features.partsAlike = dot(parts[0]!, parts.at(-1)!);
      features.weakerPart = Math.min(...parts.map((part) => dot(part, episode.passages[index]!.centre)));
      return { phrases: title, vector, features };
    });
    addStandings(candidates);
    return candidates;
  });
}

/** Trees see one title at a time, so each is told how it stands among its rivals. */
function addStandings(candidates: readonly PhraseTitle[]): void {
  for (const name of [
    'overlap',
    'hits',
    'bestChance',
    'chapter',
    'opening',
    'firstThird',
    'distinction',
    'consensus',
  ]) {
    const values = candidates.map(({ features }) => features[name]!);
    const average = mean(values);
    for (const { features } of candidates) features[`${name}Lead`] = features[name]! - average;
  }
}

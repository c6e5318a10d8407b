import { sum } from '../../src/core/statistics.ts';
import { pairKey, Spellings } from '../../src/titles/casing.ts';
import { Counts } from '../../src/titles/counts.ts';
import { englishStem, type StoredLexicon } from '../../src/titles/lexicon.ts';
import { sentencesByChapter } from '../../src/titles/speech.ts';
import { isMark, type Token, tokenise } from '../../src/titles/tokens.ts';
import type { TitledEpisode } from './corpus.ts';

/** A word is listed only if this many shows use it, so the lexicon holds nothing that is one show's own. */
const FEWEST_SHOWS = 2;
const FEWEST_USES = 4;
/** The share of a word's uses that one spelling needs, to be the usual one. */
const USUAL_SHARE = 0.7;
/** Chapters that a title rate is smoothed with, and the rate that they have. */
const RATE_PRIOR = { chapters: 12, rate: 0.03 };

/** One show's part of the lexicon. */
export interface WordCounts {
  chapters: number;
  /** By stem: the chapters that say it, and those of them whose title has it. */
  said: Counts;
  titled: Counts;
  /** By spelling: the uses of a word, or of a pair of words. */
  spellings: Counts;
}

export function stemsOf(tokens: readonly Token[]): Set<string> {
  return new Set(tokens.filter((token) => !isMark(token)).map(({ key }) => englishStem(key)));
}

/** The keys of the pairs of words that are anywhere written as a name. */
export function findNamePairs(episodes: readonly TitledEpisode[]): Set<string> {
  const pairs = new Set<string>();
  for (const { text } of episodes.flatMap(({ transcript }) => transcript.sentences)) {
    for (const [, pair] of text.matchAll(/ (?=(\p{Lu}[\p{L}']* \p{Lu}[\p{L}']+))/gu))
      pairs.add(pair!.toLowerCase());
  }
  return pairs;
}

export function noWords(): WordCounts {
  return { chapters: 0, said: new Counts(), titled: new Counts(), spellings: new Counts() };
}

export function countChapter(
  counts: WordCounts,
  said: Set<string>,
  isInTitle: (stem: string) => boolean,
): void {
  counts.chapters++;
  for (const stem of said) {
    counts.said.add(stem);
    if (isInTitle(stem)) counts.titled.add(stem);
  }
}

export function countWords(episodes: readonly TitledEpisode[], namePairs: ReadonlySet<string>): WordCounts {
  const counts = noWords();
  const spellings = new Spellings();
  for (const { transcript, chapters } of episodes) {
    const lines = transcript.sentences.map(({ text }) => tokenise(text));
    for (const line of lines) spellings.add(line, (first, second) => namePairs.has(pairKey(first, second)));
    const starts = chapters.map(({ start }) => start);
    sentencesByChapter(transcript.sentences, starts).forEach((places, index) => {
      const title = stemsOf(tokenise(chapters[index]!.title));
      countChapter(counts, stemsOf(places.flatMap((place) => lines[place]!)), (stem) => title.has(stem));
    });
  }
  for (const forms of spellings.forms.values()) {
    for (const [form, count] of forms) counts.spellings.add(form, count);
  }
  return counts;
}

function isName(pair: string): boolean {
  return /^\p{Lu}\S* \p{Lu}/u.test(pair);
}

/** The totals of what enough shows share. */
function shared(shows: readonly Counts[]): Counts {
  const totals = new Counts();
  const users = Counts.of(shows.flatMap((counts) => [...counts.keys()]));
  for (const counts of shows) {
    for (const [key, count] of counts) if (users.count(key) >= FEWEST_SHOWS) totals.add(key, count);
  }
  return totals;
}

function usualForms(spellings: Counts): string[] {
  const uses = new Counts();
  for (const [form, count] of spellings) uses.add(form.toLowerCase(), count);
  const usual = [...spellings]
    .filter(([form, count]) => count >= FEWEST_USES && count >= USUAL_SHARE * uses.count(form.toLowerCase()))
    .map(([form]) => form);
  const words = new Set(usual.filter((form) => !form.includes(' ')));
  // A pair earns its place only where its words' own spellings would get it wrong.
  const pairs = usual.filter((form) => isName(form) && !form.split(' ').every((word) => words.has(word)));
  return [...words, ...pairs].sort();
}

export function buildLexicon(shows: readonly WordCounts[]): StoredLexicon {
  const chapters = sum(shows.map((show) => show.chapters));
  const said = shared(shows.map((show) => show.said));
  const stems = [...said.keys()].filter((stem) => said.count(stem) >= FEWEST_USES).sort();
  const titleRate = (stem: string): number =>
    (sum(shows.map(({ titled }) => titled.count(stem))) + RATE_PRIOR.chapters * RATE_PRIOR.rate) /
    (said.count(stem) + RATE_PRIOR.chapters);
  return {
    stems,
    rarities: stems.map((stem) => Number(Math.log(chapters / said.count(stem)).toFixed(1))),
    titleRates: stems.map((stem) => Number(titleRate(stem).toPrecision(2))),
    forms: usualForms(shared(shows.map((show) => show.spellings))),
  };
}

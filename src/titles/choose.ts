import { sum } from '../core/statistics.ts';
import type { Candidate } from './candidates.ts';
import { best } from './counts.ts';
import { capitalise } from './tokens.ts';
import { type Forest, logit } from './trees.ts';
import type { Wording } from './wording.ts';

const ALTERNATIVES = 3;

/** Added to the ranker's logit, for what ROUGE-L can't teach it: how a title reads. */
function preference({ phrases, features }: Candidate): number {
  const [isPair, isNoun] = [phrases.length > 1, phrases.length === 1 && phrases[0]!.kind === 'noun'];
  const faults = [
    // "Agents and transactions" is half way to a bag of keywords.
    0.2 * Number(isPair) + 0.12 * features.loneNouns! ** 2,
    // "An email" says too little.
    0.3 * Number(features.contentWords === 1),
    // "Immature parent" wants its article.
    0.1 * Number(isNoun) * features.clippedShare!,
    // Slips of the tongue, the recogniser and the tagger seldom happen twice.
    0.2 * Number(features.weakestJoint! < 2),
  ];
  // Makers often title a chapter by its first words, where a listener wants all of it.
  return 0.5 * features.chapterLead! + 0.03 * Number(!isPair && !isNoun) - sum(faults);
}

function stemsOf({ phrases }: Candidate): string[] {
  return phrases.flatMap(({ stems }) => stems);
}

/** Titles that differ only in order, articles or endings are the same title. */
function identity(candidate: Candidate): string {
  return stemsOf(candidate).sort().join(' ');
}

export function titleText({ phrases }: Candidate, { and }: Wording): string {
  const text = phrases.map((phrase) => phrase.text).join(and);
  return phrases[0]!.tokens[0]!.hinted ? text : capitalise(text);
}

/** For each chapter its title and then its alternatives, or nothing. No two chapters get the same title. */
export function chooseTitles(drafts: readonly Candidate[][], ranker: Forest, wording: Wording): string[][] {
  const entries = drafts.flatMap((candidates, chapter) =>
    candidates.map((candidate) => ({ candidate, chapter })),
  );
  const ranked = best(
    entries,
    entries.length,
    ({ candidate }) => logit(ranker, candidate.features) + preference(candidate),
  );

  const chosen = drafts.map((): Candidate[] => []);
  const taken = new Set<string>();
  for (const { candidate, chapter } of ranked) {
    if (chosen[chapter]!.length > 0 || taken.has(identity(candidate))) continue;
    chosen[chapter]!.push(candidate);
    taken.add(identity(candidate));
  }
  for (const { candidate, chapter } of ranked) {
    const titles = chosen[chapter]!;
    if (titles.length > ALTERNATIVES || taken.has(identity(candidate))) continue;
    if (titles.every((title) => differs(candidate, title))) titles.push(candidate);
  }
  return chosen.map((titles) => titles.map((title) => titleText(title, wording)));
}

/** An alternative is worth offering when at most half of the two titles' words are in both. */
function differs(one: Candidate, other: Candidate): boolean {
  const stems = [...stemsOf(one), ...stemsOf(other)];
  const distinct = new Set(stems).size;
  return stems.length - distinct <= distinct / 2;
}

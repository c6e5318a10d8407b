// A chapter's possible titles: phrases that it says, alone or put together.
import { mean, sum } from '../../core/statistics.ts';
import { best } from '../counts.ts';
import type { Keywords } from '../keywords.ts';
import { findPhrases, type Phrase } from '../phrases.ts';
import { styleCheck } from '../style.ts';
import type { Reading } from '../titler.ts';
import { capitalise, isContent } from '../tokens.ts';
import { wordingFor } from '../wording.ts';

export interface Candidate {
  text: string;
  /** "A", "A and B", "A: B" or "A: B and C". */
  form: 'said' | 'pair' | 'headed' | 'headedPair';
  phrases: Phrase[];
}

/** How many of a chapter's best phrases each form draws on. */
const MOST = { terms: 10, said: 10, heads: 2, subjects: 2, headed: 5 };
/** For a word that was too slight to be weighed. */
const LEAST_PROBABILITY = 0.004;

export function probabilityOf(stem: string, keywords: Keywords): number {
  return keywords.get(stem) ?? LEAST_PROBABILITY;
}

/** `Israel` and `Israeli`, `Alarm` and `Fehlalarm`. */
function shareRoot(one: Phrase, other: Phrase): boolean {
  const holds = (whole: string, part: string): boolean => whole.includes(part.slice(0, 6));
  return one.stems.some((own) => other.stems.some((stem) => holds(own, stem) || holds(stem, own)));
}

function areDistinct(phrases: readonly Phrase[]): boolean {
  return phrases.every((phrase, at) => phrases.slice(0, at).every((other) => !shareRoot(phrase, other)));
}

/** Each pair once, in the order in which the chapter brings them up. */
function pairsOf(terms: readonly Phrase[]): Phrase[][] {
  const inOrder = best(terms, Infinity, ({ positions }) => -positions[0]!);
  return inOrder.flatMap((first, at) => inOrder.slice(at + 1).map((second) => [first, second]));
}

/** Noun phrases without articles, each in the form that is said most. A word that is only ever part of one is none. */
function termsAmong(phrases: readonly Phrase[]): Phrase[] {
  const bare = phrases.filter(
    ({ kind, tokens, timesWhole }) =>
      kind === 'noun' && tokens.every(isContent) && (timesWhole > 0 || tokens.length > 1),
  );
  const byUse = best(bare, Infinity, ({ timesBare, positions }) => -timesBare - positions.length / 2);
  return [...new Map(byUse.map((phrase) => [phrase.stems.join(''), phrase])).values()];
}

/** How much the whole episode dwells on a phrase's words. */
export function episodeWeight({ stems }: Phrase, keywords: readonly Keywords[]): number {
  return mean(stems.map((stem) => mean(keywords.map((own) => probabilityOf(stem, own)))));
}

export function findCandidates(
  { episode: { passages, language, code }, keywords: weights }: Reading,
  index: number,
): Candidate[] {
  const keywords = weights[index]!;
  const passage = passages[index]!;
  const { and, colon } = wordingFor(code);
  const promise = ({ stems, positions, timesWhole }: Phrase): number =>
    (sum(stems.map((stem) => probabilityOf(stem, keywords))) / stems.length ** 0.5) *
    ((timesWhole + 0.5) / (positions.length + 0.5)) ** 0.5 *
    Math.min(positions.length, 4) ** 0.5;
  const all = findPhrases(passage, language);
  const everyTerm = termsAmong(all);
  const terms = best(everyTerm, MOST.terms, promise);
  const long = all.filter(({ stems }) => stems.length > 1);
  // The episode's own subject may be what a chapter is about, though the chapter says it no more than the others do.
  const subjects = best(
    everyTerm,
    MOST.subjects,
    (term) => episodeWeight(term, weights) * Math.sqrt(term.timesWhole * term.stems.length),
  );
  const heads = new Set([...terms.slice(0, MOST.heads), ...subjects]);
  const said = best(long, MOST.said, promise);

  const join = (phrases: Phrase[]): string => phrases.map(({ text }) => text).join(and);
  const headed = (form: Candidate['form'], head: Phrase, rest: Phrase[]): Candidate => ({
    text: head.text + colon + capitalise(join(rest)),
    form,
    phrases: [head, ...rest],
  });
  const candidates: Candidate[] = [
    ...said.map((phrase): Candidate => ({ text: phrase.text, form: 'said', phrases: [phrase] })),
    ...pairsOf([...new Set([...terms, ...subjects])]).map(
      (phrases): Candidate => ({ text: join(phrases), form: 'pair', phrases }),
    ),
    ...[...heads].flatMap((head) => [
      ...[said, terms].flatMap((phrases) =>
        phrases.slice(0, MOST.headed).map((phrase) => headed('headed', head, [phrase])),
      ),
      ...pairsOf(terms.slice(0, MOST.headed)).map((pair) => headed('headedPair', head, pair)),
    ]),
  ];
  const written = candidates
    .filter(({ phrases }) => areDistinct(phrases))
    .map((own) => {
      const text = language.polish?.(own.text, passage.lines) ?? own.text;
      return { ...own, text: own.phrases[0]!.tokens[0]!.hinted ? text : capitalise(text) };
    });
  const followsStyle = styleCheck(passage, code);
  return written.filter(
    ({ text }, at) => written.findIndex((other) => other.text === text) === at && followsStyle(text),
  );
}

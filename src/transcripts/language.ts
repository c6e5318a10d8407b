import { francAll } from 'franc';
import { SegueError } from '../core/errors.ts';
import { clamp, runningTotals } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { countMatches } from '../core/text.ts';
import { formatClock } from '../core/time.ts';
import type { Sentence } from '../core/transcript.ts';
import { HAS_UNSPACED } from './scripts.ts';

const SAMPLE = { sentences: 40, charactersEach: 100, fewestBytes: 80 };
/** On little text, neighbouring languages score alike; English is then by far the likeliest. */
const LITTLE_TEXT = { characters: 400, margin: 0.08 };
/** A language among the first few, and near the best score, can't be told from the best: Danish from Norwegian, say. */
const NEIGHBOURS = { places: 3, margin: 0.06 };
const PARTS = { most: 8, sentences: 20, fewestCharacters: 300 };

let codesByName: Map<string, string> | undefined;

function languageNames(): Intl.DisplayNames {
  return new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
}

function codeForName(name: string): string | undefined {
  if (!codesByName) {
    const names = languageNames();
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    const codes = letters.flatMap((first) => letters.map((second) => first + second));
    codesByName = new Map(codes.map((code) => [names.of(code)?.toLowerCase() ?? '', code]));
  }
  return codesByName.get(name);
}

/** The ISO 639-1 code for `de`, `deu`, `de_AT` or `German`, if there is one. */
export function languageCode(label: string): string | undefined {
  const word = /^[a-z]+/.exec(label.trim().toLowerCase())?.[0] ?? '';
  const tag = word.length > 3 ? codeForName(word) : word;
  const code = tag && tag.length > 1 ? new Intl.Locale(tag).language : undefined;
  return code?.length === 2 && languageNames().of(code) ? code : undefined;
}

/** As `languageCode`, for a label that a user gave. */
export function requireLanguage(label: string): string {
  const code = languageCode(label);
  if (code) return code;
  throw new SegueError('usage', `"${label}" is not a language; give a code such as en or de.`);
}

interface Guess {
  /** The languages that use the text's script, with their scores, from the best, which has about 1. */
  ranking: Map<string, number>;
  /** How much text it rests on. */
  characters: number;
}

const codesByTag = new Map<string, string | undefined>();

function rank(sentences: readonly Sentence[], count = SAMPLE.sentences): Guess {
  const step = Math.ceil(sentences.length / count);
  const written = sentences
    .filter((_, index) => index % step === 0)
    .map(({ text }) => text.slice(0, SAMPLE.charactersEach))
    .join(' ');
  // The detector counts letters, by which a few English terms would outweigh the Chinese or Japanese around them.
  const isUnspaced =
    3 * countMatches(written, new RegExp(HAS_UNSPACED, 'gu')) > countMatches(written, /[a-z]/gi);
  const sample = isUnspaced ? written.replace(/[a-z]/gi, '') : written;
  const ranking = new Map<string, number>();
  for (const [tag, score] of new TextEncoder().encode(sample).length < SAMPLE.fewestBytes
    ? []
    : francAll(sample)) {
    if (!codesByTag.has(tag)) codesByTag.set(tag, languageCode(tag));
    const code = codesByTag.get(tag);
    if (code && !ranking.has(code)) ranking.set(code, score);
  }
  return { ranking, characters: sample.length };
}

function likeliest({ ranking, characters }: Guess): string | undefined {
  const margin = characters < LITTLE_TEXT.characters ? LITTLE_TEXT.margin : 0;
  return (ranking.get('en') ?? 0) >= 1 - margin ? 'en' : [...ranking.keys()][0];
}

/** The detector lacks some small languages, so one that it doesn't list is ruled out only by its script. */
function rulesOut(guess: Guess, code: string): boolean {
  const best = likeliest(guess);
  const scriptOf = (language: string): string | undefined => new Intl.Locale(language).maximize().script;
  if (!best) return false;
  const place = [...guess.ranking.keys()].indexOf(code);
  if (place < 0) return scriptOf(best) !== scriptOf(code);
  const { places, margin } = NEIGHBOURS;
  const lag = guess.ranking.get(best)! - guess.ranking.get(code)!;
  if (guess.characters < LITTLE_TEXT.characters) return place >= places && lag > margin;
  return code !== best && (place >= places || lag > margin);
}

/** The language of sentences from all over an episode, so that an opening advert or song can't decide it. */
export function detectLanguage(sentences: readonly Sentence[]): string | undefined {
  return likeliest(rank(sentences));
}

/** Runs of sentences with about as much text each. */
function partsOf(sentences: readonly Sentence[]): Sentence[][] {
  const totals = runningTotals(sentences.map(({ text }) => text.length));
  const count = clamp(Math.floor(totals.at(-1)! / PARTS.fewestCharacters), 1, PARTS.most);
  const parts = Array.from({ length: count }, (): Sentence[] => []);
  for (const [index, sentence] of sentences.entries())
    parts[Math.floor((count * totals[index]!) / totals.at(-1)!)]!.push(sentence);
  return parts.filter((part) => part.length > 0);
}

/** Warns where a whole part of the text is plainly in another language than `language`. */
export function checkOneLanguage(
  sentences: readonly Sentence[],
  language: string,
  name: string,
  task: Task,
): void {
  if (!task.onWarning) return;
  for (const part of partsOf(sentences)) {
    const guess = rank(part, PARTS.sentences);
    if (!rulesOut(guess, language)) continue;
    const [main, other] = [language, likeliest(guess)!].map((code) => languageNames().of(code));
    const cause = `${name} is in ${main}, but seems to be in ${other} at about ${formatClock(part[part.length >> 1]!.start)}`;
    const message = `${cause}; it is all treated as ${main}, so check the chapters there, or split it by language.`;
    task.onWarning({ code: 'mixed-languages', message });
    return;
  }
}

/** The text decides: recognisers write their default, or what they were told, into `label`. That settles only near ties. */
export function settleLanguage(
  sentences: readonly Sentence[],
  label: string | undefined,
  name: string,
  task: Task,
): string | undefined {
  const [guess, labelled] = [rank(sentences), languageCode(label ?? '')];
  const language = labelled && !rulesOut(guess, labelled) ? labelled : likeliest(guess);
  if (!language) return undefined;
  if (labelled && labelled !== language) {
    const [said, found] = [labelled, language].map((code) => languageNames().of(code));
    const message = `${name} is labelled ${said}, but its text is ${found}; give --language if that is wrong.`;
    task.onWarning?.({ code: 'language-mislabelled', message });
  }
  checkOneLanguage(sentences, language, name, task);
  return language;
}

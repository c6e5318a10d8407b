import { SegueError } from '../core/errors.ts';
import type { Warning } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import type { WhisperConfig } from './whisper/config.ts';

/** Where Whisper's name for a language isn't the usual ISO 639-1 code. */
const WHISPER_CODES: Record<string, string> = { jv: 'jw', nb: 'no', fil: 'tl' };

/** Whisper's code for a language that a user gave, such as `de` or `pt-BR`. */
export function checkLanguage(given: string, { languages }: WhisperConfig, model: string): string {
  const primary = given.trim().toLowerCase().split(/[-_]/)[0]!;
  const code = Object.hasOwn(WHISPER_CODES, primary) ? WHISPER_CODES[primary]! : primary;
  if (code === 'en' || Object.hasOwn(languages, code)) return code;
  throw new SegueError(
    'usage',
    `${model} knows no language "${given}"; give a code such as en or de, or leave it out to have it detected.`,
  );
}

/** One window's probability for each language, and its length. */
export interface Vote {
  weight: number;
  probabilities: Record<string, number>;
}

export function electLanguage(votes: Vote[]): string {
  const totals = new Map([['en', 0]]);
  for (const { weight, probabilities } of votes) {
    for (const [code, probability] of Object.entries(probabilities)) {
      totals.set(code, (totals.get(code) ?? 0) + weight * probability);
    }
  }
  return [...totals].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** The ISO 639-1 code for one of Whisper's. */
export function standardCode(code: string): string {
  return code === 'jw' ? 'jv' : code;
}

/** Whisper takes accents and neighbouring languages for one another, so a window must be this sure to differ. */
const CHANGE = { seconds: 2, own: 0.9, expected: 0.03 };

/** The language of a window that lasts `seconds`: the likeliest of those `expected`, unless it is clearly another. */
export function languageHeard(
  probabilities: Record<string, number>,
  seconds: number,
  expected: string[],
): string {
  const of = (code: string): number => probabilities[code] ?? 0;
  const usual = expected.reduce((best, code) => (of(code) > of(best) ? code : best));
  const own = electLanguage([{ weight: 1, probabilities }]);
  return of(own) > CHANGE.own && of(usual) < CHANGE.expected && seconds >= CHANGE.seconds ? own : usual;
}

/** Speech in one language. */
export interface Stretch {
  start: number;
  seconds: number;
  language: string;
}

/** Seconds. Less than this in another language is a quotation or a slip of the detector. */
const NOTABLE_SECONDS = 5;

/** The language with the most speech, unless one is `given`, and a warning if there are others. */
export function summariseLanguages(
  stretches: Stretch[],
  given?: string,
): { language?: string; warning?: Warning } {
  const totals = new Map<string, Stretch>();
  for (const { start, seconds, language } of stretches.toSorted((a, b) => a.start - b.start)) {
    const earlier = totals.get(language);
    totals.set(language, {
      language,
      start: earlier?.start ?? start,
      seconds: (earlier?.seconds ?? 0) + seconds,
    });
  }
  const ranked = [...totals.values()].sort((a, b) => b.seconds - a.seconds);
  const language = given ?? ranked[0]?.language;
  const others = ranked.filter((other) => other.language !== language && other.seconds >= NOTABLE_SECONDS);
  if (!language || others.length === 0) return { language };

  const names = new Intl.DisplayNames('en', { type: 'language' });
  const [main, ...rest] = [language, ...others.map((other) => other.language)].map((code) =>
    names.of(standardCode(code)),
  );
  const places = others.map(({ start }, index) => `${rest[index]} from ${formatClock(start)}`).join(' and ');
  const effect = given
    ? `, which may be garbled as ${main}; leave out the language to have each part in its own`
    : `; each part is transcribed in its language, but chapters and titles are made for ${main}`;
  return {
    language,
    warning: { code: 'mixed-languages', message: `The recording has speech in ${places}${effect}.` },
  };
}

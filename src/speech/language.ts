import { SegueError } from '../core/errors.ts';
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

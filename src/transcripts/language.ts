import { francAll } from 'franc';
import { SegueError } from '../core/errors.ts';
import type { Sentence } from '../core/transcript.ts';

const SAMPLE = { sentences: 40, charactersEach: 100, fewestBytes: 80 };
/** On little text, neighbouring languages score alike; English is then by far the likeliest. */
const LITTLE_TEXT = { characters: 400, margin: 0.08 };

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

/** The language of sentences from all over an episode, so that an opening advert or song can't decide it. */
export function detectLanguage(sentences: readonly Sentence[]): string | undefined {
  const step = Math.ceil(sentences.length / SAMPLE.sentences);
  const sample = sentences
    .filter((_, index) => index % step === 0)
    .map(({ text }) => text.slice(0, SAMPLE.charactersEach))
    .join(' ');
  if (new TextEncoder().encode(sample).length < SAMPLE.fewestBytes) return undefined;
  const ranking = francAll(sample);
  const margin = sample.length < LITTLE_TEXT.characters ? LITTLE_TEXT.margin : 0;
  if (ranking.some(([name, score]) => name === 'eng' && score >= 1 - margin)) return 'en';
  for (const [name] of ranking) {
    const code = languageCode(name);
    if (code) return code;
  }
  return undefined;
}

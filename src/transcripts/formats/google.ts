import { dig, listAt } from '../json-fields.ts';
import type { DraftCue, Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords } from '../words.ts';
import { languageIn, toWords } from './segments.ts';

/** Google's response with speakers: its last result repeats every word, now with its speaker. Others are plain segments. */
export function readGoogle({ json }: TranscriptSource): Reading | undefined {
  const results = listAt(dig(json, 'response') ?? json, 'results');
  const wordsOf = (result: unknown): DraftCue[] => toWords(listAt(result, 'alternatives', 0, 'words'));
  const [[first], all] = [wordsOf(results[0]), wordsOf(results.at(-1))];
  if (results.length < 2 || first?.start === undefined || first.start !== all[0]?.start || !all[0].speaker)
    return undefined;
  return { cues: cuesFromWords(all), language: languageIn(results[0]) };
}

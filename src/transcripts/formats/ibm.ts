import { dig, listAt } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords, withSpeakers } from '../words.ts';
import { toTurns, toWords } from './segments.ts';

/** IBM Watson's results, alone or inside a job. Words are tuples, and speakers have a list of their own. */
export function readIbm({ json }: TranscriptSource): Reading | undefined {
  const parts = [json, ...listAt(json, 'results')];
  const phrases = parts
    .flatMap((part) => listAt(part, 'results'))
    .filter((result) => dig(result, 'final') !== false)
    .map((result) => toWords(listAt(result, 'alternatives', 0, 'timestamps')));
  const words = phrases.flat().filter(({ text }) => text !== '%HESITATION');
  if (words.length === 0) return undefined;
  return {
    cues: cuesFromWords(
      withSpeakers(words, toTurns(parts.flatMap((part) => listAt(part, 'speaker_labels')))),
    ),
  };
}

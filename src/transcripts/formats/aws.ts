import { dig, listAt, speakerOf, timeOf } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords } from '../words.ts';
import { languageIn, toWords } from './segments.ts';

/** AWS Transcribe's result. Older jobs name speakers only in a list of their own. */
export function readAws({ json }: TranscriptSource): Reading | undefined {
  const results = dig(json, 'results');
  const items = listAt(results, 'items');
  if (dig(items, 0, 'alternatives') === undefined) return undefined;
  const turns = listAt(results, 'speaker_labels', 'segments');
  let turn = 0;
  const words = toWords(items).map((word) => {
    while ((timeOf(dig(turns, turn + 1, 'start_time')) ?? Infinity) <= (word.start ?? -1)) turn++;
    return { ...word, speaker: word.speaker ?? speakerOf(dig(turns, turn, 'speaker_label')) };
  });
  return { cues: cuesFromWords(words), language: languageIn(results) };
}

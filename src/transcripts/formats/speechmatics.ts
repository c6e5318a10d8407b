import { isRecord } from '../../core/json.ts';
import { dig, listAt } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords, withSpeakers } from '../words.ts';
import { languageIn, toTurns, toWords } from './segments.ts';

/** Speechmatics' first format, which calls a word's text its `name`. The second is plain segments. */
export function readSpeechmatics({ json }: TranscriptSource): Reading | undefined {
  const items = listAt(json, 'words').filter(isRecord);
  if (items[0]?.name === undefined || items[0].time === undefined) return undefined;
  const words = toWords(items.map((item) => ({ ...item, text: item.name })));
  const turns = toTurns(listAt(json, 'speakers'), ['name']);
  return { cues: cuesFromWords(withSpeakers(words, turns)), language: languageIn(dig(json, 'job')) };
}

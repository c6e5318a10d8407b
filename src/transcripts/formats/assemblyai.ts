import { isRecord } from '../../core/json.ts';
import { dig, listAt } from '../json-fields.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { findSegments, languageIn } from './segments.ts';

/** AssemblyAI's transcript, or its sentences or paragraphs. Times are milliseconds. */
export function readAssemblyAi({ json }: TranscriptSource): Reading | undefined {
  if (!isRecord(json)) return undefined;
  const first = ['utterances', 'words', 'sentences', 'paragraphs'].flatMap((key) =>
    listAt(json, key).slice(0, 1),
  )[0];
  const signed =
    'audio_duration' in json ||
    'audio_url' in json ||
    ('id' in json && dig(first, 'confidence') !== undefined);
  const whole = Number.isInteger(dig(first, 'start')) && Number.isInteger(dig(first, 'end'));
  if (!signed || !whole || dig(first, 'text') === undefined) return undefined;
  const { utterances, words, sentences, paragraphs } = json;
  return {
    cues: findSegments({ utterances, sentences, paragraphs, words }, 1000),
    language: languageIn(json),
  };
}

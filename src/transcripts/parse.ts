import { SegueError } from '../core/errors.ts';
import type { ParseOptions } from '../core/text.ts';
import { roundToMillisecond } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { chaptersNotTranscript, looksLikeChapters } from './chapter-lists.ts';
import { READERS } from './formats.ts';
import { dig, fieldsOf } from './json-fields.ts';
import { settleLanguage } from './language.ts';
import { checkLength } from './limits.ts';
import type { Reading, TranscriptSource } from './reader.ts';
import { toSentences } from './sentences.ts';
import { toSource } from './source.ts';
import { tidyCues } from './tidy.ts';

function readSource(source: TranscriptSource): Reading {
  const { json, name } = source;
  for (const read of READERS[json === undefined ? 'text' : 'json']) {
    const reading = read(source);
    if (reading && looksLikeChapters(reading.cues)) throw chaptersNotTranscript(name);
    if (reading) return reading;
  }
  if (fieldsOf(json).has('chapters') || fieldsOf(dig(json, 0)).has('title'))
    throw chaptersNotTranscript(name);
  throw new SegueError(
    'input',
    `${name} is JSON with no transcript in it; give one with a list of segments, each with "start" and "text".`,
  );
}

/** Reads a transcript of any known kind from its text, whatever its name. `name` is what messages call it. */
export function parseTranscript(text: string, name = 'The transcript', task: ParseOptions = {}): Transcript {
  const reading = readSource(toSource(text, name));
  checkLength(reading.cues, name);
  for (const warning of reading.warnings ?? []) task.onWarning?.(warning);
  const cues = tidyCues(reading, name, task);
  if (cues.length === 0) {
    throw new SegueError('input', `${name} holds no words; give a transcript that has text in it.`);
  }

  const sentences = toSentences(cues);
  const end = (sentences.length > 0 ? sentences : cues).reduce((latest, cue) => Math.max(latest, cue.end), 0);
  const transcript: Transcript = { sentences, duration: roundToMillisecond(end) };
  const language = settleLanguage(sentences, reading.language, name, task);
  if (language) transcript.language = language;
  if (reading.cues.every((cue) => cue.start === undefined)) transcript.untimed = true;
  return transcript;
}

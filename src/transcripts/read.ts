import { SegueError } from '../core/errors.ts';
import { median, sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { roundToMillisecond } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { readText } from '../files/text.ts';
import { READERS } from './formats.ts';
import { dig, fieldsOf } from './json-fields.ts';
import { detectLanguage, languageCode } from './language.ts';
import { splitAtSpaces } from './markup.ts';
import type { DraftCue, Reading, Source } from './reader.ts';
import { toSentences } from './sentences.ts';
import { chaptersNotTranscript, toSource } from './source.ts';
import { tidyCues } from './tidy.ts';
import { endsWithStop, speakingTime } from './timing.ts';

/** The most speech that a transcript may hold, and the latest time in it. */
const MAX_HOURS = 100;
const CHARACTERS_PER_HOUR = 54_000;

/** Chapter lists share their formats with transcripts. They give a few words, and no sentence, to a long time. */
function looksLikeChapters(drafts: DraftCue[]): boolean {
  const cues = drafts.filter(({ text }) => text);
  if (cues.length < 2 || cues.length > 1000) return false;
  const lengths = cues.flatMap(({ start, end }, index) => {
    const until = end || cues[index + 1]?.start;
    return start === undefined || until === undefined
      ? []
      : until - start || (cues[index + 1]?.start ?? until) - start;
  });
  return (
    median(lengths) >= Math.max(20, 8 * median(cues.map(({ text }) => speakingTime(text)))) &&
    median(cues.map(({ text }) => splitAtSpaces(text).length)) <= 12 &&
    cues.filter(({ text, speaker }) => speaker || (endsWithStop(text) && !text.endsWith('?'))).length <
      cues.length / 2
  );
}

function readSource(source: Source): Reading {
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

function checkLength({ cues }: Reading, name: string): void {
  const tooLate = ({ start = 0, end = 0 }: DraftCue): boolean => Math.max(start, end) > MAX_HOURS * 3600;
  const tooLong = sum(cues.map(({ text }) => text.length + 1)) > MAX_HOURS * CHARACTERS_PER_HOUR;
  if (!tooLong && !cues.some((cue) => tooLate(cue) || cue.words?.some(tooLate))) return;
  const advice = tooLong ? 'split it' : 'check that its times count from the start of the episode';
  throw new SegueError(
    'limit',
    `${name} runs past ${MAX_HOURS} hours, the limit for a transcript; ${advice}.`,
  );
}

/** Reads a transcript of any known kind from its text, whatever its name. `name` is what messages call it. */
export function parseTranscript(text: string, name = 'The transcript', task: Task = {}): Transcript {
  const reading = readSource(toSource(text, name));
  checkLength(reading, name);
  for (const warning of reading.warnings ?? []) task.onWarning?.(warning);
  const cues = tidyCues(reading, name, task);
  if (cues.length === 0) {
    throw new SegueError('input', `${name} holds no words; give a transcript that has text in it.`);
  }

  const sentences = toSentences(cues);
  const end = (sentences.length > 0 ? sentences : cues).reduce((latest, cue) => Math.max(latest, cue.end), 0);
  const transcript: Transcript = { sentences, duration: roundToMillisecond(end) };
  const language = languageCode(reading.language ?? '') ?? detectLanguage(sentences);
  if (language) transcript.language = language;
  if (reading.cues.every((cue) => cue.start === undefined)) transcript.untimed = true;
  return transcript;
}

/** Reads a transcript file of any known kind. */
export async function readTranscript(path: string, task?: Task): Promise<Transcript> {
  return parseTranscript(await readText(path), path, task);
}

import { type Fields, firstOf, isRecord } from '../../core/json.ts';
import { median, sum } from '../../core/statistics.ts';
import { dig, fieldsOf, speakerOf, stringOf, timeOf } from '../json-fields.ts';
import { collapseSpaces, splitAtSpaces } from '../markup.ts';
import type { DraftCue, Reading, TranscriptSource } from '../reader.ts';
import { cuesFromWords, joinLoosePieces, joinPieces, punctuatedCues, wordsFor } from '../words.ts';

const names = (list: string): string[] => list.split(' ');

/** A time's field may name its unit: `start`, `startSec`, `start_ms`. Each entry has the units in a second. */
function timeNames(stems: string): { name: string; perSecond?: number }[] {
  const units: [string, number | undefined][] = [
    ...names('ms millis milliseconds inms').map((suffix): [string, number] => [suffix, 1000]),
    ...names('s sec secs seconds').map((suffix): [string, number] => [suffix, 1]),
    ['', undefined],
  ];
  return names(stems).flatMap((stem) => units.map(([unit, perSecond]) => ({ name: stem + unit, perSecond })));
}

const TIMES = new Map(
  Object.entries({
    start: 'start starttime startoffset tstart begin begintime from offset ts time timestamp timecode',
    end: 'end endtime endoffset endts stop to',
    duration: 'duration dduration dur',
  }).flatMap(([role, stems]) =>
    timeNames(stems).map(({ name, perSecond }, rank) => [name, { role, perSecond, rank }] as const),
  ),
);
const TEXT = names(
  'punctuatedword display text body transcript content sentence utterance caption line word value',
);
const SPEAKER = names('speakername voice speaker speakerlabel speakerid speakertag channellabel');
const WORDS = names('words elements items tokens result');
const LANGUAGE = names('language languagecode detectedlanguage lang');
/** Lists of timed text that is not the speech itself. */
const NOT_SPEECH = /chapters|entities|highlights|summar|topics/i;
const TIME_RANGE = /^([\d:.,]+) ?(?:-->|[-–]) ?([\d:.,]+)$/;
const DEEPEST = 6;
/** Seconds a word. No speech is this slow, but milliseconds that are read as seconds make it seem so. */
const IMPOSSIBLE_PACE = 100;

function timesOf(fields: Fields, perSecond: number): Pick<DraftCue, 'start' | 'end'> {
  const pair = firstOf(fields, ['timestamp', 'timestamps', 'time'], (value) =>
    Array.isArray(value) ? value : stringOf(value)?.match(TIME_RANGE)?.slice(1),
  );
  if (pair) return { start: timeOf(pair[0], perSecond), end: timeOf(pair[1], perSecond) };
  const best: Record<string, { time: number; rank: number }> = {};
  for (const [name, value] of fields) {
    const field = TIMES.get(name);
    const time = field && timeOf(value, field.perSecond ?? perSecond);
    if (!field || time === undefined || field.rank > (best[field.role]?.rank ?? Infinity)) continue;
    best[field.role] = { time, rank: field.rank };
  }
  const { start, end, duration } = best;
  return { start: start?.time, end: end?.time ?? (start && duration && start.time + duration.time) };
}

/** `[text, start, end]`, `[start, end, text]` and the like. Of two texts, the first names the speaker. */
function fromTuple(tuple: unknown[], perSecond: number): DraftCue | undefined {
  const isTime = (value: unknown): boolean =>
    typeof value === 'number' || (typeof value === 'string' && /^\d+[:.]\d[\d:.,]*$/.test(value));
  const [start, end] = tuple.filter(isTime).map((value) => timeOf(value, perSecond));
  const texts = tuple.filter((value): value is string => typeof value === 'string' && !isTime(value));
  if (texts.length === 0 || texts.length > 2) return undefined;
  return { start, end, text: texts.at(-1)!, speaker: texts.length === 2 ? speakerOf(texts[0]) : undefined };
}

/** A segment or a word, with its text as the file spaces it. */
function toPiece(item: unknown, perSecond: number, fields = fieldsOf(item)): DraftCue | undefined {
  if (Array.isArray(item)) return fromTuple(item, perSecond);
  const text = firstOf(fields, TEXT, stringOf);
  if (text === undefined) return undefined;
  return { text, ...timesOf(fields, perSecond), speaker: firstOf(fields, SPEAKER, speakerOf) };
}

/** Reads a list of words. `perSecond` of its bare numbers make a second. */
export function toWords(items: unknown[], perSecond = 1): DraftCue[] {
  return joinPieces(items.flatMap((item) => toPiece(item, perSecond) ?? []));
}

function toCues(item: unknown, perSecond: number): DraftCue[] {
  const fields = fieldsOf(item);
  const list = firstOf(fields, WORDS, (value) =>
    Array.isArray(value) && isRecord(value[0]) ? value : undefined,
  );
  const words = toWords(list ?? [], perSecond);
  const piece = toPiece(item, perSecond, fields);
  const speaker = firstOf(fields, SPEAKER, speakerOf) ?? piece?.speaker;
  if (!piece) return cuesFromWords(words).map((cue) => ({ ...cue, speaker: speaker ?? cue.speaker }));
  const text = collapseSpaces(piece.text);
  const start = piece.start ?? words.find((word) => word.start !== undefined)?.start;
  const end = piece.end ?? words.at(-1)?.end;
  return [
    {
      text: text || piece.text,
      start,
      end,
      speaker: speaker ?? words[0]?.speaker,
      words: wordsFor(text, words),
    },
  ];
}

/** Every list in `value` that might hold segments, with the field that it is under. */
function* listsIn(value: unknown, key = '', depth = 0): Generator<{ key: string; items: unknown[] }> {
  if (depth > DEEPEST || NOT_SPEECH.test(key)) return;
  if (Array.isArray(value)) {
    yield { key, items: value };
    // A list of one is a wrapper, as around a job's only result.
    if (value.length === 1) yield* listsIn(value[0], key, depth + 1);
  } else if (isRecord(value)) {
    for (const inner in value) yield* listsIn(value[inner], inner, depth + 1);
  }
}

/** Shares a list of all the words among the cues that they fall in. */
function withWords(cues: DraftCue[], words: DraftCue[]): DraftCue[] {
  let taken = 0;
  return cues.map((cue, index) => {
    const first = taken;
    const next = cues[index + 1]?.start ?? Infinity;
    while (taken < words.length && (words[taken]!.start ?? 0) < next) taken++;
    return { ...cue, words: wordsFor(cue.text, words.slice(first, taken)) };
  });
}

function wholeText(json: unknown): string | undefined {
  return firstOf(fieldsOf(json), ['text', 'transcript'], stringOf);
}

/** The cues in the list that holds the speech, wherever in `json` it lies. */
export function findSegments(json: unknown, perSecond = 1): DraftCue[] {
  const lists = [...listsIn(json)];
  const isWords = ({ key }: { key: string }): boolean => /^(?:words|word_?segments)$/i.test(key);
  const candidates = lists
    .filter((list) => !isWords(list))
    .map(({ items }) => joinLoosePieces(items.flatMap((item) => toCues(item, perSecond))));
  const size = (cues: DraftCue[]): number =>
    sum(cues.map(({ start, text }) => (start === undefined ? 1e-6 : 1) * text.length));
  const cues = candidates.reduce((best, next) => (size(next) > size(best) ? next : best), []);
  if (cues.some((cue) => cue.words)) return cues;
  const words = toWords(lists.find(isWords)?.items ?? [], perSecond);
  if (words.length === 0) return cues;
  if (cues.some(({ start }) => start !== undefined)) return withWords(cues, words);
  return punctuatedCues(words, wholeText(json));
}

/** A list that says who speaks from when on. `speakerFields` may name the speaker. */
export function toTurns(items: unknown[], speakerFields = SPEAKER): Pick<DraftCue, 'start' | 'speaker'>[] {
  return items.map(fieldsOf).map((fields) => ({
    start: timesOf(fields, 1).start,
    speaker: firstOf(fields, speakerFields, speakerOf),
  }));
}

export function languageIn(value: unknown): string | undefined {
  return firstOf(fieldsOf(value), LANGUAGE, stringOf);
}

function countsMilliseconds(cues: DraftCue[]): boolean {
  const paces = cues.flatMap(({ start, end, text }, index) => {
    const until = end ?? (cues.length > 10 ? cues[index + 1]?.start : undefined);
    return start === undefined || until === undefined
      ? []
      : (until - start) / (splitAtSpaces(text).length || 1);
  });
  return median(paces) > IMPOSSIBLE_PACE;
}

/** Any list of timed text: Podcasting 2.0, Whisper, WhisperX, and their many relatives. */
export function readSegments({ json, name }: TranscriptSource): Reading | undefined {
  const cues = findSegments(json);
  const language = languageIn(json) ?? languageIn(dig(json, 'metadata'));
  if (cues.length === 0) {
    const text = wholeText(json);
    return text === undefined
      ? undefined
      : { cues: text.split('\n').map((line) => ({ text: collapseSpaces(line) })), language };
  }
  if (!countsMilliseconds(cues)) return { cues, language };
  const message = `${name} doesn't name its unit of time, and nobody speaks that slowly, so its times were read as milliseconds.`;
  return { cues: findSegments(json, 1000), language, warnings: [{ code: 'assumed-milliseconds', message }] };
}

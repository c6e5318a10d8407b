import { sum } from '../../core/statistics.ts';
import { withoutListOnTop } from '../chapter-lists.ts';
import type { DraftCue, Reading, TranscriptSource } from '../reader.ts';
import { looksLikeName } from '../speakers.ts';
import { CLOCK, parseStamp, SECONDS } from '../stamps.ts';
import { endsWithStop, speakingTime } from '../timing.ts';
import { plainLine, UNSPOKEN } from './prose.ts';

const EITHER = `(?:${CLOCK}|${SECONDS})`;
/** One time or a range, in brackets or not, perhaps as a Markdown link. */
const STAMP = [
  '(?<open>[[(<{] ?)?',
  `(?:(?<from>${EITHER}) ?(?:-{1,2}>|→) ?(?<to>${EITHER})`,
  `|(?<start>${CLOCK})(?:(?: ?[-–—,] ?| )(?<end>${CLOCK}))?`,
  String.raw`|(?<first>\d{1,6}[.,]\d{1,9}s?|\d{1,6}s)(?: ?[-–] ?| )(?<last>\d{1,6}[.,]\d{1,9}s?|\d{1,6}s)`,
  String.raw`|(?<=\[)(?<seconds>\d{1,6}(?:\.\d{1,9}s?|s)))`,
  String.raw`(?: ?[\])>}](?:\([^\s()]{1,500}\))?|(?=[ |]|:(?!\d)|$))`,
].join('');
const SEPARATOR = '(?<separator> ?[:|](?!\\S)| [-–—](?!\\S))?';
const TIME_FIRST = new RegExp(`^(?:(?:[-*•]|\\d{1,5}\\.) )?${STAMP}${SEPARATOR}`);
const NAME_FIRST = new RegExp(
  String.raw`^\[?(?<name>\p{L}[^:[\]|]{0,39}?)\]?(?<joint>[:,]| [-–—|@·•])?(?: |(?=[[(]))${STAMP}${SEPARATOR}`,
  'u',
);
/** Inside a paragraph, `(3:16)` may be a verse and `10:30` an hour, so only plainer forms count. */
const INLINE = new RegExp(String.raw`\[(${CLOCK})\]|\((\d\d?:\d\d:\d\d(?:[.,]\d{1,3})?)\)`);
/** `[00:12] **Ada** Hello`: the bold stands in for a colon. */
const BOLD_NAME = /(?<=^[[(]?[\d:.]{4,12}[\])]? )\*\*([^*:]{1,40})\*\*(?= \p{Lu})/u;
/** Characters above the first time that are more than a title. */
const LONG_PREAMBLE = 400;

/** A line, and the time and name that open it if any do. */
interface Line extends DraftCue {
  /** The whole line. */
  raw: string;
  /** Nothing sets the time off, so it may be part of a sentence: `10:30 suits me`. */
  doubtful?: boolean;
}

function toLabel(bold: string, name: string): string {
  return looksLikeName(name) ? `${name}:` : bold;
}

function parseLine(written: string): Line {
  const heading = UNSPOKEN.test(written.trim());
  const raw = plainLine(heading ? written.trim().replace(UNSPOKEN, '') : written.replace(BOLD_NAME, toLabel));
  const match = TIME_FIRST.exec(raw) ?? NAME_FIRST.exec(raw);
  const { name, joint, open, separator, ...times } = match?.groups ?? {};
  const start = parseStamp(times.from ?? times.start ?? times.first ?? times.seconds ?? '');
  const end = parseStamp(times.to ?? times.end ?? times.last ?? '');
  const text = raw.slice(match?.[0].length).trim();
  const named = name === undefined || looksLikeName(name);
  // Any short words before a lone time may be a name, if the rest of the file is laid out that way.
  const stamped = start !== undefined && (named || (!text && name.split(' ').length <= 3));
  if (!stamped || (heading && text)) return { raw, text: heading ? '' : raw };
  const setOff = !text || open || separator || joint || times.end || times.to;
  return { raw, text, start, end, speaker: name, doubtful: !named || !setOff };
}

/** Doubtful times stand where they are the file's habit, and keep in step with their neighbours. */
function settleDoubts(lines: Line[]): void {
  const stamped = lines.filter((line) => line.start !== undefined);
  const habit = (line: Line): string => `${line.speaker === undefined} ${line.text === ''}`;
  const counts = new Map<string, number>();
  for (const line of stamped) counts.set(habit(line), (counts.get(habit(line)) ?? 0) + 1);
  const mistaken = stamped.filter((line, index) => {
    if (!line.doubtful) return false;
    const [before, after] = [stamped[index - 1]?.start ?? 0, stamped[index + 1]?.start ?? Infinity];
    const outOfStep = before <= after && (line.start! < before || line.start! > after);
    return (
      (outOfStep && /^\p{Ll}/u.test(line.text)) || counts.get(habit(line))! < Math.max(2, stamped.length / 3)
    );
  });
  for (const line of mistaken) Object.assign(line, { text: line.raw, start: undefined, speaker: undefined });
}

function splitAtInlineTimes(line: Line): Line[] {
  const [text = '', ...rest] = line.text.split(INLINE);
  const lines = [{ ...line, text: text.trim(), end: rest.length > 0 ? undefined : line.end }];
  for (let index = 0; index < rest.length; index += 3) {
    const start = parseStamp(rest[index] ?? rest[index + 1]!);
    lines.push({ raw: '', start, end: undefined, text: rest[index + 2]!.trim() });
  }
  return lines;
}

interface Turn extends Omit<DraftCue, 'text'> {
  lines: string[];
}

/** Finds names that stand on a line of their own, just under or just over each time. `turns[0]` has no time. */
function takeNameLines(turns: Turn[]): void {
  const isName = (line = ''): boolean => looksLikeName(line) && !endsWithStop(line);
  const timed = turns.slice(1);
  const under = timed.filter(({ speaker, lines }) => !speaker && lines.length > 1 && isName(lines[0]));
  const over = timed.flatMap((turn, index) => {
    const { lines } = turns[index]!;
    const spare = index === 0 || lines.length > 1;
    return !turn.speaker && spare && isName(lines.at(-1)) ? { turn, lines } : [];
  });
  if (Math.max(under.length, over.length) < Math.max(2, timed.length / 2)) return;
  if (under.length >= over.length) for (const turn of under) turn.speaker = turn.lines.shift();
  else for (const { turn, lines } of over) turn.speaker = lines.pop();
}

/** Text with times, as people, editors and recognisers' consoles write it. */
export function readTimestamped({ lines: written, name }: TranscriptSource): Reading | undefined {
  const lines = written.filter((line) => line.trim()).map(parseLine);
  settleDoubts(lines);
  const turns: Turn[] = [{ start: 0, lines: [] }];
  for (const { start, end, speaker, text } of lines.flatMap(splitAtInlineTimes)) {
    if (start !== undefined) turns.push({ start, end, speaker, lines: [] });
    if (text) turns.at(-1)!.lines.push(text);
  }
  if (turns.length === 1) return undefined;
  takeNameLines(turns);

  const all = turns.map(({ lines, ...turn }): DraftCue => ({ ...turn, text: lines.join('\n') }));
  const [preamble, cues] = [all[0]!, withoutListOnTop(all.slice(1))];
  // What stands above the first time is speech if there was time to say it, and else a title.
  const inline =
    lines.find((line) => line.start !== undefined || INLINE.test(line.text))?.start === undefined;
  const spoken = inline || endsWithStop(preamble.text) || preamble.text.length > LONG_PREAMBLE;
  if (spoken && speakingTime(preamble.text) / 2 <= cues[0]!.start!) return { cues: all, namesInText: true };
  if (preamble.text.length <= LONG_PREAMBLE) return { cues, namesInText: true };
  if (preamble.text.length > sum(cues.map(({ text }) => text.length))) return undefined;
  const message = `The text above the first time in ${name} was taken for notes and left out.`;
  return { cues, namesInText: true, warnings: [{ code: 'preamble-skipped', message }] };
}
